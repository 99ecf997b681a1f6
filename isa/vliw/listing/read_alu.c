// Reads one slot of a bundle: `MULADD_e R0.x, -|R1.y|, (0x40400000, 3.0f).x, PV4.w  VEC_021`.
#include "isa/vliw/listing/draft.h"
#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/machine/arithmetic.h"
#include "isa/vliw/machine/ports.h"
#include "isa/vliw/machine/usage.h"
#include "support/nearest.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool read_register(LineScanner *scanner, int *number) {
    LineScanner before = *scanner;
    if (scan_numbered(scanner, "R", number))
        return *number < VLIW_MAX_GPRS ||
               scan_error(&before, "there is no R%d: a thread has at most R0 to R%d [registers]",
                          *number, VLIW_MAX_GPRS - 1);
    VliwOperand temporary = {.kind = OPERAND_TEMPORARY};
    if (!scan_numbered(scanner, "T", &temporary.index))
        return scan_expected(scanner, "a register such as R0");
    *number = vliw_register_number(&temporary);
    return temporary.index < VLIW_TEMPORARIES ||
           scan_error(&before, "there is no T%d: the clause temporaries are T0 to T%d [registers]",
                      temporary.index, VLIW_TEMPORARIES - 1);
}

static bool read_channel(LineScanner *scanner, VliwOperand *operand) {
    LineScanner before = *scanner;
    operand->channel = scan_text(scanner, ".") ? scan_letter(scanner, "xyzw") : -1;
    if (operand->channel >= 0 && !isalnum((unsigned char)*scanner->at))
        return true;
    operand->channel = 0;
    return scan_expected(&before, "one channel (.x, .y, .z or .w)");
}

static bool read_index_register(LineScanner *scanner) {
    return scan_text(scanner, "A0.x") || scan_text(scanner, "AR.x") || scan_text(scanner, "AR");
}

// R5.x, or relative to the index register: R5[A0.x].x, R[A0.x+5].x or R[5+AR].x.
static bool read_register_operand(LineScanner *scanner, VliwOperand *operand) {
    int number = 0;
    if (scan_text(scanner, "R[")) {
        if (scan_integer(scanner, &number))
            scan_text(scanner, "+");
        operand->relative = read_index_register(scanner);
        if (scan_text(scanner, "+"))
            scan_integer(scanner, &number);
        if (!operand->relative || number < 0 || number >= VLIW_MAX_GPRS || !scan_text(scanner, "]"))
            return scan_expected(scanner, "a relative register such as R5[A0.x]");
    } else if (!read_register(scanner, &number)) {
        return false;
    } else if (scan_text(scanner, "[")) {
        operand->relative = true;
        if (!read_index_register(scanner) || !scan_text(scanner, "]"))
            return scan_expected(scanner, "the index register, as in R5[A0.x]");
    }
    operand->kind = number < VLIW_MAX_GPRS ? OPERAND_GPR : OPERAND_TEMPORARY;
    operand->index =
        number < VLIW_MAX_GPRS ? number : VLIW_MAX_GPRS + VLIW_TEMPORARIES - 1 - number;
    return read_channel(scanner, operand);
}

// An integer gives its own bits, and a number with a point, an exponent or an f a float's.
static bool read_number(LineScanner *scanner, uint32_t *bits, bool *is_float) {
    scan_peek(scanner);
    const char *start = scanner->at, *digits = start + (*start == '-' || *start == '+');
    bool is_hexadecimal = strncasecmp(digits, "0x", 2) == 0;
    if (!isdigit((unsigned char)digits[*digits == '.']))
        return scan_expected(scanner, "a number");
    char *end;
    long long integer = strtoll(start, &end, is_hexadecimal ? 16 : 10);
    *is_float = !is_hexadecimal && (end == start || (*end && strchr(".eEfF", *end)));
    if (*is_float) {
        float value = strtof(start, &end);
        if (isinf(value))
            return scan_error(scanner, "this number is too large for a float");
        *bits = float_bits(value);
        end += tolower((unsigned char)*end) == 'f';
    } else if (integer < INT32_MIN || integer > UINT32_MAX) {
        return scan_error(scanner, "this number doesn't fit in 32 bits");
    } else {
        *bits = (uint32_t)integer;
    }
    scanner->at = end;
    return true;
}

