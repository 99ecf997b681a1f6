-- Scratch is off-chip memory that stands in for registers. There are three ways to get it, with
-- different cures: a private array that can't stay in registers, a volatile variable, and spills.
local MAX_VOLATILE_BYTES = 32

---@param result Result
---@return table? variable A volatile one that is used on a line that uses scratch.
local function volatile_in_scratch(result)
    local uses_scratch = {}
    for _, expression in ipairs(result.expressions) do
        uses_scratch[expression.line] = uses_scratch[expression.line] or expression.scratch_runs > 0
    end
    for _, variable in ipairs(result.variables) do
        for _, use in ipairs(variable.is_volatile and variable.uses or {}) do
            if variable.space == "private" and uses_scratch[use.line] then
                return variable
            end
        end
    end
end

---@param result Result
---@return Finding
local function diagnose(result)
    local bytes, spilled = result.scratch_bytes, result.spill_bytes
    if spilled > bytes / 2 then
        return {
            message = ("registers run out, and %s bytes a thread spill to scratch memory"):format(
                kanalyze.number(spilled)),
            hint = "keep fewer values live at once, unroll less, or split the kernel",
            cause = "spills",
        }
    end
    local volatile = bytes <= MAX_VOLATILE_BYTES and volatile_in_scratch(result)
    if volatile then
        return {
            at = volatile,
            message = ("volatile variables take %d bytes of scratch memory a thread"):format(
                bytes - spilled),
            hint = "drop 'volatile', so that they can stay in registers",
            severity = "note",
        }
    end
    -- The read that runs most is most likely the one whose index keeps the array in memory.
    local lines = kanalyze.by_line(result.accesses, function(access)
        local weight = (access.frequency + 0.001) * (access.kind == "read" and 100 or 1)
        return access.space == "private" and weight or nil
    end)
    return {
        at = lines[1] and lines[1].worst,
        message = ("private arrays take %s bytes of scratch memory a thread"):format(
            kanalyze.number(bytes - spilled)),
        hint = "index them with constants only, make them smaller, or move them to local memory",
    }
end

---@type Rule
return {
    summary = "Private arrays or spilled registers lie in off-chip scratch memory",
    severity = "warning",
    once = true,
    check = function(result, report)
        if (result.scratch_bytes or 0) > 0 then
            local finding = diagnose(result)
            finding.try = { as = "in-registers" }
            report(finding)
        end
    end,
}
