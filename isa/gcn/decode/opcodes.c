// The table of opcodes. A mnemonic is a family, a stem, and suffixes for its types and encoding:
// v_ + add + _f32_e32. The first row that fits counts.
#include "isa/gcn/decode/opcodes.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *families, *stems; // lists, split at spaces
    const char *types;            // a list, one of which the mnemonic must hold; NULL for any
    GcnOpcode opcode;
} OpcodeRow;

#define VECTOR(class, ...) {.unit = UNIT_ALU, .cost = COST_##class, __VA_ARGS__}
#define SCALAR(class) {.unit = UNIT_SALU, .cost = COST_##class}
#define OTHER(where, flags) {.unit = UNIT_##where, .traits = (flags)}
#define CONTROL(flags, next) {.unit = UNIT_CONTROL, .traits = (flags), .flow = FLOW_##next}
#define MEMORY "buffer_ tbuffer_ global_ flat_ scratch_"

static const OpcodeRow rows[] = {
    {"v_", "dual", NULL, VECTOR(DUAL)},
    {"v_", "interp", NULL, VECTOR(SIMPLE, .traits = TRAIT_INTERPOLATES)},

    {"v_", "rcp rsq sqrt trig_preop", "f64", VECTOR(DOUBLE_TRANSCENDENTAL)},
    {"v_", "mul fma fmac div_fmas", "f64", VECTOR(DOUBLE_MULTIPLY)},
    {"v_",
     "add min max minimum maximum ceil floor trunc rndne fract frexp ldexp cvt cmp cmpx cmps cmpsx "
     "div_scale div_fixup",
     "f64", VECTOR(DOUBLE_ADD)},

    {"v_", "rcp rsq sqrt exp log sin cos s_rcp s_rsq s_sqrt s_exp s_log", NULL,
     VECTOR(TRANSCENDENTAL)},
    {"v_", "div_scale div_fmas div_fixup", NULL, VECTOR(DIVIDE_STEP)},
    {"v_", "mul_lo_u32 mul_lo_i32 qsad mqsad mad_u64 mad_i64 mad_co", NULL,
     VECTOR(INTEGER_MULTIPLY)},
    {"v_", "mul_hi", "24", VECTOR(SIMPLE)},
    {"v_", "mul_hi", NULL, VECTOR(INTEGER_MULTIPLY)},
    {"v_", "lshl lshr ashr lshlrev lshrrev ashrrev cmp cmpx", "b64 i64 u64", VECTOR(INTEGER_64)},
    {"v_", "fma_mix fma_mixlo fma_mixhi", NULL, VECTOR(SIMPLE)},
    {"v_", "fma fmac fmaak fmamk", "f32", VECTOR(FMA)},
    {"v_", "cvt_f32_i32 cvt_f32_u32 cvt_i32_f32 cvt_u32_f32", NULL, VECTOR(CONVERT)},
    {"v_", "add sub subrev mul min max", "f32", VECTOR(SIMPLE_FLOAT)},
    {"v_", "mac fmac pk_fmac dot2c dot4c dot8c dot2acc writelane movreld movrelsd swap", NULL,
     VECTOR(SIMPLE)},
    {"v_",
     "add addc sub subb subrev subbrev mul mullit mad madak madmk fma fmaak fmamk min max med "
     "minmax maxmin minimum maximum minimummaximum maximumminimum and or xor xnor not xad "
     "lshl lshr ashr lshlrev lshrrev ashrrev bfe bfi bfm bfrev bcnt mbcnt ffbh ffbl clz ctz cls "
     "alignbit alignbyte perm lerp sad msad sat pack pk dot cmp cmpx cmps cmpsx cndmask mov "
     "movrels readlane readfirstlane permlane permlanex accvgpr cvt ceil floor trunc rndne "
     "fract frexp ldexp cubeid cubesc cubetc cubema nop",
     NULL, VECTOR(SIMPLE)},

    {"s_", "waitcnt wait", NULL, OTHER(CONTROL, TRAIT_WAITS)},
    {"s_", "barrier_signal", NULL, OTHER(CONTROL, 0)},
    {"s_", "barrier", NULL, OTHER(CONTROL, TRAIT_BARRIER)},
    {"s_", "cbranch", NULL, CONTROL(TRAIT_BRANCHES, BRANCHES)},
    {"s_", "branch setpc", NULL, CONTROL(TRAIT_BRANCHES, JUMPS)},
    {"s_", "endpgm", NULL, CONTROL(0, ENDS)},
    {"s_", "nop delay_alu clause inst_prefetch set_inst_prefetch_distance code_end", NULL,
     OTHER(CONTROL, TRAIT_PADDING)},
    {"s_", "trap sleep sendmsg sethalt setprio round_mode denorm_mode icache_inv dcache", NULL,
     OTHER(CONTROL, 0)},
    {"s_", "load buffer_load memtime memrealtime", NULL, OTHER(SCALAR_MEMORY, 0)},
    {"s_", "and or xor andn orn nand nor xnor", "saveexec wrexec", SCALAR(SAVE_MASK)},
    {"s_",
     "add addc addk sub subb mul mulk min max minimum maximum abs absdiff and or xor not andn orn "
     "nand nor xnor "
     "lshl lshr ashr bfe bfm brev bcnt ff flbit clz ctz cls sext bitset bitcmp bitreplicate pack "
     "cmp cmpk "
     "cselect mov movk cmov cmovk movrels movreld wqm quadmask getpc getreg setreg set_gpr_idx "
     "fmac fmaak fmamk cvt ceil floor trunc rndne",
     NULL, SCALAR(SCALAR)},

    {"ds_ lds_", "param_load direct_load", NULL, OTHER(LDS, TRAIT_INTERPOLATES)},
    {"ds_", "read load swizzle permute bpermute", NULL, OTHER(LDS, 0)},
    {"ds_", "write store", NULL, OTHER(LDS, TRAIT_WRITES)},
    {"ds_", "add sub rsub inc dec min max and or xor mskor wrxchg storexchg cmpst cmpstore pk_add",
     NULL, OTHER(LDS, TRAIT_ATOMIC)},

    {MEMORY, "load", NULL, OTHER(FETCH, 0)},
    {MEMORY, "store", NULL, OTHER(WRITE, 0)},
    {MEMORY, "atomic", NULL, OTHER(WRITE, TRAIT_ATOMIC)},
    {MEMORY, "wbinvl wbl invl inv gl wb wbinv", NULL, OTHER(CONTROL, 0)},
    {"image_", "sample gather gather4h", NULL, OTHER(FETCH, TRAIT_IMAGE | TRAIT_SAMPLES)},
    {"image_", "load msaa_load get", NULL, OTHER(FETCH, TRAIT_IMAGE)},
    {"image_", "store", NULL, OTHER(WRITE, TRAIT_IMAGE)},
    {"image_", "atomic", NULL, OTHER(WRITE, TRAIT_IMAGE | TRAIT_ATOMIC)},
    {"e", "xp xport", NULL, OTHER(EXPORT, 0)},
};