static void claim_literal_channel(Draft *draft, LineScanner *where, const VliwOperand *literal) {
    VliwOperand *held = &draft->literals[literal->channel];
    if (held->kind == OPERAND_LITERAL && held->bits != literal->bits)
        scan_error(where,
                   "literal .%c is already 0x%08X in this bundle: its slots share one set of at "
                   "most %d literals, each in a channel of its own [literals]",
                   VLIW_SLOT_LETTERS[literal->channel], held->bits, VLIW_MAX_LITERALS);
    *held = *literal;
}

// (0x40400000, 3.0f).x, where the first number alone counts.
static bool read_bracketed_constant(Draft *draft, LineScanner *scanner, VliwOperand *operand) {
    LineScanner before = *scanner;
    bool is_float;
    if (!read_number(scanner, &operand->bits, &is_float))
        return false;
    bool is_spelt_twice = scan_text(scanner, ",");
    if (is_spelt_twice)
        scanner->at += strcspn(scanner->at, ")");
    if (!scan_require(scanner, ")"))
        return false;
    bool has_channel = *scanner->at == '.';
    bool is_inline = !is_spelt_twice && !has_channel && vliw_is_inline(operand->bits);
    operand->kind = is_inline ? OPERAND_INLINE : OPERAND_LITERAL;
    if (!has_channel)
        return true;
    if (!read_channel(scanner, operand))
        return false;
    claim_literal_channel(draft, &before, operand);
    return true;
}

static bool does_float_arithmetic(const VliwAluOp *op) {
    bool moves = op->opcode == VLIW_MOV || (op->opcode >= VLIW_CNDE && op->opcode <= VLIW_CNDGE);
    return vliw_op_is(op, OP_FLOAT_IN) && !vliw_op_is(op, OP_DOUBLE) && !moves;
}

static bool read_bare_constant(LineScanner *scanner, const VliwAluOp *op, VliwOperand *operand) {
    enum { SMALL_INTEGER = 1 << 23 };
    Location location = scan_location(scanner);
    bool is_hexadecimal = strncasecmp(scanner->at, "0x", 2) == 0, is_float;
    if (!read_number(scanner, &operand->bits, &is_float))
        return false;
    uint32_t magnitude = operand->bits & ~VLIW_SIGN_BIT;
    bool is_plain_inline =
        magnitude == 0 || magnitude == float_bits(0.5F) || magnitude == float_bits(1);
    if (is_float && is_plain_inline && magnitude != operand->bits && vliw_op_is(op, OP_FLOAT_IN)) {
        operand->negate = !operand->negate && !operand->absolute;
        operand->bits = magnitude;
    }
    int32_t integer = (int32_t)operand->bits;
    bool is_inline = is_float ? vliw_is_inline(operand->bits) : integer >= -1 && integer <= 1;
    operand->kind = is_inline ? OPERAND_INLINE : OPERAND_LITERAL;
    if (!is_float && !is_hexadecimal && does_float_arithmetic(op) && integer != 0 &&
        integer > -SMALL_INTEGER && integer < SMALL_INTEGER)
        diagnose(scanner->diagnostics, DIAGNOSTIC_WARNING, location,
                 "%s works on floats, and %d is an integer's bits; write %d.0f for the float",
                 vliw_op_info(op->opcode)->name, integer, integer);
    return true;
}

static bool read_named_constant(LineScanner *scanner, VliwOperand *operand) {
    if (scan_keyword(scanner, "ALU_SRC_1_DBL_M"))
        operand->bits = (uint32_t)(double_bits(1) >> 32);
    else if (scan_keyword(scanner, "ALU_SRC_0_5_DBL_M"))
        operand->bits = (uint32_t)(double_bits(0.5) >> 32);
    else if (!scan_keyword(scanner, "ALU_SRC_1_DBL_L") &&
             !scan_keyword(scanner, "ALU_SRC_0_5_DBL_L"))
        return false;
    operand->kind = OPERAND_INLINE;
    return true;
}

static bool read_forwarded(const Draft *draft, LineScanner *scanner, VliwOperand *operand) {
    LineScanner before = *scanner;
    const char *name = operand->kind == OPERAND_PV ? "PV" : "PS";
    int number;
    if (!scan_numbered(scanner, name, &number))
        scan_text(scanner, name);
    else if (draft->previous_number != UNWRITTEN && number != draft->previous_number)
        scan_error(&before,
                   "%s%d is not there to be read: %s holds only the results of the bundle just "
                   "before, which is %d. A value that must last longer goes in a register or a "
                   "clause temporary [forwarding]",
                   name, number, name, draft->previous_number);
    return operand->kind == OPERAND_PS || read_channel(scanner, operand);
}

