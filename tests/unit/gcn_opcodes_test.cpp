// Every instruction in LLVM's table has a cost, and the matrix instructions give the published
// rates.
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

#include <set>

// The headers are C, where an initialiser may leave fields out.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
extern "C" {
#include "tests/unit/test.h"

#include "isa/gcn/decode/opcodes.h"
#include "isa/gcn/read/assembler.h"
#include "isa/gcn/read/read.h"
}

namespace {

std::set<std::string> llvm_mnemonics() {
    gcn_initialize_assembler();
    std::string error;
    const llvm::Target &target = *llvm::TargetRegistry::lookupTarget("amdgcn", error);
    std::unique_ptr<llvm::MCInstrInfo> opcodes(target.createMCInstrInfo());
    std::unique_ptr<llvm::MCRegisterInfo> registers(target.createMCRegInfo("amdgcn"));
    std::unique_ptr<llvm::MCAsmInfo> syntax(target.createMCAsmInfo(*registers, "amdgcn", {}));
    std::unique_ptr<llvm::MCInstPrinter> printer(
        target.createMCInstPrinter(llvm::Triple("amdgcn"), 0, *syntax, *opcodes, *registers));
    std::set<std::string> mnemonics;
    for (unsigned i = 0; i < opcodes->getNumOpcodes(); i++) {
        llvm::MCInst instruction;
        instruction.setOpcode(i);
        if (!opcodes->get(i).isPseudo())
            mnemonics.insert(llvm::StringRef(printer->getMnemonic(&instruction).first)
                                 .split(' ')
                                 .first.trim()
                                 .str());
    }
    return mnemonics;
}

void every_opcode_has_a_cost(void **) {
    std::set<std::string> mnemonics = llvm_mnemonics();
    assert_true(mnemonics.size() > 2000);
    std::string unpriced;
    for (const std::string &mnemonic : mnemonics) {
        GcnOpcode opcode;
        bool is_vector = mnemonic.rfind("v_", 0) == 0 && mnemonic != "v_illegal";
        if (!gcn_find_opcode(mnemonic.c_str(), &opcode) || is_vector != (opcode.unit == UNIT_ALU))
            unpriced += mnemonic + " ";
    }
    assert_string_equal(unpriced.c_str(), "");
    for (int card = 0; card < gpu_count(); card++)
        for (int cost = 0; cost < COST_COUNT; cost++)
            assert_true(
                gpu_instruction_cost(gpu_at(card), static_cast<CostClass>(cost)).busy_clocks >= 1);
}

// AMD's peak rates, in operations a clock for a compute unit.
void peak_rates_are_the_published_ones(void **state) {
    static const struct {
        const char *card, *instruction;
        int rate;
    } cases[] = {
        {"mi100", "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]", 1024},
        {"mi100", "v_mfma_f32_16x16x8bf16 a[0:3], v0, v1, a[0:3]", 512},
        {"mi250x", "v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]", 256},
        {"mi250x", "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]", 256},
        {"mi250x", "v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[0:3]", 1024},
        {"mi250x", "v_mfma_f64_16x16x4f64 a[0:7], v[0:1], v[2:3], a[0:7]", 256},
        {"mi250x", "v_mfma_f64_4x4x4f64 a[0:1], v[0:1], v[2:3], a[0:1]", 128},
        {"mi250x", "v_pk_fma_f32 v[0:1], v[2:3], v[4:5], v[6:7]", 256},
        {"mi300x", "v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, a[0:15]", 256},
        {"mi300x", "v_mfma_f32_16x16x8_xf32 a[0:3], v[0:1], v[2:3], a[0:3]", 1024},
        {"mi300x", "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[0:15]", 2048},
        {"mi300x", "v_mfma_f32_16x16x32_fp8_fp8 a[0:3], v[0:1], v[2:3], a[0:3]", 4096},
        {"mi300x", "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[2:5], v6", 4096},
        {"vega64", "v_pk_fma_f16 v0, v1, v2, v3", 256},
        {"rx6800xt", "v_dot2_f32_f16 v0, v1, v2, v3", 256},
        {"rx7900xtx", "v_dual_fmac_f32 v0, v1, v2 :: v_dual_fmac_f32 v3, v4, v5", 256},
        {"rx7900xtx", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]", 512},
        {"rx9070xt", "v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]", 1024},
        {"rx9070xt", "v_wmma_f32_16x16x16_fp8_fp8 v[0:7], v[8:9], v[12:13], v[0:7]", 2048},
    };
    auto *arena = static_cast<Arena *>(*state);
    for (const auto &each : cases) {
        const Gpu *gpu = gpu_find(each.card);
        SourceFile file = {"one.s", each.instruction, strlen(each.instruction)};
        Diagnostics diagnostics = {arena, nullptr, 0, 0};
        ProgramList programs = gcn_read_listing(arena, &file, &gpu->target, &diagnostics);
        assert_int_equal(programs.count, 1);
        const Instruction &instruction = programs.items[0]->instructions.items[0];
        InstructionCost cost = gpu_instruction_cost(gpu, instruction.cost);
        int simds = gpu->target.arch == ARCH_RDNA ? 2 : 4;
        assert_float_equal(instruction.flops * gpu->target.wave_size * simds /
                               std::max(cost.busy_clocks, cost.side_clocks),
                           each.rate, 0);
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_opcode_has_a_cost),
        cmocka_unit_test(peak_rates_are_the_published_ones),
    };
    return cmocka_run_group_tests(tests, create_test_arena, destroy_test_arena);
}
