-- OpenCL's precise functions take tens or hundreds of instructions where the hardware has an
-- approximation in a few, and no GPU here has an integer divider.
local MIN_SAVING = 0.2
local MIN_LINE_SHARE = 0.1 -- of the ALU time, that the worst line must save by itself
local MIN_FACTOR = 3 -- the operations that it takes, over those of its replacement

-- The replacement, and about how many operations that takes.
local FASTER = {
    sin = { "native_sin", 3 }, cos = { "native_cos", 3 }, tan = { "native_tan", 7 },
    sincos = { "native_sin and native_cos", 5 },
    exp = { "native_exp", 2 }, exp2 = { "native_exp2", 1 }, exp10 = { "native_exp10", 2 },
    log = { "native_log", 2 }, log2 = { "native_log2", 1 }, log10 = { "native_log10", 2 },
    pow = { "native_powr", 3 }, powr = { "native_powr", 3 }, pown = { "multiplications", 3 },
    rootn = { "native_powr", 4 }, cbrt = { "native_powr", 3 },
    sqrt = { "native_sqrt", 1 }, rsqrt = { "native_rsqrt", 1 }, hypot = { "fast_length", 3 },
    length = { "fast_length", 5 }, distance = { "fast_distance", 8 },
    normalize = { "fast_normalize", 9 }, fmod = { "x - y * trunc(x / y)", 5 },
}
local FLOAT_DIVISION = { "native_divide", 2 }
local INTEGER_DIVISION = { "a divisor that is known at compile time", 4 }

---@param expression table
---@return string? name
---@return table? faster
local function slow_operation(expression)
    local name = expression.code:match("^([%w_]+)%s*%(")
    if name then
        return name, FASTER[name]
    elseif not expression.code:find("^[/%%]") then
        return nil
    elseif expression.integer_multiplies > 0 then
        -- Without a reciprocal, the divisor is a constant already.
        return "integer division", expression.transcendentals > 0 and INTEGER_DIVISION or nil
    end
    return "division", FLOAT_DIVISION
end

---@type Rule
return {
    summary = "A precise function or a division takes much of the time",
    severity = "note",
    once = true,
    check = function(result, report)
        local precise = result.language == "opencl" or result.language == "host"
        local lines, share = kanalyze.by_line(result.expressions, function(expression)
            local _, faster = slow_operation(expression)
            -- Doubles have no approximations, and shaders use them already.
            if not faster or expression.double_share > 0
                or not precise and faster ~= INTEGER_DIVISION then
                return nil
            end
            -- Each copy of an unrolled or vector operation has about one transcendental.
            local left = faster[2] * math.max(1, expression.transcendentals) / expression.alu_ops
            return left <= 1 / MIN_FACTOR and expression.share * (1 - left) or nil
        end)
        local saving = kanalyze.saving(result, { alu = share })
        if saving < MIN_SAVING or lines[1].weight < MIN_LINE_SHARE then
            return
        end
        local expression = lines[1].worst
        local name, faster = slow_operation(expression)
        local others = -1
        for _, line in ipairs(lines) do
            others = others + #line.items
        end
        report({
            at = expression,
            message = ("%s takes %s of the ALU time (%s)%s"):format(name,
                kanalyze.percent(expression.share), kanalyze.count(expression.alu_ops, "operation"),
                others > 0 and ", with more slow math in " .. kanalyze.count(others, "other place")
                or ""),
            hint = ("use %s%s; %s would save about %s"):format(faster[1],
                faster == INTEGER_DIVISION and "" or " if less precision will do",
                others > 0 and "mending them all" or "that", kanalyze.percent(saving)),
        })
    end,
}
