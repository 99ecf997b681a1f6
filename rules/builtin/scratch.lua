-- Scratch is off-chip memory that stands in for registers. There are two ways to get it, with
-- different cures: a private array that can't be kept in registers, and spills.

---@param result Result
---@return string
local function win(result)
    local scratch, all = 0, 0
    for _, expression in ipairs(result.expressions) do
        scratch, all = scratch + expression.scratch_runs, all + expression.memory_runs
    end
    return scratch > 0 and ("; that would remove %s of the memory instructions that run"):format(
        kanalyze.percent(scratch / all)) or ""
end

---@type Rule
return {
    summary = "Private arrays or spilled registers lie in off-chip scratch memory",
    severity = "warning",
    check = function(result, report)
        local bytes, spilled = result.scratch_bytes or 0, result.spill_bytes
        if bytes == 0 then
            return
        end
        if spilled > bytes / 2 then
            report({
                message = ("registers run out, and %s bytes a thread spill to scratch memory")
                    :format(kanalyze.number(spilled)),
                hint = "keep fewer values live at once, unroll less, or split the kernel"
                    .. win(result),
            })
            return
        end
        -- The read that runs most is most likely the one whose index keeps the array in memory.
        local lines = kanalyze.by_line(result.accesses, function(access)
            local weight = (access.frequency + 0.001) * (access.kind == "read" and 100 or 1)
            return access.space == "private" and weight or nil
        end)
        report({
            at = lines[1] and lines[1].worst,
            message = ("private arrays take %s bytes of scratch memory a thread"):format(
                kanalyze.number(bytes - spilled)),
            hint = "index them with constants only, make them smaller, or move them to local memory"
                .. win(result),
        })
    end,
}
