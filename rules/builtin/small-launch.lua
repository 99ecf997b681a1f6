-- A launch can be too small to give every SIMD work, or too short to be worth its fixed cost.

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
        local wanted = device.simds * device.wave_size
        if threads < wanted then
            report({
                message = ("%s can keep only %d of the %d SIMDs busy"):format(
                    kanalyze.count(threads, "thread"), math.ceil(threads / device.wave_size),
                    device.simds),
                hint = ("launch at least %s threads, by giving each less work or by batching; the "
                    .. "GPU could do %s times as much in about the same time"):format(
                    kanalyze.number(wanted), kanalyze.number(wanted / threads)),
            })
        elseif (result.launch_seconds or 0) > 4 * result.seconds then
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
