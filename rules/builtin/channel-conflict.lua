-- Memory channels take turns every few hundred bytes, so addresses a large power of two apart all
-- queue at the same few.
local MAX_REACHED = 1 / 2 -- of the channels that the access could keep busy
local MIN_SHARE = 0.25 -- of all the lines that the kernel touches
local PADDING_BYTES = 256

---@type Rule
return {
    summary = "A power-of-two stride sends the traffic to few memory channels",
    severity = "warning",
    check = function(result, report)
        local touched = 0
        local lines, crowded = kanalyze.by_line(result.accesses, function(access)
            if access.space ~= "global" or not access.lines then
                return nil
            end
            local weight = access.lines * access.frequency
            touched = touched + weight
            return access.channels and access.ideal_channels and access.stride ~= 0
                and access.channels <= MAX_REACHED * access.ideal_channels and weight or nil
        end)
        if not lines[1] or crowded < MIN_SHARE * touched then
            return
        end
        local access = lines[1].worst
        report({
            at = access,
            message = ("these %ss%s reach %s of %s memory channels at a time"):format(
                access.kind, kanalyze.elsewhere(lines), kanalyze.number(access.channels),
                kanalyze.number(access.ideal_channels)),
            hint = ("pad each row by %d bytes, so that its pitch is no power of two; they could "
                .. "then run up to %s times as fast"):format(PADDING_BYTES,
                kanalyze.number(access.ideal_channels / access.channels)),
            guessed = access.assumed,
        })
    end,
}
