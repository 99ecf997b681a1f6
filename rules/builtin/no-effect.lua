-- The compiler drops work whose result goes nowhere, and the figures of what is left look splendid.

---@type Rule
return {
    summary = "The kernel writes nothing, so all its work is optimised away",
    severity = "warning",
    correctness = true,
    check = function(result, report)
        -- A listing is taken as it is, and a pixel shader may be there for the depth test alone.
        if result.has_effect or result.language == "isa" or result.stage ~= "compute" then
            return
        end
        report({
            message = ("%s writes no buffer or image, so its work was optimised away"):format(
                result.kernel),
            hint = "store the result; until then its figures are those of an empty kernel",
        })
    end,
}
