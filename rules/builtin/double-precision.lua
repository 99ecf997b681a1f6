-- Most GPUs run doubles at a fraction of the float rate, and a literal without its `f` is enough to
-- bring them in. That slip is a warning; doubles that were meant are a note, where they cost much.
local MIN_SAVING = 0.2
local MIN_SLIP_SHARE = 0.05 -- of the ALU time

---The first literal of type double in a line of source.
---@param text string
---@return integer? column
---@return string? literal
local function double_literal(text)
    local code = text:gsub("/[/*].*", "")
    for column, word in code:gmatch("()([%w_.]+)") do
        word = code:match("^[%d.]+[eE][-+]%w+", column) or word
        if word == "M_PI" or word:find("^[%d.]") and word:find("[.eE]") and not word:find("[xX]")
            and tonumber(word) then
            return column, word
        end
    end
end

---@param result Result
---@return boolean
local function asks_for_doubles(result)
    for _, argument in ipairs(result.arguments) do
        if argument.scalar == "double" then
            return true
        end
    end
    for _, expression in ipairs(result.expressions) do
        if expression.text:find("double", 1, true) then
            return true
        end
    end
    return false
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
        local removed = share * (1 - result.device.fp64_ratio)
        local saving = kanalyze.saving(result, { alu = removed })
        local win = saving > 0.02 and "about " .. kanalyze.percent(saving)
            or ("about %s of the ALU time"):format(kanalyze.percent(removed))
        local cost = ("%s of the ALU time at 1/%s of the float rate"):format(
            kanalyze.percent(share), kanalyze.number(1 / result.device.fp64_ratio))
        local slipped = share >= MIN_SLIP_SHARE and not asks_for_doubles(result)
        for _, line in ipairs(slipped and lines or {}) do
            local column, literal = double_literal(line.worst.text)
            if column then
                report({
                    at = { file = line.worst.file, line = line.worst.line, column = column },
                    message = ("%s is a double, and double arithmetic here%s takes %s"):format(
                        literal, kanalyze.elsewhere(lines), cost),
                    hint = ("write %s, or build with -cl-single-precision-constant; that would "
                        .. "save %s"):format(literal == "M_PI" and "M_PI_F" or literal .. "f", win),
                })
                return
            end
        end
        if saving >= MIN_SAVING or slipped then
            report({
                at = lines[1].worst,
                message = ("double arithmetic here%s takes %s"):format(kanalyze.elsewhere(lines),
                    cost),
                hint = "use float where its precision will do; that would save " .. win,
                severity = "note",
            })
        end
    end,
}
