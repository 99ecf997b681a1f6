// Lowers the operations that read other lanes. GCN 1 and 2 move data between lanes only through
// the LDS crossbar (ds_swizzle); later chips do it in the ALU (DPP), within rows of 16.
#include "isa/gcn/lower/build.h"
#include "support/numbers.h"

#include <math.h>

enum { ROW_LANES = 16, SWIZZLE_LANES = 32 };
enum { DPP_ROW_SHIFT_RIGHT = 0x110, DPP_ROW_MIRROR = 0x140, DPP_HALF_ROW_MIRROR = 0x141 };
enum { SWIZZLE_QUADS = 0x8000 };

static bool has_dpp(const Lowering *lowering) {
    return target_since(lowering->target, GENERATION_GCN3);
}

// Lanes that have no source get `otherwise`.
static LLVMValueRef dpp(Lowering *lowering, LLVMValueRef bits, int control,
                        LLVMValueRef otherwise) {
    LLVMValueRef all = int32(lowering, 15);
    return INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.update.dpp",
                     otherwise ? otherwise : LLVMGetPoison(lowering->i32), bits,
                     int32(lowering, control), all, all, boolean(lowering, !otherwise));
}

// Within each 32 lanes, reads lane ((own & keep) | set) ^ flip.
static LLVMValueRef swizzle(Lowering *lowering, LLVMValueRef bits, int keep, int set, int flip) {
    return INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.ds.swizzle", bits,
                     int32(lowering, (keep & 31) | set << 5 | flip << 10));
}

LLVMValueRef gcn_permute_quad(Lowering *lowering, LLVMValueRef bits, int a, int b, int c, int d) {
    int control = a | b << 2 | c << 4 | d << 6;
    if (has_dpp(lowering))
        return dpp(lowering, bits, control, NULL);
    return INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.ds.swizzle", bits,
                     int32(lowering, SWIZZLE_QUADS | control));
}

// The value of the lane whose number differs in the bits of `flip`, which is below 32.
static LLVMValueRef exchange(Lowering *lowering, LLVMValueRef bits, int flip) {
    if (flip < 4)
        return gcn_permute_quad(lowering, bits, flip, 1 ^ flip, 2 ^ flip, 3 ^ flip);
    if (has_dpp(lowering) && (flip == 7 || flip == 15))
        return dpp(lowering, bits, flip == 7 ? DPP_HALF_ROW_MIRROR : DPP_ROW_MIRROR, NULL);
    return swizzle(lowering, bits, 31, 0, flip);
}

// On RDNA: the last lane's value in the other row of the 32.
static LLVMValueRef other_row_end(Lowering *lowering, LLVMValueRef bits) {
    LLVMValueRef last = int32(lowering, -1), no = boolean(lowering, false);
    return INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.permlanex16", bits, bits, last, last, no,
                     no);
}

static LLVMValueRef read_lane(Lowering *lowering, LLVMValueRef bits, LLVMValueRef lane) {
    return INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.readlane", bits, lane);
}

static LLVMValueRef own_lane(Lowering *lowering) {
    LLVMValueRef all = int32(lowering, -1);
    LLVMValueRef lane =
        INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.mbcnt.lo", all, int32(lowering, 0));
    if (lowering->target->wave_size == 64)
        lane = INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.mbcnt.hi", all, lane);
    gcn_note_origin(lowering, lane, (NeutralOrigin){.operation = NEUTRAL_WAVE_LANE});
    return lane;
}

static LLVMValueRef has_bit(Lowering *lowering, LLVMValueRef value, int bit) {
    return LLVMBuildIsNotNull(lowering->builder,
                              LLVMBuildAnd(lowering->builder, value, int32(lowering, bit), ""), "");
}

static LLVMValueRef lower_derivative(Lowering *lowering, int axis, LLVMValueRef value) {
    LLVMValueRef bits = as_int(lowering, value);
    LLVMValueRef from = axis ? gcn_permute_quad(lowering, bits, 0, 1, 0, 1)
                             : gcn_permute_quad(lowering, bits, 0, 0, 2, 2);
    LLVMValueRef to = axis ? gcn_permute_quad(lowering, bits, 2, 3, 2, 3)
                           : gcn_permute_quad(lowering, bits, 1, 1, 3, 3);
    return INTRINSIC(
        lowering, lowering->f32, "llvm.amdgcn.wqm",
        LLVMBuildFSub(lowering->builder, as_float(lowering, to), as_float(lowering, from), ""));
}

