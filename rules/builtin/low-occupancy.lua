-- With few wavefronts on a SIMD, it idles whenever they all wait for memory. A kernel that is just
-- past a step is left to occupancy-cliff.
local LOW_PERCENT = 25

---@type Rule
return {
    summary = "Registers or local memory leave room for few wavefronts",
    severity = "warning",
    check = function(result, report)
        if result.occupancy.percent > LOW_PERCENT then
            return
        end
        local limit = kanalyze.occupancy_limit(result)
        if limit and not limit.near then
            report({
                message = ("occupancy is %s: %s"):format(
                    kanalyze.percent(result.occupancy.percent / 100), limit.text),
                hint = limit.hint,
                try = limit.try,
                guessed = limit.guessed,
            })
        end
    end,
}
