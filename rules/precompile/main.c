// Run by the build: `precompile SOURCE OUTPUT` turns one of our own Lua files into bytecode, which
// loads ten times sooner. Unlike luac, it is sure to match the library that will load it.
#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>

static int write_piece(lua_State *lua, const void *piece, size_t bytes, void *stream) {
    (void)lua;
    return fwrite(piece, 1, bytes, stream) != bytes;
}

static int precompile(lua_State *lua, const char *source, const char *output) {
    if (luaL_loadfile(lua, source) != LUA_OK) {
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
        return EXIT_FAILURE;
    }
    FILE *stream = fopen(output, "wb");
    if (!stream) {
        perror(output);
        return EXIT_FAILURE;
    }
    int failed = lua_dump(lua, write_piece, stream, 0);
    return fclose(stream) != 0 || failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    lua_State *lua = argc == 3 ? luaL_newstate() : NULL;
    if (!lua)
        return EXIT_FAILURE;
    int status = precompile(lua, argv[1], argv[2]);
    lua_close(lua);
    return status;
}