// If `lane` is the thread's own number with some bits flipped, those bits; else -1.
static int flipped_bits(const Lowering *lowering, LLVMValueRef lane) {
    if (!LLVMIsAInstruction(lane) || LLVMGetInstructionOpcode(lane) != LLVMXor ||
        !LLVMIsAConstantInt(LLVMGetOperand(lane, 1)) ||
        gcn_origin(lowering, LLVMGetOperand(lane, 0)).operation != NEUTRAL_WAVE_LANE)
        return -1;
    return ir_constant_operand(lane, 1);
}

static LLVMValueRef shuffle_by_selects(Lowering *lowering, LLVMValueRef bits, LLVMValueRef lane) {
    LLVMValueRef result = read_lane(lowering, bits, int32(lowering, 0));
    for (int i = 1; i < lowering->target->wave_size; i++) {
        LLVMValueRef wanted =
            LLVMBuildICmp(lowering->builder, LLVMIntEQ, lane, int32(lowering, i), "");
        result = LLVMBuildSelect(lowering->builder, wanted,
                                 read_lane(lowering, bits, int32(lowering, i)), result, "");
    }
    return result;
}

static LLVMValueRef lower_shuffle(Lowering *lowering, LLVMValueRef bits, LLVMValueRef lane) {
    LLVMBuilderRef builder = lowering->builder;
    const Target *target = lowering->target;
    int flip = flipped_bits(lowering, lane);
    if (LLVMIsAConstantInt(lane))
        return read_lane(lowering, bits, lane);
    if (flip >= 0 && flip < SWIZZLE_LANES)
        return exchange(lowering, bits, flip);
    // RDNA permutes 32 lanes at a time, and can swap the halves of 64 only from RDNA 3 on.
    bool in_halves = target->arch == ARCH_RDNA && target->wave_size == 64;
    if (!has_dpp(lowering) || (in_halves && !target_since(target, GENERATION_RDNA3)))
        return shuffle_by_selects(lowering, bits, lane);
    LLVMValueRef address = LLVMBuildShl(builder, lane, int32(lowering, 2), "");
    LLVMValueRef near =
        INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.ds.bpermute", address, bits);
    if (!in_halves)
        return near;
    LLVMValueRef far =
        INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.ds.bpermute", address,
                  INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.permlane64", bits));
    LLVMValueRef crosses =
        has_bit(lowering, LLVMBuildXor(builder, lane, own_lane(lowering), ""), 32);
    return LLVMBuildSelect(builder, crosses, far, near, "");
}

static const struct {
    LLVMOpcode opcode;
    const char *intrinsic; // where there is no opcode
    bool on_floats;
    double identity;
} reductions[] = {
    [REDUCE_ADD] = {LLVMAdd, NULL, false, 0},
    [REDUCE_MULTIPLY] = {LLVMMul, NULL, false, 1},
    [REDUCE_MIN_SIGNED] = {LLVMCall, "llvm.smin", false, INT32_MAX},
    [REDUCE_MIN_UNSIGNED] = {LLVMCall, "llvm.umin", false, -1},
    [REDUCE_MAX_SIGNED] = {LLVMCall, "llvm.smax", false, INT32_MIN},
    [REDUCE_MAX_UNSIGNED] = {LLVMCall, "llvm.umax", false, 0},
    [REDUCE_AND] = {LLVMAnd, NULL, false, -1},
    [REDUCE_OR] = {LLVMOr, NULL, false, 0},
    [REDUCE_XOR] = {LLVMXor, NULL, false, 0},
    [REDUCE_ADD_FLOAT] = {LLVMFAdd, NULL, true, 0},
    [REDUCE_MULTIPLY_FLOAT] = {LLVMFMul, NULL, true, 1},
    [REDUCE_MIN_FLOAT] = {LLVMCall, "llvm.minnum", true, INFINITY},
    [REDUCE_MAX_FLOAT] = {LLVMCall, "llvm.maxnum", true, -INFINITY},
};

static LLVMValueRef identity_of(const Lowering *lowering, NeutralReduce kind) {
    double identity = reductions[kind].identity;
    return int32(lowering,
                 reductions[kind].on_floats ? float_bits((float)identity) : (int64_t)identity);
}

