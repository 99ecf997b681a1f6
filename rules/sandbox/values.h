// Copies values between JSON and Lua.
#pragma once

#include <jansson.h>
#include <lua.h>

// May raise a Lua error, for lack of memory.
void values_push(lua_State *lua, const json_t *value);

// A copy of the value on top of the stack, made without running any Lua. NULL, with what is wrong
// in `problem`, if it is not plain data of a sane size.
json_t *values_copy(lua_State *lua, const char **problem);
