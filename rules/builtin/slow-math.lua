-- Precise functions take tens or hundreds of instructions where the hardware has an approximation
-- in a few, and no GPU here has an integer divider. Shaders use the approximations already.
local MIN_SHARE = 0.02 -- of the ALU time, for an operation to be worth its loss of precision
local MIN_TOTAL_SHARE = 0.2 -- likewise, for all of them together
local MIN_OPERATIONS = 5 -- with fewer, the compiler has found something cheap
local TYPICAL_DIVISOR = 1000

-- What does the work of each, in floats, with the same arguments. "/" has the reciprocal.
local OPENCL = {
    sin = "native_sin", cos = "native_cos", tan = "native_tan", exp = "native_exp",
    exp2 = "native_exp2", exp10 = "native_exp10", log = "native_log", log2 = "native_log2",
    log10 = "native_log10", pow = "native_powr", powr = "native_powr", sqrt = "native_sqrt",
    rsqrt = "native_rsqrt", length = "fast_length", distance = "fast_distance",
    normalize = "fast_normalize", ["/"] = "native_recip(",
}
-- Under ROCm the other intrinsics, such as __powf, are the precise functions.
local HIP = { sqrt = "__fsqrt_rn", sqrtf = "__fsqrt_rn", rsqrtf = "__frsqrt_rn" }
for _, name in ipairs({ "sin", "cos", "tan", "exp", "exp10", "log2" }) do
    HIP[name], HIP[name .. "f"] = "__" .. name .. "f", "__" .. name .. "f"
end
local FASTER = { opencl = OPENCL, host = OPENCL, hip = HIP }

local FLOATING = { half = true, float = true, double = true }

---@param operation table
---@param faster table<string, string>
---@return string? replacement
---@return Range[]? edits None where the text can't be edited, as in a host program's string.
local function approximation(operation, faster)
    local token, divisor = operation.token, operation.divisor
    local divides = operation.name:find("^/")
    local name = faster[divides and "/" or operation.name]
    if operation.scalar ~= "float" or not name or operation.constant_divisor then
        return nil
    elseif not token or token.text ~= operation.name or divides and not divisor then
        return name:match("[%w_]+"), {}
    elseif not divides then
        return name, { kanalyze.replace(token, name) }
    end
    return name:match("[%w_]+"), {
        kanalyze.replace(token, "*" .. operation.name:sub(2)),
        kanalyze.insert_before(divisor, name), kanalyze.insert_after(divisor, ")"),
    }
end

---The trial of an integer division takes a constant for its divisor: the argument's value if that
---is known, since it may decide addresses.
---@param operation table
---@param result Result
---@return string? replacement
---@return Range[]? edits
local function constant_divisor(operation, result)
    local divisor = operation.divisor
    if not operation.name:find("^[/%%]") or FLOATING[operation.scalar]
        or operation.constant_divisor then
        return nil
    elseif not divisor then
        return "a constant", {}
    end
    local value = TYPICAL_DIVISOR
    for _, argument in ipairs(result.arguments) do
        value = argument.name == divisor.text and argument.value or value
    end
    return "a constant", { kanalyze.replace(divisor, ("%.0f"):format(value)) }
end

---A divisor may hold a division. Insertions at one place become one, and an edit that overlaps an
---earlier one is left out.
---@param edits Range[]
---@return Range[]
local function disentangled(edits)
    local kept = {}
    for _, edit in ipairs(edits) do
        local is_free = true
        for _, other in ipairs(kept) do
            if edit.file == other.file and edit.line == other.line then
                if edit.column == other.column and edit.column == edit.end_column
                    and other.column == other.end_column then
                    other.text, is_free = other.text .. edit.text, false
                end
                is_free = is_free
                    and (edit.column >= other.end_column or other.column >= edit.end_column)
            end
        end
        kept[#kept + 1] = is_free and edit or nil
    end
    return kept
end

---@param result Result
---@param cure fun(operation: table, expression: table): string?, Range[]?
---@return table? survey The dearest `expression`, its `operation` and what it is replaced `by`;
---and for all of them their `share`, `count`, `edits` and `at_most`.
local function survey(result, cure)
    local worst, share, time_share, count, edits, seen = nil, 0, 0, 0, {}, {}
    for _, expression in ipairs(result.expressions) do
        local is_dear = expression.share >= MIN_SHARE and expression.alu_ops >= MIN_OPERATIONS
        local is_cured = false
        for _, operation in ipairs(is_dear and expression.operations or {}) do
            local replacement, more = cure(operation, expression)
            if more then
                -- A macro's body is edited once for all its uses.
                local first = more[1] or expression
                local key = ("%s:%d:%d"):format(first.file, first.line, first.column)
                table.move(more, 1, seen[key] and 0 or #more, #edits + 1, edits)
                seen[key], is_cured = true, true
                if not worst or expression.share > worst.expression.share then
                    worst = { expression = expression, operation = operation, by = replacement }
                end
            end
        end
        if is_cured then
            share, count = share + expression.share, count + 1
            time_share = time_share + (expression.time_share or 0)
        end
    end
    if worst then
        worst.share, worst.count, worst.edits = share, count, disentangled(edits)
        -- The wavefronts that it keeps waiting are charged elsewhere.
        worst.at_most = kanalyze.most_saved(result, math.min(share, 3 * time_share))
    end
    return worst
end

---All the code of a macro has one place, so that of whole loops tells nothing of one division.
---@param result Result
---@param place Place
---@return boolean
local function holds_loop(result, place)
    for _, loop in ipairs(result.loops) do
        if loop.line == place.line and loop.column == place.column then
            return true
        end
    end
    return false
end

---@param name string
---@param found table As survey() gives it.
---@return string
local function cost_of(name, found)
    local expression = found.expression
    name = found.operation.in_macro and "this macro, with its " .. name .. "," or name
    return ("%s takes %s of the ALU time (%s)%s"):format(name, kanalyze.percent(expression.share),
        kanalyze.count(expression.alu_ops, "operation"), found.count == 1 and ""
        or ", with more slow math in " .. kanalyze.count(found.count - 1, "other place"))
end

---@type Rule
return {
    summary = "A precise function or a division takes much of the time",
    severity = "note",
    once = true,
    check = function(result, report)
        local faster = FASTER[result.language]
        local precise = faster and survey(result, function(operation)
            return approximation(operation, faster)
        end)
        if precise and precise.share >= MIN_TOTAL_SHARE then
            local name = precise.operation.name
            report({
                at = precise.expression,
                message = cost_of(name:find("^/") and "division" or name, precise),
                hint = ("use %s%s if less precision will do%s"):format(precise.by,
                    precise.count > 1 and " and the like" or "",
                    name:find("^pow") and " and the base is never negative" or ""),
                fix = precise.edits[1] and precise.edits,
                try = not precise.edits[1] and { as = "packed", share = precise.share } or nil,
                changes_results = true,
                at_most = precise.at_most,
            })
        end
        local division = survey(result, function(operation, expression)
            if not (operation.in_macro and holds_loop(result, expression)) then
                return constant_divisor(operation, result)
            end
        end)
        if division and division.share >= MIN_TOTAL_SHARE then
            report({
                at = division.expression,
                message = cost_of("integer division", division),
                hint = "use a divisor that is known at compile time",
                try = division.edits[1] and { edits = division.edits }
                    or { as = "packed", share = division.share },
                at_most = division.at_most,
                cause = "integers",
            })
        end
    end,
}
