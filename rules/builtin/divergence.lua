-- A wavefront whose threads disagree at a branch runs both arms, with some lanes idle in each.
local MIN_WASTED = 0.15 -- of the ALU's lanes, over the whole kernel
local MIN_GUESSED_WASTED = 0.45 -- where it is only assumed that the threads disagree

---@param branch table
---@return boolean
local function splits(branch)
    -- A bounds check splits far fewer wavefronts than a guess says.
    return not branch.assumed and branch.divergent > 0
        or branch.divergent >= 0.5 and not branch.checks_bounds
end

---Work that barriers tie to its group takes at least one wavefront there, however it is ordered.
---@param result Result
---@param branch table
---@return number share Of the work under the branch, that could go.
local function avoidable(result, branch)
    local sizes = result.launch["local"]
    local waves = math.ceil(sizes[1] * sizes[2] * sizes[3] / result.device.wave_size)
    return result.has_barrier and math.max(0, 1 - 1 / (waves * branch.divergent)) or 1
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
        -- Which threads share a wavefront depends on the group's shape.
        local guessed = branch and branch.assumed
            or result.launch.local_assumed and result.launch["local"][2] > 1
        if wasted < (guessed and MIN_GUESSED_WASTED or MIN_WASTED) then
            return
        end
        report({
            at = branch,
            message = ("%s wavefronts %s here, and their idle lanes waste %s of the ALU time")
                :format(branch.divergent > 0.995 and "all"
                or kanalyze.percent(branch.divergent) .. " of",
                branch.assumed and "are assumed to split" or "split",
                kanalyze.percent(wasted)),
            hint = ("order the work so that %d neighbouring threads go the same way%s"):format(
                result.device.wave_size,
                result.has_barrier and ", as by giving it to the group's first threads" or ""),
            try = { as = "converged", branch = branch, share = avoidable(result, branch) },
            at_most = kanalyze.most_saved(result, wasted),
            guessed = guessed,
        })
    end,
}
