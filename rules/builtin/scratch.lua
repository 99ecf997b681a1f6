-- Scratch is off-chip memory that stands in for registers. There are three ways to get it, with
-- different cures: a private array that can't stay in registers, a volatile variable, and spills.
local MIN_SHARE = 0.05 -- of the memory instructions, for their share to be worth giving
local MAX_VOLATILE_BYTES = 32

---@param result Result
---@return string win
---@return table? volatile An expression that uses scratch on a line with that word.
local function survey(result)
    local scratch, all, volatile = 0, 0, nil
    for _, expression in ipairs(result.expressions) do
        scratch, all = scratch + expression.scratch_runs, all + expression.memory_runs
        if expression.scratch_runs > 0 and expression.text:find("^%s*volatile[^*]*$") then
            volatile = volatile or expression
        end
    end
    return scratch > MIN_SHARE * all and ("; that would remove %s of the memory instructions that "
        .. "run"):format(kanalyze.percent(scratch / all)) or "", volatile
end

---@type Rule
return {
    summary = "Private arrays or spilled registers lie in off-chip scratch memory",
    severity = "warning",
    once = true,
    check = function(result, report)
        local bytes, spilled = result.scratch_bytes or 0, result.spill_bytes
        if bytes == 0 then
            return
        end
        local win, volatile = survey(result)
        if spilled > bytes / 2 then
            report({
                message = ("registers run out, and %s bytes a thread spill to scratch memory")
                    :format(kanalyze.number(spilled)),
                hint = "keep fewer values live at once, unroll less, or split the kernel" .. win,
                cause = "spills",
            })
            return
        elseif volatile and bytes <= MAX_VOLATILE_BYTES then
            report({
                at = volatile,
                message = ("volatile variables take %d bytes of scratch memory a thread"):format(
                    bytes - spilled),
                hint = "drop 'volatile', so that they can stay in registers" .. win,
                severity = "note",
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
                .. win,
        })
    end,
}
