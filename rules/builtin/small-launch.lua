-- A launch can be too small to give every SIMD work, or too short to be worth its fixed cost.
local MOST_BUSY = 0.75 -- of the SIMDs
local LAUNCH_FACTOR = 4 -- its cost over the run time

---@param seconds number
---@return string
local function microseconds(seconds)
    return kanalyze.number(seconds * 1e6) .. " µs"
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
        if by_threads <= MOST_BUSY * device.simds then
            report({
                message = ("%s can keep only %d of the %d SIMDs busy"):format(
                    kanalyze.count(threads, "thread"), by_threads, device.simds),
                hint = ("launch at least %s threads, by giving each less work or by batching; the "
                    .. "GPU could do %s times as much in about the same time"):format(
                    kanalyze.number(device.simds * device.wave_size),
                    kanalyze.number(device.simds * device.wave_size / threads)),
            })
        elseif busy <= MOST_BUSY * device.simds then
            report({
                message = ("%s can keep only %d of the %d SIMDs busy"):format(
                    kanalyze.count(groups, "group"), busy, device.simds),
                hint = ("launch at least %d groups, smaller ones if need be; that would save up to "
                    .. "%s"):format(device.simds // result.occupancy.simds,
                    kanalyze.percent(1 - busy / device.simds)),
                guessed = launch.local_assumed,
            })
        elseif (result.launch_seconds or 0) > LAUNCH_FACTOR * result.seconds then
            report({
                message = ("the kernel runs for %s, but starting it takes %s"):format(
                    microseconds(result.seconds), microseconds(result.launch_seconds)),
                hint = ("batch more work into each launch, or merge it with the next kernel; that "
                    .. "would save up to %s"):format(kanalyze.percent(
                    result.launch_seconds / (result.launch_seconds + result.seconds))),
                severity = "note",
            })
        end
    end,
}
