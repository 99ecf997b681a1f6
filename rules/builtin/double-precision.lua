-- Most GPUs run doubles at a fraction of the float rate, and a literal without its `f` is enough to
-- bring them in. That slip is a warning; doubles that were meant are a note.

---@param result Result
---@param lines table[] Those that compute in doubles.
---@return boolean
local function asks_for_doubles(result, lines)
    for _, variable in ipairs(result.variables) do
        local is_near = variable.is_own
        for _, line in ipairs(lines) do
            is_near = is_near or variable.line == line.worst.line
        end
        if is_near and variable.scalar == "double" then
            return true
        end
    end
    return false
end

---@param result Result
---@param literal table
---@return string
local function as_float(result, literal)
    if literal.text:find("^[%d.]") then
        return literal.text:gsub("[lL]$", "") .. "f"
    end
    return result.language == "hip" and "(float)" .. literal.text or literal.text .. "_F"
end

---@param result Result
---@param lines table[]
---@return table? first The first literal on the dearest line that has one.
---@return Range[] edits
local function mend_literals(result, lines)
    local first, edits = nil, {}
    for _, line in ipairs(lines) do
        for _, literal in ipairs(line.worst.double_literals) do
            first = first or literal
            if literal.token and literal.token.text == literal.text then
                edits[#edits + 1] = kanalyze.replace(literal.token, as_float(result, literal))
            end
        end
    end
    return first, edits
end

---@type Rule
return {
    summary = "Double-precision arithmetic, often from a literal without its f",
    severity = "warning",
    once = true,
    check = function(result, report)
        local lines, share = kanalyze.by_line(result.expressions, function(expression)
            return expression.double_share
        end)
        if not lines[1] then
            return
        end
        local cost = ("double arithmetic here%s takes %s of the ALU time at 1/%s of the float rate")
            :format(kanalyze.elsewhere(lines), kanalyze.percent(share),
            kanalyze.number(1 / result.device.fp64_ratio))
        local literal, edits = mend_literals(result, lines)
        local slipped = literal and not asks_for_doubles(result, lines)
        local fix = slipped and edits[1] and edits or nil
        report({
            at = slipped and literal or lines[1].worst,
            message = slipped and ("%s is a double, and %s"):format(literal.text, cost) or cost,
            hint = slipped and ("write %s%s"):format(as_float(result, literal),
                #edits > 1 and ", and likewise for the other literals" or "")
                or "use float where its precision will do",
            severity = not slipped and "note" or nil,
            fix = fix,
            changes_results = true,
            try = not fix and { as = "single-precision" } or nil,
            -- The conversions and the moves around them go too.
            at_most = kanalyze.most_saved(result, 2 * share),
        })
    end,
}
