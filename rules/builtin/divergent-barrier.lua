-- Every thread of a group must reach a barrier. What happens otherwise is undefined: on real
-- hardware, a hang or a wrong result.

---@type Rule
return {
    summary = "Only some threads of a group reach a barrier",
    severity = "warning",
    correctness = true,
    check = function(result, report)
        local lines = kanalyze.by_line(result.branches, function(branch)
            return branch.barrier and (branch.assumed and 0.001 or 1)
        end)
        local branch = lines[1] and lines[1].worst
        if branch then
            report({
                at = branch.barrier,
                message = ("only some threads of a group %s this barrier, because of the branch at "
                    .. "line %d"):format(branch.assumed and "may reach" or "reach",
                    branch.line or 0),
                hint = "the group may hang or compute wrong results; let every thread reach the "
                    .. "barrier, and keep only the work under the condition",
                guessed = branch.assumed,
            })
        end
    end,
}
