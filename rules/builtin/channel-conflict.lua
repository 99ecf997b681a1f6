-- Memory channels take turns every few hundred bytes, so addresses a large power of two apart all
-- queue at the same few.
local MIN_SHARE = 0.25 -- of all the lines that the kernel touches
local INTERLEAVE_BYTES = 256

---@param access table
---@return boolean
local function is_strided(access)
    return access.stride ~= nil and access.stride % INTERLEAVE_BYTES == 0
end

---@param access table
---@return boolean
local function is_crowded(access)
    if not access.channels or not access.ideal_channels or access.stride == 0 then
        return false
    end
    -- Where it is not the threads that are far apart but their groups, only a clear case counts.
    return access.channels * (is_strided(access) and 2 or 4) <= access.ideal_channels
end

---@type Rule
return {
    summary = "A power-of-two stride sends the traffic to few memory channels",
    severity = "warning",
    once = true,
    check = function(result, report)
        -- A guessed size is a power of two, and so would make the very conflict that is looked for.
        local sizes_guessed = result.launch.global_assumed or kanalyze.assumes(result, "--arg")
        local touched = 0
        local lines, crowded = kanalyze.by_line(result.accesses, function(access)
            if access.space ~= "global" or not access.lines then
                return nil
            end
            local weight = access.lines * access.frequency
            touched = touched + weight
            return is_crowded(access) and not (access.assumed and sizes_guessed) and weight or nil
        end)
        if not lines[1] or crowded < MIN_SHARE * touched then
            return
        end
        local access = lines[1].worst
        report({
            at = access,
            message = ("these %ss%s reach %s of %s memory channels at a time"):format(
                access.kind, kanalyze.elsewhere(lines), kanalyze.number(access.channels),
                kanalyze.number(access.ideal_channels)),
            hint = ("pad each row by %d bytes, so that its pitch is no power of two"):format(
                INTERLEAVE_BYTES),
            try = { as = "spread", accesses = kanalyze.items(lines) },
            -- Which groups run together is for the hardware to choose.
            severity = not is_strided(access) and "note" or nil,
            guessed = access.assumed,
        })
    end,
}
