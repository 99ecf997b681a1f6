-- A launch can be too small to give every SIMD work, or too short to be worth its fixed cost.
local MOST_BUSY = 0.75 -- of the SIMDs
local LAUNCH_FACTOR = 4 -- its cost over the run time

---@param seconds number
---@return string
local function microseconds(seconds)
    return kanalyze.number(seconds * 1e6) .. " µs"
end

---@param launch table
---@param times number
---@return Change
local function widened(launch, times)
    return { global_size = { launch.global[1] * math.ceil(times), table.unpack(launch.global, 2) } }
end

---@type Rule
return {
    summary = "The launch is too small to fill the GPU or to repay its cost",
    severity = "warning",
    check = function(result, report)
        local launch, device = result.launch, result.device
        if result.stage ~= "compute" or launch.global_assumed or not result.seconds then
            return
        end
        local threads = launch.global[1] * launch.global[2] * launch.global[3]
        local group = launch["local"][1] * launch["local"][2] * launch["local"][3]
        local groups = math.ceil(threads / group)
        local by_threads = math.ceil(threads / device.wave_size)
        -- A group stays on one compute unit.
        local busy = math.min(by_threads, groups * result.occupancy.simds)
        -- A launch that takes no longer than its start gains nothing from running faster, and a
        -- single group with barriers is meant to be the only one.
        local severity = (result.seconds < (result.launch_seconds or 0)
            or groups == 1 and result.has_barrier) and "note" or nil
        if by_threads <= MOST_BUSY * device.simds then
            report({
                message = ("%s can keep only %d of the %d SIMDs busy"):format(
                    kanalyze.count(threads, "thread"), by_threads, device.simds),
                hint = ("launch at least %s threads, by giving each less work or by batching")
                    :format(kanalyze.number(device.simds * device.wave_size)),
                try = widened(launch, device.simds / by_threads),
                severity = severity,
            })
        elseif busy <= MOST_BUSY * device.simds then
            local is_free = kanalyze.any_group_size(result)
            report({
                message = ("%s can keep only %d of the %d SIMDs busy"):format(
                    kanalyze.count(groups, "group"), busy, device.simds),
                hint = ("launch at least %d groups, smaller ones if need be"):format(
                    device.simds // result.occupancy.simds),
                try = is_free and launch.global[2] == 1 and { local_size = { device.wave_size } }
                    or widened(launch, device.simds / busy),
                severity = severity,
                guessed = launch.local_assumed,
            })
        elseif (result.launch_seconds or 0) > LAUNCH_FACTOR * result.seconds then
            report({
                message = ("the kernel runs for %s, but starting it takes %s"):format(
                    microseconds(result.seconds), microseconds(result.launch_seconds)),
                hint = "batch more work into each launch, or merge it with the next kernel",
                severity = "note",
            })
        end
    end,
}
