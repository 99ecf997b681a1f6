#include "isa/gcn/generate/generator.h"

#include "isa/gcn/lower/bridge.h"
#include "isa/gcn/read/assembler.h"
#include "support/text.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *chip;
    int wave_size;
    LLVMTargetMachineRef machine;
} Generator;

struct GcnGenerators {
    Arena *arena;
    ARRAY(Generator) list;
};

static void set_options(void) {
    static const char *const options[][2] = {
        // Arguments stay parameters in the IR, and still become scalar loads in the code.
        {"amdgpu-ir-lower-kernel-arguments", "false"},
        // The LDS that a kernel takes is what it declares.
        {"disable-promote-alloca-to-lds", "true"},
        // The scheduler compares each access with this many before it. At LLVM's 1,000 that is most
        // of a long kernel's time, and no real kernel was found whose code differs.
        {"dag-maps-huge-region", "400"},
    };
    for (int i = 0; i < COUNT_OF(options); i++)
        bridge_set_option(options[i][0], options[i][1]);
}

static LLVMTargetMachineRef create_machine(const Target *target) {
    gcn_initialize_assembler();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUAsmPrinter();
    set_options();
    // Drivers allow unaligned access, and don't pay for replay after a page fault (XNACK).
    bool has_xnack =
        target->generation >= GENERATION_GCN5 && target->generation <= GENERATION_RDNA1;
    char features[80];
    (void)snprintf(features, sizeof features, "+wavefrontsize%d%s%s", target->wave_size,
                   has_xnack ? ",-xnack" : "",
                   target->generation >= GENERATION_GCN3 ? ",+unaligned-access-mode" : "");
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), GENERATOR_TRIPLE, target->name,
                                   features, LLVMCodeGenLevelDefault, LLVMRelocDefault,
                                   LLVMCodeModelDefault);
}

GcnGenerators *gcn_generators_create(Arena *arena) {
    return arena_copy(arena, &(GcnGenerators){.arena = arena}, sizeof(GcnGenerators));
}

void gcn_generators_dispose(GcnGenerators *generators) {
    while (generators->list.count)
        LLVMDisposeTargetMachine(generators->list.items[--generators->list.count].machine);
}

static LLVMTargetMachineRef find_machine(const GcnGenerators *generators, const Target *target) {
    for (int i = 0; i < generators->list.count; i++) {
        const Generator *generator = &generators->list.items[i];
        if (strcmp(generator->chip, target->name) == 0 && generator->wave_size == target->wave_size)
            return generator->machine;
    }
    return NULL;
}

LLVMTargetMachineRef generator_for(GcnGenerators *generators, const Target *target) {
    if (!find_machine(generators, target))
        ARRAY_PUSH(generators->arena, &generators->list,
                   (Generator){target->name, target->wave_size, create_machine(target)});
    return find_machine(generators, target);
}

// LLVM builds its tables of the chip's instructions and registers while it compiles the first
// kernel.
void gcn_generators_warm_up(GcnGenerators *generators, const Target *target) {
    if (arch_is_vliw(target->arch) || find_machine(generators, target))
        return;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMSetTarget(module, GENERATOR_TRIPLE);
    LLVMValueRef kernel = LLVMAddFunction(
        module, "empty", LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMSetFunctionCallConv(kernel, LLVMAMDGPUKERNELCallConv);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, kernel, ""));
    LLVMBuildRetVoid(builder);
    gcn_run_passes(generators->arena, generator_for(generators, target), module, "");
    LLVMDisposeBuilder(builder);
    LLVMContextDispose(context);
}

void generator_optimise(const Lowering *lowering, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    if (LLVMRunPasses(lowering->ir, passes, lowering->machine, options))
        abort(); // the names of the passes are ours
    LLVMDisposePassBuilderOptions(options);
}

// LLVM starts with a place in the traced IR, which would mean nothing to the user.
static const char *without_place(const char *message) {
    const char *end =
        starts_with(message, "ir:") || starts_with(message, "<") ? strstr(message, ": ") : NULL;
    return end ? end + strlen(": ") : message;
}

// Returns false.
static bool report_error(const Lowering *lowering, const char *error, Location location) {
    const char *message = without_place(error);
    bool is_assembly = starts_with(error, "<inline asm>") || starts_with(error, "<instantiation>");
    bool is_lacking = strstr(message, "exceeds limit") || strstr(message, "not supported on this");
    return diagnose(lowering->diagnostics, is_lacking ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_ERROR,
                    location.line ? location : lowering->kernel->location, "%s%.*s",
                    is_assembly ? "inline assembly: " : "", (int)strcspn(message, "\n"), message);
}

// Where all of a wavefront's threads update one address, one does it for them all. ROCm adds up
// their operands in a loop, which is LLVM's default, and graphics drivers by a scan. GCN 1 and 2
// have neither ROCm nor DPP, so there the scan's strategy merges only operands that are all the
// same.
static GeneratedCode generate(const Lowering *lowering, LLVMModuleRef module,
                              const char *last_pass) {
    bool is_rocm = !language_is_shader(lowering->kernel->language) &&
                   lowering->target->generation >= GENERATION_GCN3;
    bridge_set_option("amdgpu-atomic-optimizer-strategy", is_rocm ? "Iterative" : "DPP");
    return gcn_run_passes(lowering->scratch, lowering->machine, module, last_pass);
}

bool generator_machine_code(const Lowering *lowering, const Tracing *tracing,
                            GeneratedCode *generated) {
    *generated = generate(lowering, lowering->ir, "");
    if (generated->error)
        return report_error(lowering, generated->error,
                            tracing_line(tracing, generated->error_line)->location);
    for (int i = 0; i < generated->origins.count; i++)
        generated->code.instructions.items[i].location =
            tracing_line(tracing, generated->origins.items[i].line)->location;
    return true;
}

char *generator_selected_operations(const Lowering *lowering, LLVMModuleRef module) {
    GeneratedCode generated = generate(lowering, module, "finalize-isel");
    if (generated.error) {
        report_error(lowering, generated.error, (Location){0});
        return NULL;
    }
    const char *body = strstr(generated.mir, "\n  bb.0");
    const char *end = body ? strstr(body, "\n...") : NULL;
    return end ? arena_strndup(lowering->scratch, body + 1, end - body - 1) : NULL;
}
