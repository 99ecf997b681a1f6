-- Occupancy falls in steps, so a register or two can cost a whole wavefront on every SIMD. It is
-- worth saying where few wavefronts are left.
local LOW_PERCENT = 25
local ENOUGH_PERCENT = 40
local ENOUGH_IF_HARMLESS_PERCENT = 30 -- for registers, which are harder to shed than local memory
local MIN_GAIN = 1.05
local COSTLY_GAIN = 1.1

---@type Rule
return {
    summary = "A few registers or bytes less would let in another wavefront",
    severity = "note",
    check = function(result, report)
        local percent = result.occupancy.percent
        local limit = percent <= ENOUGH_PERCENT and kanalyze.occupancy_limit(result)
        if limit and limit.near and (limit.gain >= MIN_GAIN or limit.resource == "lds"
            or percent <= ENOUGH_IF_HARMLESS_PERCENT) then
            local costly = percent <= LOW_PERCENT and limit.gain >= COSTLY_GAIN
            report({
                message = "occupancy is just past a step: " .. limit.text,
                hint = limit.hint,
                severity = costly and "warning" or nil,
                guessed = limit.guessed,
            })
        end
    end,
}
