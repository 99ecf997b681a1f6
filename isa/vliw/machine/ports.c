#include "isa/vliw/machine/ports.h"

#include "isa/vliw/machine/usage.h"

#include <string.h>

// The digits of a swizzle's name are the cycles of its first, second and third source.
static const char *const vector_swizzles[VLIW_VECTOR_SWIZZLES] = {"VEC_012", "VEC_021", "VEC_120",
                                                                  "VEC_102", "VEC_201", "VEC_210"};
static const char *const scalar_swizzles[VLIW_SCALAR_SWIZZLES] = {"SCL_210", "SCL_122", "SCL_212",
                                                                  "SCL_221"};

typedef struct {
    const VliwOperand *holders[VLIW_READ_CYCLES][4];
} Ports;

const char *vliw_bank_swizzle_name(int slot, int code) {
    if (code < 0 || code >= (slot == VLIW_SLOT_T ? VLIW_SCALAR_SWIZZLES : VLIW_VECTOR_SWIZZLES))
        return NULL;
    return slot == VLIW_SLOT_T ? scalar_swizzles[code] : vector_swizzles[code];
}

int vliw_constant_sources(const VliwAluOp *op) {
    int count = 0;
    for (int i = 0; i < vliw_source_count(op); i++) {
        VliwOperandKind kind = op->sources[i].kind;
        count += kind == OPERAND_KCACHE || kind == OPERAND_LITERAL || kind == OPERAND_INLINE;
    }
    return count;
}

static bool same_register(const VliwOperand *a, const VliwOperand *b) {
    return a->kind == b->kind && a->index == b->index && a->channel == b->channel &&
           a->relative == b->relative;
}

static bool reserve_ports(Ports *ports, const VliwAluOp *op, int code, VliwPortClash *clash) {
    const char *cycles = vliw_bank_swizzle_name(op->slot, code) + strlen("VEC_");
    bool in_t = op->slot == VLIW_SLOT_T;
    int first_free_cycle = in_t ? vliw_constant_sources(op) : 0;
    for (int i = 0; i < vliw_source_count(op); i++) {
        const VliwOperand *source = &op->sources[i];
        bool forwarded = source->kind == OPERAND_PV || source->kind == OPERAND_PS;
        if (!forwarded && !vliw_is_register(source))
            continue;
        *clash = (VliwPortClash){.op = op, .source = source, .cycle = cycles[i] - '0'};
        if (clash->cycle < first_free_cycle)
            return false;
        if (forwarded || (!in_t && i == 1 && same_register(source, &op->sources[0])))
            continue;
        const VliwOperand **holder = &ports->holders[clash->cycle][source->channel];
        clash->holder = *holder;
        if (*holder && !same_register(*holder, source))
            return false;
        *holder = source;
    }
    return true;
}

bool vliw_ports_fit(const VliwBundle *bundle, VliwPortClash *clash) {
    Ports ports = {0};
    for (int i = 0; i < bundle->op_count; i++)
        if (!reserve_ports(&ports, &bundle->ops[i], bundle->ops[i].bank_swizzle, clash))
            return false;
    return true;
}

static bool search_swizzles(const VliwBundle *bundle, int index, const Ports *ports, int *codes) {
    if (index == bundle->op_count)
        return true;
    const VliwAluOp *op = &bundle->ops[index];
    bool interpolates = op->opcode >= VLIW_INTERP_XY && op->opcode <= VLIW_INTERP_Z;
    for (int code = interpolates ? VLIW_INTERPOLATION_SWIZZLE : 0;
         vliw_bank_swizzle_name(op->slot, code); code++) {
        Ports tried = *ports;
        VliwPortClash clash;
        codes[index] = code;
        if (reserve_ports(&tried, op, code, &clash) &&
            search_swizzles(bundle, index + 1, &tried, codes))
            return true;
    }
    return false;
}

bool vliw_find_bank_swizzles(const VliwBundle *bundle, int codes[VLIW_MAX_SLOTS]) {
    return bundle->op_count <= VLIW_MAX_SLOTS && search_swizzles(bundle, 0, &(Ports){0}, codes);
}
