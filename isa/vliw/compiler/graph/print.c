#include "isa/vliw/compiler/graph/print.h"

#include "support/text.h"

static void print_word(Text *text, Word word, bool is_float) {
    text_printf(text, "%s%s", word.negate ? "-" : "", word.absolute ? "|" : "");
    int32_t number = (int32_t)word.id;
    switch ((WordKind)word.kind) {
    case WORD_NONE:
        text_append(text, "_");
        break;
    case WORD_VALUE:
        text_printf(text, "%%%u", word.id);
        break;
    case WORD_CONSTANT:
        if (is_float && word.id & 0x7F800000)
            text_printf(text, "%.9gf", float_from_bits(word.id));
        else
            text_printf(text, number > -4096 && number < 4096 ? "%d" : "0x%08X", number);
        break;
    case WORD_UNIFORM:
        text_printf(text, "CB%u[%u].%c", word.id >> 16, (word.id & 0xFFFF) / 4,
                    "xyzw"[word.id % 4]);
        break;
    case WORD_QUEUE:
        text_printf(text, "Q%c.pop", "AB"[word.id]);
        break;
    case WORD_PARAM:
        text_printf(text, "Param%u.%c", word.id / 4, "xyzw"[word.id % 4]);
        break;
    }
    text_append(text, word.absolute ? "|" : "");
}

static const char *op_name(const Operation *op) {
    static const char *const fetch_names[] = {
#define X(name) #name,
        VLIW_FETCH_OPCODES(X)
#undef X
    };
    switch (op->kind) {
    case KIND_ALU:
        return vliw_op_info(op->opcode)->name;
    case KIND_FETCH:
        return fetch_names[op->fetch->opcode];
    case KIND_WRITE:
        return op->write->kind == CF_EXPORT          ? "EXPORT"
               : op->write->kind == CF_ATOMIC        ? "ATOMIC"
               : op->write->kind == CF_WRITE_SCRATCH ? "WRITE_SCRATCH"
                                                     : "STORE";
    case KIND_PHI:
        return "phi";
    case KIND_INPUT:
        return "input";
    case KIND_UNDEFINED:
        break;
    }
    return "undefined";
}

static void print_words(Text *text, const Operation *op) {
    bool by_register = op->kind == KIND_FETCH || op->kind == KIND_WRITE;
    bool is_float = (op_flags(op) & (OP_FLOAT_IN | OP_DOUBLE)) == OP_FLOAT_IN;
    int count = op->word_count;
    while (by_register && count && op->words[count - 1].kind == WORD_NONE)
        count--;
    for (int i = 0; i < count; i++) {
        text_append(text, i == 0 ? " " : by_register && i % 4 == 0 ? "; " : ", ");
        print_word(text, op->words[i], is_float);
    }
}

static void print_op(Text *text, const OpGraph *graph, const Operation *op) {
    static const char *const scales[] = {"", "*2", "*4", "/2"};
    enum { COMMENT_COLUMN = 64 };
    size_t start = text->length;
    const char *separator = "";
    text_append(text, "    ");
    for (int i = 0; i < 4; i++)
        if (op->results[i]) {
            text_printf(text, "%s%%%d", separator, op->results[i]);
            separator = ", ";
        }
    text_printf(text, "%s%s%s", *separator ? " = " : "", op_name(op), scales[op->scale]);
    print_words(text, op);
    if (op->kind == KIND_INPUT) {
        const ValueInfo *value = &graph->values.items[op->results[0]];
        text_printf(text, " R%d.%c", graph->groups.items[value->group].gpr, "xyzw"[value->channel]);
    }
    if (op->kind == KIND_FETCH && op->fetch->offset)
        text_printf(text, " +%d", op->fetch->offset);
    text_append(text, op->clamp ? " CLAMP" : "");
    if (op->location.line)
        text_printf(text, "%*s ; line %d", max_int(COMMENT_COLUMN - (int)(text->length - start), 0),
                    "", op->location.line);
    text_append_char(text, '\n');
}

const char *graph_print(Arena *arena, const OpGraph *graph) {
    Text text = {.arena = arena};
    for (int b = 0; b < graph->blocks.count; b++) {
        const BasicBlock *block = &graph->blocks.items[b];
        text_printf(&text, "block %d:", b);
        for (int i = 0; i < block->predecessors.count; i++)
            text_printf(&text, i ? ", %d" : " ; from %d", block->predecessors.items[i]);
        text_append_char(&text, '\n');
        for (int i = 0; i < block->ops.count; i++)
            print_op(&text, graph, block->ops.items[i]);
        const int *next = block->successors.items;
        if (block->branch) {
            print_op(&text, graph, block->branch);
            text_printf(&text, "    to block %d if so, else to block %d\n", next[0], next[1]);
        } else if (block->successors.count) {
            text_printf(&text, "    to block %d\n", next[0]);
        }
    }
    return text_string(&text);
}
