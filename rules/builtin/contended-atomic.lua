-- Atomics on one address take turns in the L2 cache, wherever on the chip they come from.
local MIN_TURNS = 64 -- atomics of the launch for each address
local MIN_GROUP_TURNS = 3 -- and of one group; with fewer, it has combined them already

---@type Rule
return {
    summary = "Many threads' atomics queue at a few addresses",
    severity = "warning",
    once = true,
    check = function(result, report)
        local waves = result.counters.Wavefronts or 0
        local lines = kanalyze.by_line(result.accesses, function(access)
            return access.kind == "atomic" and access.space == "global" and access.addresses
                and access.reuse >= MIN_GROUP_TURNS and waves * access.frequency * access.lanes
                or nil
        end)
        local access = lines[1] and lines[1].worst
        if not access or lines[1].weight < MIN_TURNS * access.addresses then
            return
        end
        report({
            at = access,
            message = ("%s atomics%s queue at %s address%s"):format(
                kanalyze.number(math.floor(lines[1].weight + 0.5)), kanalyze.elsewhere(lines),
                kanalyze.number(access.addresses), access.addresses == 1 and "" or "es"),
            hint = "combine them in local memory first, and let each group add its totals once",
            try = { as = "uncontended", accesses = kanalyze.items(lines) },
            guessed = access.assumed or result.launch.global_assumed,
        })
    end,
}
