-- A group takes whole wavefronts, and a compute unit holds only so many groups. A compiler that is
-- told the group's size can fold it into loops and addresses, and give a thread more registers.
local MIN_IDLE = 0.1 -- of the lanes
local LOW_PERCENT = 50

---A group of so many threads, square if the launch has a second axis.
---@param launch table
---@param threads integer
---@return integer[]
local function shape_of(launch, threads)
    local width = launch.global[2] > 1 and math.min(threads, 16) or threads
    while width > 1 and width > launch.global[1] do
        width = width // 2
    end
    return { width, launch.global[2] > 1 and threads // width or 1, 1 }
end

---@param result Result
---@param report Report
local function check_size(result, report)
    local sizes, wave = result.launch["local"], result.device.wave_size
    local threads = sizes[1] * sizes[2] * sizes[3]
    local lanes = math.ceil(threads / wave) * wave
    local idle, limited_by = 1 - threads / lanes, result.occupancy.limited_by
    local is_free = kanalyze.any_group_size(result)
    if idle >= MIN_IDLE then
        report({
            message = ("a group of %s takes %s of %d, so %s of the lanes idle"):format(
                kanalyze.count(threads, "thread"), kanalyze.count(lanes // wave, "wavefront"),
                wave, kanalyze.percent(idle)),
            hint = ("use %d, or another multiple of %d"):format(lanes, wave),
            try = is_free and { local_size = shape_of(result.launch, lanes) }
                or { as = "packed", share = idle },
        })
    elseif is_free and #limited_by == 1 and limited_by[1] == "group_size" and threads < 4 * wave
        and result.occupancy.percent <= LOW_PERCENT then
        report({
            message = ("groups of %d threads hold the occupancy at %s, as a compute unit takes "
                .. "only so many groups"):format(threads,
                kanalyze.percent(result.occupancy.percent / 100)),
            hint = ("use %d threads"):format(4 * wave),
            try = { local_size = shape_of(result.launch, 4 * wave) },
            severity = "note",
        })
    end
end

---@param result Result
---@return string? attribute That states the launch's group, if the compiler could gain by it.
local function attribute_for(result)
    local sizes = result.launch["local"]
    if result.language == "hip" then
        return result.spill_bytes > 0
            and ("__launch_bounds__(%d)"):format(sizes[1] * sizes[2] * sizes[3]) or nil
    end
    return result.builtins.get_local_size
        and ("__attribute__((reqd_work_group_size(%d, %d, %d)))"):format(table.unpack(sizes))
end

---@type Rule
return {
    summary = "The group's size wastes lanes or wavefront slots, or the compiler isn't told it",
    severity = "warning",
    check = function(result, report)
        if result.stage ~= "compute" or result.launch.local_assumed then
            return
        end
        check_size(result, report)
        local attribute = not result.launch.local_required and result.definition
            and attribute_for(result)
        if attribute then
            report({
                message = "the compiler is not told the size of a group",
                hint = ("add %s, if the kernel is always launched so"):format(attribute),
                fix = { kanalyze.insert_before(result.definition, attribute .. " ") },
                at_most = result.spill_bytes == 0 and kanalyze.most_saved(result, 1) or nil,
                severity = "note",
                cause = "required",
                -- It would only polish a loop that is to be rewritten.
                yields_to = "divergence",
            })
        end
    end,
}
