-- In a loop with a short body, counting and branching cost as much as the work.
local UNROLL = 4
local MIN_OVERHEAD = 0.3 -- of the loop's own cost
local MAX_OVERHEAD = 0.85 -- above it the condition is the work, as in a search
local MIN_TRIPS = 2 * UNROLL
local MIN_SAVING = 0.15

---A loop inside a built-in function or a macro is not one that a pragma can be put on.
---@param loop table
---@return boolean
local function can_be_unrolled(loop)
    local overhead = loop.overhead_share or 0
    return overhead >= MIN_OVERHEAD and overhead <= MAX_OVERHEAD and (loop.trips or 0) >= MIN_TRIPS
        and (loop.text:find("%f[%w_]for%s*%(") or loop.text:find("%f[%w_]while%s*%(")
            or loop.text:find("%f[%w_]do%f[^%w_]")) ~= nil
end

---@type Rule
return {
    summary = "A short loop spends much of its time on its counter and branch",
    severity = "note",
    check = function(result, report)
        for _, loop in ipairs(result.loops) do
            local removed = can_be_unrolled(loop)
                and loop.alu_share * loop.overhead_share * (1 - 1 / UNROLL) or 0
            local saving = kanalyze.saving(result, { alu = removed, salu = removed })
            if saving >= MIN_SAVING then
                report({
                    at = loop,
                    message = ("the counter and branch are %s of this loop"):format(
                        kanalyze.percent(loop.overhead_share)),
                    hint = ("unrolling by %d (%s) would save about %s"):format(UNROLL,
                        result.language == "opencl" and "#pragma unroll " .. UNROLL
                        or "by hand, if its length is not fixed", kanalyze.percent(saving)),
                    guessed = loop.assumed,
                })
            end
        end
    end,
}
