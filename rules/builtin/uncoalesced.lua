-- Memory is moved in whole cache lines, so a wavefront whose threads are far apart pays for bytes
-- that it doesn't use.
local MIN_FACTOR = 4 -- lines touched, over lines needed
local MIN_SHARE = 0.25 -- of all the lines that the kernel touches
local WIDEST_STRUCT_BYTES = 64

---@param access table
---@return boolean
local function is_global(access)
    return access.space == "global" or access.space == "constant"
end

---The bytes that a thread's accesses cover, for each stride and kind.
---@param result Result
---@return table<string, integer>
local function covered_bytes(result)
    local covered = {}
    for _, access in ipairs(result.accesses) do
        if is_global(access) and access.stride then
            local key = access.kind .. access.stride
            covered[key] = (covered[key] or 0) + access.bytes
        end
    end
    return covered
end

---@param access table
---@return string where its threads point
---@return string what to do about it
local function describe(access)
    if not access.stride then
        return "scattered places", "order the data so that neighbours use neighbouring addresses"
    end
    local stride = math.abs(access.stride)
    local in_struct = stride <= WIDEST_STRUCT_BYTES and access.frequency <= 1
    return kanalyze.number(stride) .. " bytes apart",
        in_struct and "keep what is used in an array of its own"
        or "let the first thread index run along memory, or use a tile in local memory"
end

---@type Rule
return {
    summary = "Neighbouring threads access memory far apart",
    severity = "warning",
    once = true,
    check = function(result, report)
        local covered, touched = covered_bytes(result), 0
        local lines, wasted = kanalyze.by_line(result.accesses, function(access)
            if not is_global(access) then
                return nil
            end
            touched = touched + (access.lines or access.ideal_lines or 0) * access.frequency
            local stride = math.abs(access.stride or math.huge)
            -- The members of a small struct, taken one by one, do use the whole line.
            if stride <= access.bytes or not access.lines or stride <= WIDEST_STRUCT_BYTES
                and 2 * covered[access.kind .. access.stride] >= stride then
                return nil
            end
            return access.lines >= MIN_FACTOR * access.ideal_lines
                and (access.lines - access.ideal_lines) * access.frequency or nil
        end)
        if not lines[1] or wasted < MIN_SHARE * touched then
            return
        end
        local access = lines[1].worst
        local places, hint = describe(access)
        report({
            at = access,
            message = ("neighbouring threads %s %s%s, so a wavefront touches %s where "
                .. "%s would do"):format(access.kind == "read" and "read" or "write",
                places, kanalyze.elsewhere(lines),
                kanalyze.count(access.lines, "cache line"), kanalyze.number(access.ideal_lines)),
            hint = hint,
            try = { as = "coalesced", accesses = kanalyze.items(lines) },
            guessed = access.assumed,
        })
    end,
}
