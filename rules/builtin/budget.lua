-- Holds each result to the budgets of the project's settings.

---@param value any
---@return string
local function spell(value)
    return type(value) == "number" and kanalyze.number(value)
        or type(value) == "table" and "a list" or tostring(value)
end

---@param budget table
---@param value any
---@return string? breach
local function breach_of(budget, value)
    if type(value) ~= (budget.equals and "string" or "number") then
        return "which its budget can't be compared with"
    elseif budget.max and value > budget.max then
        return "over its budget of " .. spell(budget.max)
    elseif budget.min and value < budget.min then
        return "under its budget of " .. spell(budget.min)
    elseif budget.equals and value ~= budget.equals then
        return "but its budget says " .. spell(budget.equals)
    end
end

---@param field string
---@return boolean
local function rests_on_time(field)
    return field ~= "launch_seconds" and (field:find("second") or field:find("Busy$")
        or field:find("Stalled$") or field:find("Conflict$")) ~= nil
end

---@type Rule
return {
    summary = "A figure breaks a budget of the project's settings",
    severity = "error",
    check = function(result, report)
        for field, budget in pairs(result.budgets) do
            -- A figure that doesn't apply to this architecture is nil, and breaks nothing.
            local value = kanalyze.field(result, field)
            local breach = value ~= nil and breach_of(budget, value)
            if result.missing_arguments[1] and rests_on_time(field) then
                report({
                    message = ("%s can't be held to its budget, since the kernel has no time")
                        :format(field),
                    hint = ("give %s under 'args' in the settings, or with --arg"):format(
                        table.concat(result.missing_arguments, ", ")),
                    cause = field,
                })
            elseif breach then
                report({
                    message = ("%s is %s, %s"):format(field, spell(value), breach),
                    hint = ("bring it back within the budget, or change that at %s:%d"):format(
                        budget.file, budget.line),
                    cause = field,
                })
            end
        end
    end,
}
