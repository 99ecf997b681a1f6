-- Occupancy falls in steps, so a register or two can cost a whole wavefront on every SIMD. It is
-- worth saying where few wavefronts are left.
local LOW_PERCENT = 25
local ENOUGH_PERCENT = 40

---@type Rule
return {
    summary = "A few registers or bytes less would let in another wavefront",
    severity = "note",
    check = function(result, report)
        local percent = result.occupancy.percent
        local limit = percent <= ENOUGH_PERCENT and kanalyze.occupancy_limit(result)
        if limit and limit.near then
            report({
                message = "occupancy is just past a step: " .. limit.text,
                hint = limit.hint,
                try = limit.try,
                severity = percent <= LOW_PERCENT and "warning" or nil,
                guessed = limit.guessed,
            })
        end
    end,
}
