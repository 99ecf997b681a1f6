-- Runs first in every sandbox. It removes what reaches files or bytecode, and what would make two
-- runs differ.
-- luacheck: ignore 121 122 (it redefines standard globals)

load, loadfile, dofile, collectgarbage, warn, string.dump = nil, nil, nil, nil, nil, nil
math.randomseed(0)

local next, rawget, type, sort = next, rawget, type, table.sort
local set_metatable, print_line = setmetatable, print

---Finalisers are refused: Lua counts no steps while they run.
---@param value table
---@param metatable table?
---@return table
function setmetatable(value, metatable)
    if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
        error("__gc is not allowed", 2)
    end
    return set_metatable(value, metatable)
end

---@param a any
---@param b any
---@return boolean
local function key_before(a, b)
    if type(a) ~= type(b) then
        return type(a) < type(b)
    end
    return (type(a) == "number" or type(a) == "string") and a < b
end

---Visits keys in sorted order, since Lua's own order changes from run to run.
---@param items table
---@return fun(): any, any
function pairs(items)
    if type(items) ~= "table" then
        error("bad argument #1 to 'pairs' (table expected, got " .. type(items) .. ")", 2)
    end
    local keys, index = {}, 0
    for key in next, items do
        keys[#keys + 1] = key
    end
    sort(keys, key_before)
    return function()
        while index < #keys do
            index = index + 1
            local value = rawget(items, keys[index])
            if value ~= nil then
                return keys[index], value
            end
        end
    end
end

---@param ... any
function print(...)
    local words = table.pack(...)
    for i = 1, words.n do
        words[i] = tostring(words[i])
    end
    print_line(table.concat(words, " "))
end

local WITHHELD = {
    io = true, os = true, require = true, package = true, load = true, loadfile = true,
    dofile = true, debug = true, coroutine = true, collectgarbage = true,
}

-- A misspelt global, or one that the sandbox lacks, is an error where it is read.
set_metatable(_G, {
    __index = function(_, name)
        error(("'%s' is not defined; %s"):format(name, WITHHELD[name]
            and "scripts have string, table, math and utf8, but no files, processes or coroutines"
            or "if it is meant as text, put it in quotes"), 2)
    end,
})
