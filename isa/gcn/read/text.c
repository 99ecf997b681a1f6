// Only instructions, labels, symbols and macros go on to LLVM's assembler. The other directives
// differ with each release of LLVM, and all that they say of a kernel are its figures.
#include "isa/gcn/read/text.h"

#include "isa/gcn/read/metadata.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    ListedKernels *kernels;
    int line;
    const char *chip;        // that was last named
    StringList functions;    // that directives have announced
    ListedKernels awaited;   // that were described before their code
    ListedKernel *described; // while in a kernel's descriptor: that kernel
    const char *block_end;   // while in a block of metadata: the directive that ends it
    StringList metadata;     // that block's lines
    bool outside_code;       // in a section of data
    Text assembly;           // the current kernel's
    Text preamble;           // the symbols and macros before the first kernel, which all may use
    IntList preamble_lines;
} TextSplitter;

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.$", text[length])))
        length++;
    return length;
}

static const char *after_spaces(const char *text) {
    return text + strspn(text, " \t");
}

// What follows `word` and any spaces, if the text starts with it; else NULL.
static const char *after_word(const char *text, const char *word) {
    return word_length(text) == strlen(word) && starts_with(text, word)
               ? after_spaces(text + strlen(word))
               : NULL;
}

static bool starts_with_any(const char *text, const char *const *prefixes, int count) {
    for (int i = 0; i < count; i++)
        if (starts_with(text, prefixes[i]))
            return true;
    return false;
}
#define STARTS_WITH_ANY(text, ...)                                                                 \
    starts_with_any(text, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static bool is_instruction(const char *text) {
    char next = *after_spaces(text + word_length(text));
    return STARTS_WITH_ANY(text, "s_", "v_", "ds_", "buffer_", "global_", "flat_", "image_") &&
           next != ':' && next != '(' && next != '=';
}

bool gcn_is_assembly(const char *text) {
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\n");
        if (is_instruction(line) || starts_with(line, ".amdgcn_target"))
            return true;
    }
    return false;
}

const char *gcn_chip_named_in(Arena *arena, const char *text) {
    for (const char *name = text; (name = strstr(name, "gfx")); name++) {
        size_t length = strlen("gfx") + strspn(name + strlen("gfx"), "0123456789-");
        if (starts_with(name + length, "generic"))
            return arena_strndup(arena, name, length + strlen("generic"));
        length = strlen("gfx") + strspn(name + strlen("gfx"), "0123456789ac");
        if (length >= strlen("gfx600"))
            return arena_strndup(arena, name, length);
    }
    return NULL;
}

// AMD's disassembler names only the generation.
static const char *chip_of_asic(const char *asic) {
    static const char *const chips[][2] = {
        {"SI", "gfx600"},     {"CI", "gfx702"},       {"VI", "gfx803"},
        {"GFX9", "gfx906"},   {"GFX10_3", "gfx1030"}, {"GFX10.3", "gfx1030"},
        {"GFX10", "gfx1010"}, {"GFX11_5", "gfx1150"}, {"GFX11", "gfx1100"},
        {"GFX12", "gfx1201"},
    };
    for (int i = 0; i < COUNT_OF(chips); i++)
        if (starts_with(asic, chips[i][0]))
            return chips[i][1];
    return NULL;
}

static void end_kernel(TextSplitter *splitter) {
    // LLVM's parser never returns from a string or a comment that is still open at the end.
    text_append(&splitter->assembly, "; */\n; \"\n");
    if (splitter->kernels->count)
        ARRAY_LAST(splitter->kernels).assembly = text_string(&splitter->assembly);
}

// `symbol` may be NULL.
static ListedKernel *start_kernel(TextSplitter *splitter, const char *symbol, size_t length) {
    Arena *arena = splitter->arena;
    end_kernel(splitter);
    const ListedKernel *awaited = symbol ? listed_find(splitter->awaited, symbol, length) : NULL;
    ListedKernel kernel = awaited ? *awaited : (ListedKernel){0};
    kernel.symbol = symbol ? arena_strndup(arena, symbol, length) : NULL;
    kernel.chip = splitter->chip;
    kernel.line = splitter->line;
    splitter->assembly = (Text){.arena = arena};
    text_append(&splitter->assembly, text_string(&splitter->preamble));
    for (int i = 0; i < splitter->preamble_lines.count; i++)
        ARRAY_PUSH(arena, &kernel.assembly_lines, splitter->preamble_lines.items[i]);
    ARRAY_PUSH(arena, splitter->kernels, kernel);
    return &ARRAY_LAST(splitter->kernels);
}

