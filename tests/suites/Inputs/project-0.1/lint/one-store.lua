-- A rule as release 0.1 took it. It never changes, like the settings beside it.
return {
    summary = "Stores to global memory",
    severity = "error",
    check = function(result, report)
        local lines = kanalyze.by_line(result.accesses, function(access)
            return access.kind == "write" and access.space == "global" and access.frequency or nil
        end)
        if #lines == 1 then
            report({
                at = lines[1].worst,
                message = ("%s has one store, of %s"):format(result.kernel,
                    kanalyze.count(lines[1].worst.bytes, "byte")),
                hint = "none",
            })
        end
    end,
}