static bool read_kcache(LineScanner *scanner, VliwOperand *operand) {
    operand->kind = OPERAND_KCACHE;
    if (operand->lock >= VLIW_KCACHE_LOCKS)
        return scan_error(scanner, "there is no KC%d: a clause has KC0 to KC%d [constant-windows]",
                          operand->lock, VLIW_KCACHE_LOCKS - 1);
    if (!scan_text(scanner, "[") || !scan_integer(scanner, &operand->index) || operand->index < 0)
        return scan_expected(scanner, "a constant's index, as in KC0[1].x");
    return scan_require(scanner, "]") && read_channel(scanner, operand);
}

static bool read_queue(LineScanner *scanner, VliwOperand *operand) {
    int position;
    operand->kind = OPERAND_QUEUE;
    operand->index = scan_letter(scanner, "ab");
    if (operand->index < 0)
        return scan_expected(scanner, "queue A or B");
    if (scan_text(scanner, "[") && (!scan_integer(scanner, &position) || !scan_text(scanner, "]")))
        return scan_expected(scanner, "QA or QA.pop");
    operand->pop = scan_keyword(scanner, ".pop");
    return true;
}

static bool is_next(LineScanner scanner, const char *text) {
    return scan_text(&scanner, text);
}

static bool is_number_next(LineScanner scanner) {
    if (!scan_text(&scanner, "-"))
        scan_text(&scanner, "+");
    return isdigit((unsigned char)scanner.at[*scanner.at == '.']);
}

static bool read_value(Draft *draft, LineScanner *scanner, const VliwAluOp *op,
                       VliwOperand *operand) {
    if (is_number_next(*scanner))
        return read_bare_constant(scanner, op, operand);
    if (scan_text(scanner, "("))
        return read_bracketed_constant(draft, scanner, operand);
    if (is_next(*scanner, "R") || is_next(*scanner, "T"))
        return read_register_operand(scanner, operand);
    if (is_next(*scanner, "PV") || is_next(*scanner, "PS")) {
        operand->kind = is_next(*scanner, "PV") ? OPERAND_PV : OPERAND_PS;
        return read_forwarded(draft, scanner, operand);
    }
    if (scan_numbered(scanner, "KC", &operand->lock))
        return read_kcache(scanner, operand);
    if (scan_numbered(scanner, "Param", &operand->index)) {
        operand->kind = OPERAND_PARAM;
        return read_channel(scanner, operand);
    }
    if (scan_text(scanner, "Q"))
        return read_queue(scanner, operand);
    return read_named_constant(scanner, operand) ||
           scan_expected(scanner, "a source such as R0.x, PV.y, KC0[1].x or 2.5f");
}

static bool read_source(Draft *draft, LineScanner *scanner, const VliwAluOp *op,
                        VliwOperand *operand) {
    operand->negate = !is_number_next(*scanner) && scan_text(scanner, "-");
    operand->absolute = scan_text(scanner, "|");
    return read_value(draft, scanner, op, operand) &&
           (!operand->absolute || scan_require(scanner, "|"));
}

static bool read_masked_destination(LineScanner *scanner) {
    if (!scan_text(scanner, "_"))
        return false;
    scanner->at += strspn(scanner->at, "_");
    return true;
}

// Sets `*found` to false where the destination is left out, as Multi2Sim does for LDS operations.
static bool read_destination(LineScanner *scanner, VliwAluOp *op, bool *found) {
    op->destination.channel = op->slot == VLIW_SLOT_T ? 0 : op->slot;
    *found = true;
    if (read_masked_destination(scanner) ||
        (op->opcode == VLIW_MOVA_INT && read_index_register(scanner)))
        return true;
    if (vliw_op_is(op, OP_LDS)) {
        *found = vliw_op_is(op, OP_RETURNS) && !is_next(*scanner, "QA.pop") &&
                 (scan_keyword(scanner, "QAB") || scan_keyword(scanner, "QA"));
        return true;
    }
    if (vliw_source_count(op) == 0 && !is_next(*scanner, "R") && !is_next(*scanner, "T"))
        return true;
    if (!is_next(*scanner, "R") && !is_next(*scanner, "T"))
        return scan_expected(scanner, "a destination: a register such as R0.x or T0.x, or ____");
    return read_register_operand(scanner, &op->destination);
}