static ListedKernel *current_kernel(TextSplitter *splitter) {
    return splitter->kernels->count ? &ARRAY_LAST(splitter->kernels)
                                    : start_kernel(splitter, NULL, 0);
}

static void keep(TextSplitter *splitter, const char *text, size_t length) {
    bool is_preamble = !splitter->kernels->count;
    text_printf(is_preamble ? &splitter->preamble : &splitter->assembly, "%.*s\n", (int)length,
                text);
    IntList *lines =
        is_preamble ? &splitter->preamble_lines : &ARRAY_LAST(splitter->kernels).assembly_lines;
    ARRAY_PUSH(splitter->arena, lines, splitter->line);
}

// "KEY 4", "KEY: 4", "KEY = 4" or "KEY(4)". Several numbers are a group's dimensions.
static void read_figure(TextSplitter *splitter, const char *text) {
    size_t length = word_length(text);
    const char *value = text + length + strspn(text + length, " \t:=(");
    for (char *end; isdigit((unsigned char)*value); value = after_spaces(end)) {
        long figure = strtol(value, &end, 0);
        if (*after_spaces(end) && strchr("+-*/<", *after_spaces(end)))
            return;
        if (starts_with(end, " dwords") && figure < INT32_MAX)
            figure *= 4;
        listed_state(splitter->described ? splitter->described : current_kernel(splitter), text,
                     length, figure);
    }
}

// Those of our own listings end with "; 4 VGPRs, 9 SGPRs, 0 bytes of scratch, 0 bytes of LDS".
static void read_own_figures(TextSplitter *splitter, const char *comment) {
    static const ResourceKind order[] = {RESOURCE_VGPRS, RESOURCE_SGPRS, RESOURCE_SCRATCH_BYTES,
                                         RESOURCE_LDS_BYTES};
    for (int i = 0; i < COUNT_OF(order) && comment; i++, comment = strchr(comment, ',')) {
        char *end;
        long figure = strtol(comment + (i > 0), &end, 10);
        current_kernel(splitter)->resources[order[i]] =
            (StatedAmount){figure >= 0 && figure < INT32_MAX / 2, (int)figure};
        comment = end;
    }
}

static void name_chip(TextSplitter *splitter, const char *chip) {
    splitter->chip = chip;
    for (int i = splitter->kernels->count - 1; i >= 0 && !splitter->kernels->items[i].chip; i--)
        splitter->kernels->items[i].chip = chip;
}

static void read_comment(TextSplitter *splitter, const char *comment) {
    const char *name = after_word(comment, ".kernel");
    if (name)
        start_kernel(splitter, name, strlen(name))->is_declared = true;
    else if (after_word(comment, ".target"))
        current_kernel(splitter)->chip = gcn_chip_named_in(splitter->arena, comment);
    else if (isdigit((unsigned char)*comment) && strstr(comment, " VGPRs, "))
        read_own_figures(splitter, comment);
    else if (splitter->kernels->count)
        read_figure(splitter, comment);
}

static ListedKernel *declare_kernel(TextSplitter *splitter, const char *symbol, size_t length) {
    ListedKernel *kernel = listed_find(*splitter->kernels, symbol, length);
    if (!kernel && !listed_find(splitter->awaited, symbol, length))
        ARRAY_PUSH(splitter->arena, &splitter->awaited,
                   (ListedKernel){.symbol = arena_strndup(splitter->arena, symbol, length)});
    kernel = kernel ? kernel : listed_find(splitter->awaited, symbol, length);
    kernel->is_declared = true;
    return kernel;
}

static void begin_block(TextSplitter *splitter, const char *end, ListedKernel *described) {
    splitter->block_end = end;
    splitter->described = described;
    splitter->metadata = (StringList){0};
}

static void read_block_line(TextSplitter *splitter, const char *line) {
    if (splitter->described)
        read_figure(splitter, after_spaces(line));
    else
        ARRAY_PUSH(splitter->arena, &splitter->metadata, line);
    if (!starts_with(after_spaces(line), splitter->block_end))
        return;
    MetadataEntries entries = metadata_split(splitter->arena, splitter->metadata);
    for (int i = 0; i < entries.count; i++) {
        const MetadataEntry *entry = &entries.items[i];
        if (entry->symbol)
            metadata_state(entry, declare_kernel(splitter, entry->symbol, strlen(entry->symbol)));
    }
    begin_block(splitter, NULL, NULL);
}