static LLVMValueRef combine(Lowering *lowering, NeutralReduce kind, LLVMValueRef a,
                            LLVMValueRef b) {
    if (reductions[kind].on_floats) {
        a = as_float(lowering, a);
        b = as_float(lowering, b);
    }
    if (reductions[kind].intrinsic)
        return as_int(lowering,
                      INTRINSIC(lowering, LLVMTypeOf(a), reductions[kind].intrinsic, a, b));
    return as_int(lowering, LLVMBuildBinOp(lowering->builder, reductions[kind].opcode, a, b, ""));
}

// Each step doubles the run of lanes that hold one total.
static LLVMValueRef reduce(Lowering *lowering, NeutralReduce kind, LLVMValueRef bits) {
    for (int run = 1; run < SWIZZLE_LANES; run *= 2) {
        bool across_rows = run == ROW_LANES && lowering->target->arch == ARCH_RDNA;
        LLVMValueRef other =
            across_rows ? other_row_end(lowering, bits) : exchange(lowering, bits, 2 * run - 1);
        bits = combine(lowering, kind, other, bits);
    }
    LLVMValueRef total = read_lane(lowering, bits, int32(lowering, 0));
    if (lowering->target->wave_size == 64)
        total = combine(lowering, kind, total, read_lane(lowering, bits, int32(lowering, 32)));
    return total;
}

// In each 2 × `run` lanes, the upper half gets the value at the end of the lower half.
static LLVMValueRef lower_half_end(Lowering *lowering, LLVMValueRef bits, int run) {
    if (run == SWIZZLE_LANES)
        return read_lane(lowering, bits, int32(lowering, run - 1));
    if (run == ROW_LANES && lowering->target->arch == ARCH_RDNA)
        return other_row_end(lowering, bits);
    return swizzle(lowering, bits, -2 * run, run - 1, 0);
}

// Sklansky's scan, begun within rows by shifts where there is DPP.
static LLVMValueRef scan(Lowering *lowering, NeutralReduce kind, LLVMValueRef bits,
                         bool exclusive) {
    LLVMValueRef identity = identity_of(lowering, kind), before = identity;
    int run = 1;
    if (has_dpp(lowering)) {
        for (; run < ROW_LANES; run *= 2)
            bits = combine(lowering, kind, dpp(lowering, bits, DPP_ROW_SHIFT_RIGHT + run, identity),
                           bits);
        before = dpp(lowering, bits, DPP_ROW_SHIFT_RIGHT + 1, identity);
    }
    for (LLVMValueRef lane = own_lane(lowering); run < lowering->target->wave_size; run *= 2) {
        LLVMValueRef carry = LLVMBuildSelect(lowering->builder, has_bit(lowering, lane, run),
                                             lower_half_end(lowering, bits, run), identity, "");
        bits = combine(lowering, kind, carry, bits);
        before = combine(lowering, kind, carry, before);
    }
    return exclusive ? before : bits;
}

// The steps run in every lane, those that are inactive holding the identity.
static LLVMValueRef lower_reduce(Lowering *lowering, LLVMValueRef call) {
    NeutralReduce kind = ir_constant_operand(call, 0);
    NeutralScan extent = ir_constant_operand(call, 1);
    LLVMValueRef bits = INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.set.inactive",
                                  LLVMGetOperand(call, 2), identity_of(lowering, kind));
    bits = extent == SCAN_ALL ? reduce(lowering, kind, bits)
                              : scan(lowering, kind, bits, extent == SCAN_EXCLUSIVE);
    return INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.strict.wwm", bits);
}

LLVMValueRef gcn_lower_wave(Lowering *lowering, LLVMValueRef call, Neutral operation) {
    LLVMTypeRef mask = LLVMIntTypeInContext(lowering->module->context, lowering->target->wave_size);
    switch (operation) {
    case NEUTRAL_DERIVATIVE:
        return lower_derivative(lowering, ir_constant_operand(call, 0), LLVMGetOperand(call, 1));
    case NEUTRAL_WAVE_LANE:
        return own_lane(lowering);
    case NEUTRAL_WAVE_BALLOT:
        return LLVMBuildZExtOrBitCast(
            lowering->builder,
            INTRINSIC(lowering, mask, "llvm.amdgcn.ballot", LLVMGetOperand(call, 0)), lowering->i64,
            "");
    case NEUTRAL_WAVE_SHUFFLE:
        return lower_shuffle(lowering, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
    default:
        return lower_reduce(lowering, call);
    }
}
