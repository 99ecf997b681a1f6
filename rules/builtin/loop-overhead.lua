-- In a loop with a short body, counting and branching cost as much as the work.
local UNROLL = 4
local MIN_OVERHEAD = 0.3 -- of the loop's own cost
local MIN_TRIPS = 2 * UNROLL
local MIN_SAVING = 0.15

---@type Rule
return {
    summary = "A short loop spends much of its time on its counter and branch",
    severity = "note",
    check = function(result, report)
        for _, loop in ipairs(result.loops) do
            local overhead = loop.overhead_share or 0
            local removed = (loop.alu_share or 0) * overhead * (1 - 1 / UNROLL)
            local saving = overhead >= MIN_OVERHEAD and (loop.trips or 0) >= MIN_TRIPS
                and kanalyze.saving(result, { alu = removed, salu = removed }) or 0
            if saving >= MIN_SAVING then
                report({
                    at = loop,
                    message = ("the counter and branch are %s of this loop"):format(
                        kanalyze.percent(overhead)),
                    hint = ("unrolling by %d (%s) would save about %s"):format(UNROLL,
                        result.language == "opencl" and "#pragma unroll " .. UNROLL
                        or "by hand, if its length is not fixed", kanalyze.percent(saving)),
                    guessed = loop.assumed,
                })
            end
        end
    end,
}
