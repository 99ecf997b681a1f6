-- Data that is read again and again belongs nearer the ALU: in local memory if a group shares it,
-- in a register if one thread does. The compiler keeps it in a register only if it knows that no
-- write in between can reach it.
local MIN_REUSE = 4 -- times that a group reads each element
local MIN_LAUNCH_REUSE = 32 -- or the launch does, where the kernel has no tile yet
local MIN_READS = 4 -- of one buffer, by each thread
local MIN_ELEMENTS = 256 -- fewer are parameters, which stay in any cache

---A tile has a fixed size, so the loop over it is unrolled and loses its counter.
---@param result Result
---@return number share Of the loop that spends most on that.
local function loop_overhead(result)
    local lines = kanalyze.by_line(result.loops, function(loop)
        return (loop.alu_share or 0) * (loop.overhead_share or 0)
    end)
    return lines[1] and lines[1].worst.overhead_share or 0
end

---How often each element is read, and by whom, for the buffers that a tile could serve. It can't
---serve one that is indexed by data.
---@param result Result
---@return table<integer, {times: number, reader: string}> by_region
local function reused_buffers(result)
    local reads, is_gathered, reused = {}, {}, {}
    for _, access in ipairs(result.accesses) do
        if access.region and access.kind == "read" then
            reads[access.region] = (reads[access.region] or 0) + access.frequency * access.lanes
            is_gathered[access.region] = is_gathered[access.region] or not access.is_known
        end
    end
    for _, access in ipairs(result.accesses) do
        local each_wave = reads[access.region or 0] or 0
        if each_wave >= MIN_READS * result.device.wave_size and not is_gathered[access.region]
            and access.addresses >= MIN_ELEMENTS then
            local by_launch = each_wave * (result.counters.Wavefronts or 0) / access.addresses
            reused[access.region] = access.reuse >= MIN_REUSE
                and { times = access.reuse, reader = "a group" }
                or result.lds_bytes == 0 and by_launch >= MIN_LAUNCH_REUSE
                and { times = by_launch, reader = "the launch" } or nil
        end
    end
    return reused
end

---@param result Result
---@param report Report
local function check_tiles(result, report)
    local reused = reused_buffers(result)
    local lines = kanalyze.by_line(result.accesses, function(access)
        return access.space == "global" and access.kind == "read" and reused[access.region]
            and access.bytes * access.frequency or nil
    end)
    local access = lines[1] and lines[1].worst
    if not access then
        return
    end
    local reuse = reused[access.region]
    report({
        at = access,
        message = ("%s reads each element of %s from memory %s times%s"):format(reuse.reader,
            access.buffer or "this buffer", kanalyze.number(math.floor(reuse.times + 0.5)),
            kanalyze.elsewhere(lines)),
        hint = "let the group load a tile into local memory once, or let each thread compute "
            .. "several neighbouring results from values in registers",
        try = { as = "tiled", accesses = kanalyze.items(lines), share = loop_overhead(result) },
        guessed = access.assumed,
        -- Where one thread reads again only because of a write, restrict is the whole cure.
        yields_to = "missed-reuse",
    })
end

local RESTRICT = { opencl = "restrict ", host = "restrict ", hip = "__restrict__ " }

---@param result Result
---@param report Report
local function check_overlap(result, report)
    local keyword, buffers, edits = RESTRICT[result.language], 0, {}
    for _, variable in ipairs(keyword and result.variables or {}) do
        if variable.is_own and variable.is_parameter and variable.is_pointer
            and variable.space == "global" then
            buffers = buffers + 1
            if variable.token and not variable.is_restrict then
                edits[#edits + 1] = kanalyze.insert_before(variable.token, keyword)
            end
        end
    end
    if buffers > 1 and edits[1] and (result.overlap_share or 0) > 0 then
        report({
            message = "reads wait for writes or are repeated, since the buffers might overlap",
            hint = ("declare them %sif no two ever do"):format(keyword),
            fix = edits,
            at_most = result.overlap_share,
            severity = "note",
            cause = "overlap",
        })
    end
end

---@type Rule
return {
    summary = "Data is read from memory again that could stay in local memory or in registers",
    severity = "warning",
    once = true,
    check = function(result, report)
        if result.stage == "compute" then
            check_tiles(result, report)
            check_overlap(result, report)
        end
    end,
}
