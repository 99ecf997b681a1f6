-- Local memory serves one address from each bank at a time, so threads that meet in a bank wait for
-- each other.
local MIN_WAYS = 2
local MIN_SHARE = 0.3 -- of the time in local memory
local MIN_SAVING = 0.05
-- Where local memory is not the bottleneck, it takes so many ways for a note, and for a warning.
local NOTABLE_WAYS, COSTLY_WAYS = 4, 8
local WIDEST_STRUCT_BYTES = 32

---An odd number of words between threads reaches every bank, and then it is their rows that meet.
---@param access table
---@return string cause
---@return string cure
local function diagnose(access)
    local stride = math.abs(access.stride or 0)
    if stride == 0 or stride % 8 ~= 0 then
        return "", "pad the rows, so that those of one wavefront start in different banks"
    end
    return (": neighbouring threads are %s bytes apart"):format(kanalyze.number(stride)),
        stride <= WIDEST_STRUCT_BYTES
        and "let neighbouring threads use neighbouring words, with an array for each member"
        or "pad each row by one word, so that the stride is an odd number of words"
end

---@type Rule
return {
    summary = "Threads of a wavefront meet in one bank of local memory",
    severity = "warning",
    once = true,
    check = function(result, report)
        local turns = 0
        local lines, wasted = kanalyze.by_line(result.accesses, function(access)
            if access.space ~= "local" then
                return nil
            end
            local ways = access.conflict or 1
            turns = turns + ways * access.frequency
            -- Atomics on one counter queue whatever the layout is.
            return ways >= MIN_WAYS and access.stride ~= 0 and (ways - 1) * access.frequency or nil
        end)
        if not lines[1] or wasted < MIN_SHARE * turns then
            return
        end
        local access = lines[1].worst
        local saving = kanalyze.saving(result, { lds = wasted / turns })
        local felt = saving >= MIN_SAVING
        if not felt and access.conflict < NOTABLE_WAYS then
            return
        end
        local cause, cure = diagnose(access)
        report({
            at = access,
            message = ("%s-way bank conflict in this local %s%s%s"):format(
                math.floor(access.conflict + 0.5), access.kind, kanalyze.elsewhere(lines), cause),
            hint = ("%s; that would save about %s of the time%s"):format(cure,
                kanalyze.percent(felt and saving or wasted / turns),
                felt and "" or " in local memory"),
            severity = not felt and access.conflict < COSTLY_WAYS and "note" or nil,
            guessed = access.assumed,
        })
    end,
}