static bool read_operands(Draft *draft, LineScanner *scanner, VliwAluOp *op) {
    bool has_destination;
    if (!read_destination(scanner, op, &has_destination))
        return false;
    int wanted = vliw_source_count(op), count = 0;
    // Multi2Sim prints three sources for every LDS operation.
    int allowed = has_destination ? wanted : 3;
    for (; (count == 0 && !has_destination) || scan_text(scanner, ","); count++) {
        VliwOperand source = {0};
        if (count == allowed)
            break;
        if (!read_source(draft, scanner, op, &source))
            return false;
        if (count < wanted)
            op->sources[count] = source;
    }
    bool has_more = count == allowed && scanner->at[-1] == ',' && scan_peek(scanner);
    if (count < wanted || has_more)
        return scan_error(scanner, "%s takes %s%d source%s, with commas between them",
                          vliw_op_info(op->opcode)->name,
                          vliw_op_is(op, OP_LDS) ? "" : "a destination and ", wanted,
                          wanted == 1 ? "" : "s");
    return true;
}

// Multi2Sim gives t's swizzles the vector names of the same code, so those are taken in any slot.
static bool read_swizzle(LineScanner *scanner, VliwAluOp *op) {
    for (int code = 0; code < VLIW_VECTOR_SWIZZLES; code++) {
        const char *own_name = vliw_bank_swizzle_name(op->slot, code);
        if (scan_keyword(scanner, vliw_bank_swizzle_name(0, code)) ||
            (own_name && scan_keyword(scanner, own_name))) {
            op->bank_swizzle = code;
            return true;
        }
    }
    return false;
}

static bool read_op_words(LineScanner *scanner, VliwAluOp *op) {
    while (scan_peek(scanner)) {
        if (scan_text(scanner, "CLAMP"))
            op->clamp = true;
        else if (scan_keyword(scanner, "UPDATE_EXEC_MASK"))
            op->update_exec_mask = true;
        else if (scan_keyword(scanner, "UPDATE_PRED"))
            op->update_predicate = true;
        else if (scan_text(scanner, "(p)"))
            op->predicate = PREDICATE_TRUE;
        else if (scan_text(scanner, "(!p)"))
            op->predicate = PREDICATE_FALSE;
        else if (read_swizzle(scanner, op) ||
                 scan_setting(scanner, "OFFSET", &op->lds_offset_dwords))
            continue;
        else if (is_next(*scanner, "VEC_") || is_next(*scanner, "SCL_"))
            return scan_expected(
                scanner,
                op->slot == VLIW_SLOT_T
                    ? "one of t's swizzles (SCL_210, SCL_122, SCL_212, SCL_221)"
                    : "a vector slot's swizzle (VEC_ and the digits 0, 1, 2 in any order)");
        else
            return scan_expected(scanner, "a swizzle, CLAMP or the line's end");
    }
    return true;
}

static bool unknown_opcode(Arena *arena, LineScanner *where, const char *word) {
    if (!*word)
        return scan_expected(where, "an operation such as ADD");
    StringList names = {0};
    for (int opcode = 0; opcode < VLIW_OPCODE_COUNT; opcode++)
        ARRAY_PUSH(arena, &names, vliw_op_info(opcode)->name);
    return scan_error(where, "unknown operation '%s'%s", word, nearest_hint(arena, word, names));
}

bool read_alu_op(Draft *draft, LineScanner *scanner, VliwAluOp *op) {
    LineScanner before = *scanner;
    ListingWord word = scan_word(scanner);
    int opcode = vliw_opcode_find(word.text);
    if (opcode < 0)
        return unknown_opcode(draft->arena, &before, word.text);
    op->opcode = opcode;
    op->bank_swizzle = UNWRITTEN;
    for (int scale = SCALE_TIMES_2; scale < vliw_scale_words.count; scale++)
        if (scan_text(scanner, vliw_scale_words.names[scale]))
            op->scale = scale;
    scan_text(scanner, ":");
    if (vliw_op_is(op, OP_CHAINED))
        draft_set_opaque(draft, op->location, vliw_op_info(opcode)->name);
    return read_operands(draft, scanner, op) && read_op_words(scanner, op);
}
