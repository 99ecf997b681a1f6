-- A VLIW bundle costs the same however few of its slots are filled, and only operations that don't
-- depend on each other can share one.
local POOR_PACKING = 0.3
local REACHABLE_PACKING = 0.75
local MIN_BUNDLES = 32 -- that a thread runs
local MIN_BUNDLES_PER_LDS = 16 -- with fewer, the waiting is for local memory and barriers
local MIN_LINE_SHARE = 0.25 -- of the ALU time, for one line to take the blame

---On VLIW5 a bundle holds one transcendental or integer multiply, however much else is ready.
---@param result Result
---@return number
local function reachable_packing(result)
    local in_t = 0
    for _, each in ipairs(result.arch == "vliw5" and result.expressions or {}) do
        in_t = in_t + each.share * (each.transcendentals + each.integer_multiplies)
            / math.max(each.alu_ops, 1)
    end
    return math.min(REACHABLE_PACKING, 1 / (5 * in_t))
end

---@type Rule
return {
    summary = "Dependent operations leave most VLIW slots empty",
    severity = "note",
    once = true,
    check = function(result, report)
        local counters = result.counters
        if not result.packing or not counters.ALUPacking or counters.ALUInsts < MIN_BUNDLES
            or counters.ALUInsts < MIN_BUNDLES_PER_LDS * (counters.LDSInsts or 0) then
            return
        end
        local packing, reachable = counters.ALUPacking / 100, reachable_packing(result)
        if packing > POOR_PACKING or 1.25 * packing >= reachable then
            return
        end
        local lines = kanalyze.by_line(result.expressions, function(expression)
            return expression.share
        end)
        report({
            at = lines[1] and lines[1].weight >= MIN_LINE_SHARE and lines[1].worst or nil,
            message = ("only %s of the VLIW slots are filled, as operations wait for each other")
                :format(kanalyze.percent(packing)),
            hint = ("give each thread four independent items (float4), or split long chains, to "
                .. "fill %s"):format(kanalyze.percent(reachable)),
            try = { as = "packed", share = 1 - packing / reachable },
            at_most = kanalyze.most_saved(result, 1 - packing / reachable),
        })
    end,
}
