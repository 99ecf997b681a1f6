-- Local memory serves one address from each bank at a time, so threads that meet in a bank wait for
-- each other.
local MIN_WAYS = 2
local MIN_SHARE = 0.2 -- of the time in local memory
local WIDEST_STRUCT_BYTES = 32
local BANK_BYTES = 4

---An odd number of words between threads reaches every bank, and then it is their rows that meet.
---@param access table
---@return string cause
---@return string cure
local function diagnose(access)
    local stride = math.abs(access.stride or 0)
    if stride == 0 or stride % 8 ~= 0 then
        return "", "pad the rows, so that those of one wavefront start in different banks"
    end
    return (": neighbouring threads are %s bytes apart"):format(kanalyze.number(stride)),
        stride <= WIDEST_STRUCT_BYTES
        and "let neighbouring threads use neighbouring words, with an array for each member"
        or "pad each row by one word, so that the stride is an odd number of words"
end

---@param variable table
---@param lines table[]
---@return boolean
local function is_used_on(variable, lines)
    for _, use in ipairs(variable.uses) do
        for _, line in ipairs(lines) do
            if use.line == line.worst.line and use.file == line.worst.file then
                return true
            end
        end
    end
    return false
end

---The local arrays on these lines whose rows can be made longer with no other change.
---@param result Result
---@param lines table[]
---@return table[]
local function arrays_to_pad(result, lines)
    local arrays = {}
    for _, variable in ipairs(result.variables) do
        if variable.space == "local" and variable.dimensions > 1 and variable.is_only_subscripted
            and variable.last_dimension and variable.last_dimension.text
            and is_used_on(variable, lines) then
            arrays[#arrays + 1] = variable
        end
    end
    return arrays
end

---@param array table
---@return Range edit
local function padded(array)
    local length = array.last_dimension.text
    -- These bind more loosely than a sum.
    length = length:find("[<>&|^?=]") and "(" .. length .. ")" or length
    return kanalyze.replace(array.last_dimension,
        ("%s + %d"):format(length, math.max(1, BANK_BYTES // math.max(array.bytes, 1))))
end

---@type Rule
return {
    summary = "Threads of a wavefront meet in one bank of local memory",
    severity = "warning",
    once = true,
    check = function(result, report)
        local turns = 0
        local lines, wasted = kanalyze.by_line(result.accesses, function(access)
            if access.space ~= "local" then
                return nil
            end
            local ways = access.conflict or 1
            turns = turns + ways * access.frequency
            -- Atomics on one counter queue whatever the layout is.
            return ways >= MIN_WAYS and access.kind ~= "atomic" and (ways - 1) * access.frequency
                or nil
        end)
        if not lines[1] or wasted < MIN_SHARE * turns then
            return
        end
        local access = lines[1].worst
        local cause, cure = diagnose(access)
        local message = ("%s-way bank conflict in this local %s%s%s"):format(
            math.floor(access.conflict + 0.5), access.kind, kanalyze.elsewhere(lines), cause)
        local arrays = arrays_to_pad(result, lines)
        -- Each is tried alone, since padding may bring conflicts to an array that had none.
        for _, array in ipairs(arrays) do
            local edit = padded(array)
            report({
                at = access, message = message, guessed = access.assumed, fix = { edit },
                hint = ("pad the rows of %s to %s elements"):format(array.name, edit.text),
            })
        end
        if not arrays[1] then
            report({
                at = access, message = message, hint = cure, guessed = access.assumed,
                try = { as = "conflict-free", accesses = kanalyze.items(lines) },
            })
        end
    end,
}
