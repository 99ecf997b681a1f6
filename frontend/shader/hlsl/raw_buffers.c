// The methods of ByteAddressBuffer that glslang lacks or gets wrong. It has no Load<float4>, works
// out the value of a Store4 once for each component, side effects and all, and gives the size in
// words.
#include "frontend/shader/hlsl/dialect.h"
#include "frontend/shader/spirv/translate.h"
#include "support/string_list.h"

#include <string.h>

static StringList raw_buffer_names(const Tokens *tokens) {
    StringList names = {0};
    for (int i = 0; (i = tokens_find(tokens, i, "ByteAddressBuffer RWByteAddressBuffer")) >= 0; i++)
        strings_add_once(tokens->arena, &names, tokens_text(tokens, i + 1));
    return names;
}

// `buffer.Load<float3>(address)` becomes `asfloat(buffer.Load3(address))`, and
// `buffer.Store<float3>(address, value)` becomes `buffer.Store3(address, asuint(float3(value)))`.
static void untemplate(Tokens *tokens, int buffer, int method) {
    if (!tokens_is(tokens, method + 2,
                   "float float2 float3 float4 int int2 int3 int4 uint uint2 uint3 uint4"))
        return;
    const char *type = tokens_text(tokens, method + 2);
    int scalar_length = (int)strcspn(type, "234"), open = method + 4;
    int close = tokens_next(tokens, open) - 1;
    if (tokens_is(tokens, method, "Load")) {
        tokens_replace(tokens, buffer, "as%.*s(%s", scalar_length, type,
                       tokens_text(tokens, buffer));
        tokens_replace(tokens, close, "))");
    } else {
        tokens_replace(tokens, tokens_find_at_level(tokens, open + 1, ", )"), ", asuint((%s)(",
                       type);
        tokens_replace(tokens, close, ")))");
    }
    tokens_replace(tokens, method, "%s%s", tokens_text(tokens, method), type + scalar_length);
    tokens_erase(tokens, method + 1, method + 3);
}

// A function's parameter takes the value once, and converts it.
static void store_through_function(Tokens *tokens, int buffer, int method) {
    tokens_replace(tokens, buffer, RENAMED_PREFIX "%s(%s", tokens_text(tokens, method),
                   tokens_text(tokens, buffer));
    tokens_replace(tokens, tokens_find_at_level(tokens, method, "("), ",");
    tokens_erase(tokens, method - 1, method);
}

static void size_in_bytes(Tokens *tokens, int buffer, int method) {
    int close = tokens_next(tokens, method + 1) - 1;
    tokens_replace(tokens, buffer, "(%s", tokens_text(tokens, buffer));
    tokens_replace(tokens, close, "), %s *= 4)", tokens_spell(tokens, method + 2, close));
}

void hlsl_rewrite_raw_buffers(Tokens *tokens, Text *preamble) {
    StringList names = raw_buffer_names(tokens);
    bool stores_vectors = false;
    for (int i = 0; names.count && i < tokens->list.count; i++) {
        int method = i + 2;
        if (!tokens_is(tokens, i + 1, ".") || tokens_is(tokens, i - 1, ".") ||
            strings_find(names, tokens_text(tokens, i)) < 0)
            continue;
        if (tokens_is(tokens, method, "Load Store") && tokens_is(tokens, method + 1, "<"))
            untemplate(tokens, i, method);
        if (tokens_is(tokens, method, "GetDimensions"))
            size_in_bytes(tokens, i, method);
        if (tokens_is(tokens, method, "Store2 Store3 Store4")) {
            store_through_function(tokens, i, method);
            stores_vectors = true;
        }
    }
    for (int length = 2; stores_vectors && length <= 4; length++)
        text_printf(preamble,
                    "void " RENAMED_PREFIX "Store%d(RWByteAddressBuffer b, uint at, uint%d v) "
                    "{ b.Store%d(at, v); }\n",
                    length, length, length);
}
