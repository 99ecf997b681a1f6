-- A group takes whole wavefronts, and a compute unit holds only so many groups.
local MIN_IDLE = 0.1 -- of the lanes
local LOW_PERCENT = 50
local MIN_GAIN = 1.25

---@type Rule
return {
    summary = "The group's size leaves lanes or wavefront slots empty",
    severity = "warning",
    check = function(result, report)
        local sizes, wave = result.launch["local"], result.device.wave_size
        if result.stage ~= "compute" or result.launch.local_assumed then
            return
        end
        local threads = sizes[1] * sizes[2] * sizes[3]
        local lanes = math.ceil(threads / wave) * wave
        local idle = 1 - threads / lanes
        local limited_by, gain = result.occupancy.limited_by, kanalyze.occupancy_gain(result)
        if idle >= MIN_IDLE then
            report({
                message = ("a group of %s takes %s of %d, so %s of the lanes idle"):format(
                    kanalyze.count(threads, "thread"), kanalyze.count(lanes // wave, "wavefront"),
                    wave, kanalyze.percent(idle)),
                hint = ("use %d, or another multiple of %d; that would save up to %s"):format(lanes,
                    wave, kanalyze.percent(idle)),
            })
        elseif #limited_by == 1 and limited_by[1] == "group_size" and threads < 4 * wave
            and result.occupancy.percent <= LOW_PERCENT and gain >= MIN_GAIN then
            report({
                message = ("groups of %d threads hold the occupancy at %s, as a compute unit takes "
                    .. "only so many groups"):format(threads,
                    kanalyze.percent(result.occupancy.percent / 100)),
                hint = ("try %d threads; that could save up to %s"):format(4 * wave,
                    kanalyze.percent(1 - 1 / gain)),
                severity = "note",
            })
        end
    end,
}
