-- Local memory serves one address from each bank at a time, so threads that meet in a bank wait for
-- each other.
local MIN_WAYS = 2
local MIN_SHARE = 0.3 -- of the time in local memory
local COSTLY_WAYS = 4
local WIDEST_STRUCT_BYTES = 32

---@type Rule
return {
    summary = "Threads of a wavefront meet in one bank of local memory",
    severity = "warning",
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
        if access.conflict < COSTLY_WAYS and saving < 0.05 then
            return
        end
        report({
            at = access,
            message = ("%s-way bank conflict in this local %s%s%s"):format(
                math.floor(access.conflict + 0.5), access.kind, kanalyze.elsewhere(lines),
                access.stride and (": neighbouring threads are %s bytes apart"):format(
                    kanalyze.number(math.abs(access.stride))) or ""),
            hint = ("%s; that would save about %s of the time%s"):format(
                access.stride and math.abs(access.stride) <= WIDEST_STRUCT_BYTES
                and "let neighbouring threads use neighbouring words, with an array for each member"
                or "pad each row by one word, so that the stride is an odd number of words",
                kanalyze.percent(saving >= 0.05 and saving or wasted / turns),
                saving >= 0.05 and "" or " in local memory"),
            guessed = access.assumed,
        })
    end,
}