typedef enum { WORD_PREFIX, WORD_STEM, WORD_ANYWHERE } WordMatch;

// The length of the first word of the list that fits the text, or 0.
static size_t match_word(const char *list, const char *text, WordMatch how) {
    while (*list) {
        size_t length = strcspn(list, " ");
        if (how == WORD_ANYWHERE
                ? memmem(text, strlen(text), list, length) != NULL
                : *text == *list && strncmp(text, list, length) == 0 &&
                      (how == WORD_PREFIX || !isalpha((unsigned char)text[length])))
            return length;
        list += length + (list[length] == ' ');
    }
    return 0;
}

static int element_bytes(const char *mnemonic) {
    static const struct {
        const char *suffixes;
        int bytes;
    } widths[] = {
        {"dwordx16 b512", 64},
        {"dwordx8 b256", 32},
        {"dwordx4 b128 _xyzw", 16},
        {"dwordx3 b96 _xyz", 12},
        {"dwordx2 _x2 _b64 _u64 _i64 _f64 _xy", 8},
        {"short _b16 _u16 _i16", 2},
        {"byte _b8 _u8 _i8", 1},
    };
    for (int i = 0; i < COUNT_OF(widths); i++)
        if (match_word(widths[i].suffixes, mnemonic, WORD_ANYWHERE))
            return widths[i].bytes;
    return 4;
}

bool gcn_find_opcode(const char *mnemonic, GcnOpcode *opcode) {
    for (const OpcodeRow *row = rows; row < rows + COUNT_OF(rows); row++) {
        size_t family = match_word(row->families, mnemonic, WORD_PREFIX);
        if (!family || !match_word(row->stems, mnemonic + family, WORD_STEM) ||
            (row->types && !match_word(row->types, mnemonic, WORD_ANYWHERE)))
            continue;
        *opcode = row->opcode;
        if (opcode->unit >= UNIT_SCALAR_MEMORY && opcode->unit <= UNIT_LDS)
            opcode->bytes = element_bytes(mnemonic) *
                            (match_word("read2 write2 2addr", mnemonic, WORD_ANYWHERE) ? 2 : 1);
        if (starts_with(mnemonic, "flat_"))
            opcode->traits |= TRAIT_FLAT;
        if (starts_with(mnemonic, "scratch_"))
            opcode->traits |= TRAIT_SCRATCH;
        return true;
    }
    return false;
}
