// Buffers as values. glslang can't keep one in a variable or an array, copy a ConstantBuffer<T> as
// a T, or take a resource from a descriptor heap.
#include "frontend/shader/hlsl/dialect.h"
#include "frontend/shader/spirv/translate.h"

#define BUFFER_TYPES                                                                               \
    "ByteAddressBuffer RWByteAddressBuffer StructuredBuffer RWStructuredBuffer "                   \
    "AppendStructuredBuffer ConsumeStructuredBuffer ConstantBuffer"

// Where a global can be declared for the code at `index`: the end of the declaration before.
static int end_of_earlier_global(const Tokens *tokens, int index) {
    while (index >= 0 && (tokens_at(tokens, index)->depth > 0 || !tokens_is(tokens, index, "; }")))
        index--;
    return index;
}

// `Type name = ResourceDescriptorHeap[i]` gets an array of that type to itself.
static bool declare_heap(Tokens *tokens, int heap) {
    int name = heap - 2, type = tokens_statement_start(tokens, heap);
    while (tokens_is(tokens, type, "static const"))
        type++;
    if (!tokens_is(tokens, heap - 1, "=") || type >= name)
        return false;
    const char *array = arena_printf(tokens->arena, "%s_heap", tokens_text(tokens, name));
    while (tokens_have(tokens, array))
        array = arena_printf(tokens->arena, "%s_", array);
    const char *declaration =
        arena_printf(tokens->arena, "%s %s[];", tokens_spell(tokens, type, name), array);
    tokens_replace(tokens, heap, "%s", array);
    int after = end_of_earlier_global(tokens, type - 1);
    if (after < 0)
        tokens_replace(tokens, 0, "%s %s", declaration, tokens_text(tokens, 0));
    else
        tokens_replace(tokens, after, "%s %s", tokens_text(tokens, after), declaration);
    return true;
}

// The name in `Type<...> name`.
static int declared_name(const Tokens *tokens, int type) {
    if (!tokens_is(tokens, type + 1, "<"))
        return type + 1;
    int name = tokens_find_at_level(tokens, type, ">");
    while (tokens_is(tokens, name, ">"))
        name++;
    return name;
}

// After `ByteAddressBuffer name = buffers[i];`, each use of the name becomes `buffers[i]`.
static bool substitute_alias(Tokens *tokens, int type) {
    int name = declared_name(tokens, type), value = name + 2;
    int end = tokens_is(tokens, value + 1, "[") ? tokens_next(tokens, value + 1) : value + 1;
    if (!tokens_is(tokens, name + 1, "=") || !tokens_is(tokens, end, ";"))
        return false;
    const char *buffer = tokens_spell(tokens, value, end);
    for (int i = end, scope_end = tokens_find_at_level(tokens, end, "}"); i < scope_end; i++)
        if (tokens_is(tokens, i, tokens_text(tokens, name)) && !tokens_is(tokens, i - 1, "."))
            tokens_replace(tokens, i, "%s", buffer);
    tokens_erase(tokens, tokens_statement_start(tokens, type), end);
    return true;
}

static bool is_used_whole(const Tokens *tokens, int name) {
    for (int i = name + 1; (i = tokens_find(tokens, i, tokens_text(tokens, name))) >= 0; i++)
        if (tokens_is(tokens, i - 1, "( , = return") && tokens_is(tokens, i + 1, ") , ;"))
            return true;
    return false;
}

// `ConstantBuffer<T> name` becomes a cbuffer that holds a T.
static bool wrap_constant_buffer(Tokens *tokens, int type) {
    int name = declared_name(tokens, type);
    if (!tokens_is(tokens, type, "ConstantBuffer") || tokens_at(tokens, type)->depth > 0 ||
        !tokens_is(tokens, name + 1, ": ;") || !is_used_whole(tokens, name))
        return false;
    tokens_replace(tokens, tokens_find_at_level(tokens, name, ";"), " { %s %s; };",
                   tokens_spell(tokens, type + 2, name - 1), tokens_text(tokens, name));
    tokens_replace(tokens, name, " %s_buffer", tokens_text(tokens, name));
    tokens_erase(tokens, type, name - 1);
    tokens_replace(tokens, type, "cbuffer");
    return true;
}

// glslang would take the subscript that picks a buffer for one into it.
static bool merge_array(Tokens *tokens, int type, Diagnostics *diagnostics) {
    int name = declared_name(tokens, type);
    if (tokens_is(tokens, type, "ConstantBuffer") || tokens_at(tokens, type)->depth > 0 ||
        !tokens_at(tokens, name)->is_word || !tokens_is(tokens, name + 1, "["))
        return false;
    const char *array = tokens_text(tokens, name);
    diagnose(diagnostics, DIAGNOSTIC_NOTE, tokens_at(tokens, name)->location, MERGED_BUFFERS_NOTE,
             array);
    for (int i = name; (i = tokens_find(tokens, i, array)) >= 0; i++)
        if (tokens_is(tokens, i + 1, "[") && !tokens_is(tokens, i - 1, "."))
            tokens_erase(tokens, i + 1, tokens_next(tokens, i + 1) - 1);
    return true;
}

void hlsl_rewrite_handles(Tokens *tokens, Diagnostics *diagnostics) {
    for (int i = 0;
         (i = tokens_find(tokens, i, "ResourceDescriptorHeap SamplerDescriptorHeap")) >= 0; i++)
        if (declare_heap(tokens, i))
            tokens_rescan(tokens);
    for (int i = 0; (i = tokens_find(tokens, i, BUFFER_TYPES)) >= 0;) {
        int start = tokens_statement_start(tokens, i);
        if (substitute_alias(tokens, i) || wrap_constant_buffer(tokens, i)) {
            tokens_rescan(tokens);
            i = start;
        } else {
            i++;
        }
    }
    for (int i = 0; (i = tokens_find(tokens, i, BUFFER_TYPES)) >= 0; i++)
        if (merge_array(tokens, i, diagnostics))
            tokens_rescan(tokens);
}
