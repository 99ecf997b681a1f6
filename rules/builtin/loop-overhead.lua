-- In a loop with a short body, counting and branching cost as much as the work.
local UNROLL = 4
local MIN_OVERHEAD = 0.3 -- of the loop's own cost
local MAX_OVERHEAD = 0.85 -- above it the condition is the work, as in a search
local MIN_TRIPS = 2 * UNROLL
local MOST_WHOLE_TRIPS = 64 -- for HLSL, which unrolls a loop whole or not at all

---@param result Result
---@param loop table
---@return string? words
---@return Range? edit
local function unrolling(result, loop)
    local pragma, statement = "#pragma unroll " .. UNROLL, loop.statement
    if loop.has_unroll_hint then
        local hint = loop.unroll_hint
        return pragma, hint and (hint.text or ""):find("^#%s*pragma%s+unroll%s+1$")
            and kanalyze.replace(hint, pragma)
    elseif not statement then
        return nil
    elseif result.language == "hlsl" then
        return "[unroll]", not loop.assumed and (loop.trips or math.huge) <= MOST_WHOLE_TRIPS
            and kanalyze.insert_before(statement, "[unroll] ")
    elseif result.language ~= "opencl" and result.language ~= "hip" then
        return nil
    end
    -- A new line would move the lines that --trips and --taken name.
    local indent = loop.text:sub(1, statement.column - 1)
    if indent:find("%S") or result.launch.names_lines then
        return pragma, kanalyze.insert_before(statement, ('_Pragma("unroll %d") '):format(UNROLL))
    end
    return pragma, kanalyze.insert_before(statement, pragma .. "\n" .. indent)
end

---The unrolled loop would be given as many trips again, and so more work.
---@param result Result
---@param loop table
---@return boolean
local function has_guessed_trips(result, loop)
    for _, guess in ipairs(result.guesses) do
        if guess.option == "--trips" and guess.line == loop.line and guess.value then
            return true
        end
    end
    return false
end

---@type Rule
return {
    summary = "A short loop spends much of its time on its counter and branch",
    severity = "note",
    check = function(result, report)
        for _, loop in ipairs(result.loops) do
            local overhead = loop.overhead_share or 0
            local words, edit = unrolling(result, loop)
            if edit and overhead >= MIN_OVERHEAD and overhead <= MAX_OVERHEAD
                and (loop.trips or 0) >= MIN_TRIPS and not has_guessed_trips(result, loop) then
                report({
                    at = loop,
                    message = ("the counter and branch are %s of this loop"):format(
                        kanalyze.percent(overhead)),
                    hint = ("unroll it (%s)"):format(words),
                    fix = { edit },
                    at_most = kanalyze.most_saved(result, loop.alu_share * overhead),
                    guessed = loop.assumed,
                })
            end
        end
    end,
}