// Newer compilers set symbols such as `saxpy.num_vgpr`, with functions that LLVM 19 lacks.
static bool is_for_assembler(const char *text) {
    const char *symbol = after_word(text, ".set");
    if (symbol)
        return !*symbol || !memchr(symbol + 1, '.', strcspn(symbol + 1, ","));
    return STARTS_WITH_ANY(text, ".equ", ".macro", ".endm", ".exitm", ".purgem", ".altmacro",
                           ".rept", ".irp", ".endr", ".if", ".else", ".endif", ".err", ".byte",
                           ".short", ".long", ".quad", ".word", ".int", ".4byte") ||
           *after_spaces(text + word_length(text)) == '=';
}

static void read_directive(TextSplitter *splitter, const char *text) {
    const char *rest = after_spaces(text + word_length(text));
    if (STARTS_WITH_ANY(text, ".amdgcn_target", ".amd_amdgpu_isa"))
        name_chip(splitter, gcn_chip_named_in(splitter->arena, rest));
    else if (after_word(text, ".amdhsa_kernel"))
        begin_block(splitter, ".end_amdhsa_kernel",
                    declare_kernel(splitter, rest, word_length(rest)));
    else if (after_word(text, ".amd_kernel_code_t"))
        begin_block(splitter, ".end_amd_kernel_code_t", current_kernel(splitter));
    else if (STARTS_WITH_ANY(text, ".amdgpu_metadata", ".amdgpu_pal_metadata",
                             ".amd_amdgpu_hsa_metadata"))
        begin_block(splitter, ".end_amd", NULL);
    else if (STARTS_WITH_ANY(text, ".text", ".section", ".rodata", ".data", ".bss"))
        splitter->outside_code = !strstr(text, ".text");
    else if (STARTS_WITH_ANY(text, ".globl", ".global") ||
             (after_word(text, ".type") && strstr(rest, "function")))
        ARRAY_PUSH(splitter->arena, &splitter->functions,
                   arena_strndup(splitter->arena, rest, word_length(rest)));
    else if (!splitter->outside_code && is_for_assembler(text))
        keep(splitter, text, strlen(text));
}

static bool is_local_label(const char *name) {
    const char *letters = name + strspn(name, "_.");
    return isdigit((unsigned char)*letters) || STARTS_WITH_ANY(name, ".", "label_", "BB") ||
           (*letters == 'L' && isdigit((unsigned char)letters[1]));
}

// Without directives, only the first label starts a function, and those of a driver's stages.
static bool starts_function(const TextSplitter *splitter, const char *name, size_t length) {
    for (int i = splitter->functions.count - 1; i >= 0 && *name != '.'; i--)
        if (after_word(name, splitter->functions.items[i]))
            return true;
    return !splitter->functions.count && !is_local_label(name) &&
           !memmem(name, length, "_symend", strlen("_symend")) &&
           (!splitter->kernels->count || starts_with(name, "_amdgpu_"));
}

// "s_endpgm // 0000000000E4: BFB00000"
static void read_encoding(TextSplitter *splitter, const char *text, const char *comment) {
    enum { MAX_WORDS = 8, DIGITS = 8 };
    char *end;
    uint64_t address = strtoull(comment, &end, 16);
    uint32_t words[MAX_WORDS];
    size_t count = 0;
    for (const char *at = *end == ':' ? end + 1 : "";
         count < MAX_WORDS && strspn(after_spaces(at), "0123456789abcdefABCDEF") == DIGITS;
         at = end)
        words[count++] = (uint32_t)strtoul(at, &end, 16);
    if (count)
        ARRAY_PUSH(splitter->arena, &current_kernel(splitter)->spans,
                   (EncodedSpan){arena_copy(splitter->arena, words, 4 * count), 4 * count, address,
                                 splitter->line, text});
}

// Newer compilers name the halves of registers, "v1.h", which LLVM 19 can't parse. The instruction
// costs the same on whole ones.
static const char *on_whole_registers(Arena *arena, const char *text) {
    if (!strstr(text, ".l") && !strstr(text, ".h"))
        return text;
    Text whole = {.arena = arena};
    bool has_halves = false;
    for (const char *at = text; *at && !(has_halves && starts_with(at, " op_sel:")); at++) {
        text_append_char(&whole, *at);
        if (isdigit((unsigned char)*at) && (after_word(at + 1, ".l") || after_word(at + 1, ".h"))) {
            has_halves = true;
            at += strlen(".l");
        }
    }
    const char *operands = text_string(&whole) + word_length(text_string(&whole));
    return starts_with(text, "v_mov_b16") ? arena_printf(arena, "v_mov_b32%s", operands)
                                          : text_string(&whole);
}

