-- A wavefront whose threads disagree at a branch runs both arms, with some lanes idle in each.
local MIN_WASTED = 0.3 -- of the ALU's lanes, over the whole kernel
local MIN_GUESSED_WASTED = 0.45 -- where it is only assumed that the threads disagree
local MIN_SAVING = 0.1

---@param branch table
---@return boolean
local function splits(branch)
    -- An early return is a bounds check, which splits far fewer wavefronts than a guess says.
    return not branch.assumed and branch.divergent > 0 or branch.divergent >= 0.5
        and not branch.text:find("%f[%w_]return%f[^%w_]") and not branch.text:find(">=.*||.*>=")
end

---@type Rule
return {
    summary = "Threads of one wavefront take different ways through costly code",
    severity = "warning",
    check = function(result, report)
        local lines = kanalyze.by_line(result.branches, function(branch)
            return splits(branch) and branch.wasted_share or nil
        end)
        local branch = lines[1] and lines[1].worst
        local wasted = branch and lines[1].weight or 0
        local saving = kanalyze.saving(result, { alu = wasted, salu = wasted })
        -- Which threads share a wavefront depends on the group's shape.
        local guessed = branch and branch.assumed
            or result.launch.local_assumed and result.launch["local"][2] > 1
        if saving < MIN_SAVING or wasted < (guessed and MIN_GUESSED_WASTED or MIN_WASTED) then
            return
        end
        report({
            at = branch,
            message = ("%s wavefronts %s here, and their idle lanes waste %s of the ALU time")
                :format(branch.divergent > 0.995 and "all"
                or kanalyze.percent(branch.divergent) .. " of",
                branch.assumed and "are assumed to split" or "split",
                kanalyze.percent(wasted)),
            hint = ("order the work so that %d neighbouring threads go the same way; that would "
                .. "save about %s"):format(result.device.wave_size, kanalyze.percent(saving)),
            guessed = guessed,
        })
    end,
}
