#include "rules/sandbox/values.h"

#include "results/json.h"

#include <lauxlib.h>
#include <math.h>
#include <stdio.h>

// A table may hold itself, or one table many times over, so a copy needs limits of its own.
enum { MAX_DEPTH = 16, MAX_COPY_BYTES = 16 << 20, BYTES_PER_VALUE = 64, SLOTS_PER_LEVEL = 3 };

static void push_array(lua_State *lua, const json_t *array) {
    lua_createtable(lua, (int)json_array_size(array), 0);
    for (size_t i = 0; i < json_array_size(array); i++) {
        values_push(lua, json_array_get(array, i));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static void push_object(lua_State *lua, const json_t *object) {
    lua_createtable(lua, 0, (int)json_object_size(object));
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)object, key, member) {
        values_push(lua, member);
        lua_setfield(lua, -2, key);
    }
}

void values_push(lua_State *lua, const json_t *value) {
    luaL_checkstack(lua, SLOTS_PER_LEVEL, NULL);
    if (json_is_object(value))
        push_object(lua, value);
    else if (json_is_array(value))
        push_array(lua, value);
    else if (json_is_string(value))
        lua_pushlstring(lua, json_string_value(value), json_string_length(value));
    else if (json_is_integer(value))
        lua_pushinteger(lua, json_integer_value(value));
    else if (json_is_real(value))
        lua_pushnumber(lua, json_real_value(value));
    else if (json_is_boolean(value))
        lua_pushboolean(lua, json_is_true(value));
    else
        lua_pushnil(lua);
}

typedef struct {
    lua_State *lua;
    size_t bytes;
    const char *problem;
} Copier;

static json_t *refuse(Copier *copier, const char *problem) {
    copier->problem = problem;
    return NULL;
}

static json_t *copy_value(Copier *copier, int depth);

// Whether the keys of the table on top are 1, 2, 3 and so on.
static bool is_sequence(lua_State *lua) {
    lua_Integer count = 0, highest = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1), count++) {
        lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (key < 1) {
            lua_pop(lua, 2);
            return false;
        }
        highest = key > highest ? key : highest;
    }
    return highest == count;
}

static json_t *copy_sequence(Copier *copier, int depth) {
    json_t *array = json_array();
    lua_Integer count = (lua_Integer)lua_rawlen(copier->lua, -1);
    for (lua_Integer i = 1; i <= count && !copier->problem; i++) {
        lua_rawgeti(copier->lua, -1, i);
        json_array_append_new(array, copy_value(copier, depth + 1));
        lua_pop(copier->lua, 1);
    }
    return array;
}

static json_t *copy_record(Copier *copier, int depth) {
    lua_State *lua = copier->lua;
    json_t *object = json_object();
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        char number[24];
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
        if (lua_isinteger(lua, -2)) {
            snprintf(number, sizeof number, "%lld", (long long)lua_tointeger(lua, -2));
            key = number;
        }
        copier->bytes += lua_rawlen(lua, -2);
        if (!key)
            refuse(copier, "a key that is neither a name nor a whole number");
        else if (!copier->problem &&
                 json_object_set_new(object, key, copy_value(copier, depth + 1)))
            refuse(copier, copier->problem ? copier->problem : "a key that is not UTF-8");
    }
    return object;
}

static json_t *copy_number(Copier *copier) {
    if (lua_isinteger(copier->lua, -1))
        return json_integer(lua_tointeger(copier->lua, -1));
    double number = lua_tonumber(copier->lua, -1);
    return isfinite(number) ? json_real(number) : refuse(copier, "a number that is not finite");
}

static json_t *copy_value(Copier *copier, int depth) {
    lua_State *lua = copier->lua;
    copier->bytes += BYTES_PER_VALUE + (lua_type(lua, -1) == LUA_TSTRING ? lua_rawlen(lua, -1) : 0);
    if (copier->bytes > MAX_COPY_BYTES)
        return refuse(copier, "too much data");
    switch (lua_type(lua, -1)) {
    case LUA_TNIL:
        return json_null();
    case LUA_TBOOLEAN:
        return json_boolean(lua_toboolean(lua, -1));
    case LUA_TNUMBER:
        return copy_number(copier);
    case LUA_TSTRING:
        return json_from_text(lua_tostring(lua, -1));
    case LUA_TTABLE:
        if (depth > MAX_DEPTH || !lua_checkstack(lua, SLOTS_PER_LEVEL))
            return refuse(copier, "tables that nest too deeply, or in a circle");
        return is_sequence(lua) ? copy_sequence(copier, depth) : copy_record(copier, depth);
    default:
        return refuse(copier, "a function where data is expected");
    }
}

json_t *values_copy(lua_State *lua, const char **problem) {
    Copier copier = {.lua = lua};
    json_t *copy = copy_value(&copier, 0);
    *problem = copier.problem;
    if (!copier.problem)
        return copy;
    json_decref(copy);
    return NULL;
}