// The assembler would take all the lines up to the next quote for a symbol's name.
static bool has_open_quote(const char *text) {
    bool is_open = false;
    for (; *text && *text != ';' && !starts_with(text, "//") && !starts_with(text, "/*"); text++)
        is_open ^= *text == '"';
    return is_open;
}

static void read_instruction(TextSplitter *splitter, const char *text) {
    const char *encoding = strstr(text, "// "), *comment = strchr(text, ';');
    if (splitter->kernels->count)
        ARRAY_LAST(splitter->kernels).statement_count++;
    if (encoding)
        read_encoding(splitter, text, encoding + strlen("// "));
    if (comment && (strstr(comment, "Folded ") || strstr(comment, "; spill")))
        ARRAY_PUSH(splitter->arena, &current_kernel(splitter)->spill_lines, splitter->line);
    text = has_open_quote(text) ? ".error \"a quotation is not closed\""
                                : on_whole_registers(splitter->arena, text);
    keep(splitter, text, strlen(text));
}

// The lines with which disassemblers frame the code. False for any other.
static bool read_heading(TextSplitter *splitter, const char *text) {
    const char *rest = text + strspn(text, "0123456789abcdef");
    if (rest > text && starts_with(rest, " <")) { // llvm-objdump's "0000000000000100 <saxpy>:"
        rest += strlen(" <");
        if (is_local_label(rest))
            keep(splitter, arena_printf(splitter->arena, "%.*s:", (int)word_length(rest), rest),
                 word_length(rest) + 1);
        else
            start_kernel(splitter, rest, strcspn(rest, ">"));
    } else if (starts_with(text, "shader ")) {
        rest = after_word(text, "shader");
        start_kernel(splitter, rest, word_length(rest))->is_declared = true;
    } else if (starts_with(text, "asic(")) {
        current_kernel(splitter)->chip = chip_of_asic(text + strlen("asic("));
    } else if ((text[word_length(text)] == '(' && !current_kernel(splitter)->statement_count) ||
               STARTS_WITH_ANY(text, "NumVgprs", "NumSgprs", "ScratchSize", "LDSByteSize")) {
        read_figure(splitter, text);
    } else if (after_word(text, "end") && !strchr(text, ':')) {
        splitter->outside_code = true;
    } else {
        return strstr(text, "file format elf") || STARTS_WITH_ANY(text, "Disassembly ", "...", "#");
    }
    return true;
}

static void read_line(TextSplitter *splitter, const char *text) {
    size_t length = word_length(text);
    int kernel_count = splitter->kernels->count;
    if (*text == ';' || starts_with(text, "//")) {
        read_comment(splitter, text + strspn(text, ";/ \t"));
    } else if (!*text || read_heading(splitter, text)) {
        splitter->outside_code &= splitter->kernels->count == kernel_count;
    } else if (length && text[length] == ':' && !splitter->outside_code) {
        if (starts_function(splitter, text, length))
            start_kernel(splitter, text, length);
        keep(splitter, text, strlen(text));
    } else if (*text == '.') {
        read_directive(splitter, text);
    } else if (!splitter->outside_code) {
        if (is_instruction(text) && !strstr(text_string(&splitter->preamble), ".macro"))
            current_kernel(splitter);
        read_instruction(splitter, text);
    }
}

bool gcn_split_text(Arena *arena, const char *path, const char *text, ListedKernels *kernels,
                    Diagnostics *diagnostics) {
    TextSplitter splitter = {.arena = arena,
                             .kernels = kernels,
                             .assembly = {.arena = arena},
                             .preamble = {.arena = arena}};
    char *rest = arena_strdup(arena, text);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        splitter.line++;
        if (STARTS_WITH_ANY(after_spaces(line), ".include", ".incbin"))
            return diagnose(
                diagnostics, DIAGNOSTIC_ERROR, (Location){path, splitter.line, 0},
                "a listing can't include other files; assemble it, and give the code object");
        if (STARTS_WITH_ANY(after_spaces(line), "#include", "#define", "#if"))
            return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){path, splitter.line, 0},
                            "the C preprocessor is not run on a listing; give its output");
        if (splitter.block_end)
            read_block_line(&splitter, line);
        else
            read_line(&splitter, after_spaces(line));
    }
    current_kernel(&splitter);
    end_kernel(&splitter);
    return !splitter.block_end ||
           diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){path, splitter.line, 0},
                    "the file is cut short: it ends within a kernel's description");
}
