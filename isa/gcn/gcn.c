// The way from a kernel to a Program: copy it, lower it, generate its code, and decode that.
#include "isa/gcn/gcn.h"

#include "isa/extract.h"
#include "isa/gcn/decode/summary.h"
#include "isa/gcn/generate/generator.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>

// Tables keep their values for the optimiser and the probe, but printing them would only take time.
static void hide_tables(LLVMModuleRef module) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != ADDRESS_LOCAL &&
            LLVMGetInitializer(global)) {
            LLVMSetLinkage(global, LLVMAvailableExternallyLinkage);
            LLVMSetVisibility(global, LLVMHiddenVisibility);
        }
    }
}

// What the graphics drivers' compilers do and LLVM doesn't.
static void optimise_shader(Lowering *lowering) {
    gcn_merge_phis(lowering);
    if (gcn_index_registers(lowering))
        generator_optimise(lowering, "function(sroa<preserve-cfg>)");
    if (lowering->target->generation >= GENERATION_GCN5)
        gcn_pack_halves(lowering);
}

static bool lower(Lowering *lowering, const CompileOptions *options) {
    gcn_create_entry(lowering, options->group_size);
    if (!gcn_lower_operations(lowering))
        return false;
    gcn_adjust_instructions(lowering);
    bool is_shader = language_is_shader(lowering->kernel->language);
    if (is_shader)
        optimise_shader(lowering);
    else if (gcn_has_packable_arithmetic(lowering))
        generator_optimise(lowering, "function(slp-vectorizer)"); // as ROCm does
    if (is_shader || lowering->target->generation <= GENERATION_GCN2) {
        generator_optimise(lowering, "function(load-store-vectorizer)");
        gcn_use_buffer_instructions(lowering);
    }
    generator_optimise(lowering, "function(early-cse,instcombine<no-verify-fixpoint>)");
    if (lowering->kernel->language == LANGUAGE_HLSL)
        gcn_address_as_direct3d(lowering);
    gcn_keep_mad24_whole(lowering);
    gcn_avoid_llvm_faults(lowering);
    gcn_drop_unused_inputs(lowering);
    hide_tables(lowering->ir);
    return true;
}

// The lowered IR, or LLVM's machine instructions before scheduling and register allocation.
static const char *emit(const Lowering *lowering, Emit what) {
    LLVMValueRef copy = isa_extract_kernel(lowering->entry);
    LLVMModuleRef module = LLVMGetGlobalParent(copy);
    LLVMStripModuleDebugInfo(module);
    const char *text;
    if (what == EMIT_LLVM) {
        char *printed = LLVMPrintModuleToString(module);
        text = arena_strdup(lowering->scratch, printed);
        LLVMDisposeMessage(printed);
    } else {
        text = generator_selected_operations(lowering, module);
    }
    LLVMDisposeModule(module);
    return text ? arena_strdup(lowering->module->arena, text) : NULL;
}

// LLVM builds these from fused multiply-adds only where those are fast.
static bool asks_rate_of_fma(LLVMValueRef function) {
    static const char *const names[] = {"llvm.exp.", "llvm.exp10.", "llvm.log.", "llvm.log10.",
                                        "llvm.pow."};
    FOR_EACH_FUNCTION (callee, LLVMGetGlobalParent(function)) {
        for (int i = 0; i < COUNT_OF(names); i++)
            if (starts_with(ir_name(callee), names[i]))
                return true;
    }
    return false;
}

static Program *compile(Lowering *lowering, const CompileOptions *options) {
    Arena *arena = lowering->module->arena;
    if (!lower(lowering, options))
        return NULL;
    Program *program = ARENA_NEW(arena, Program);
    *program = (Program){.kernel = lowering->kernel, .target = *lowering->target};
    if (options->emit != EMIT_NOTHING) {
        program->emitted = emit(lowering, options->emit);
        if (!program->emitted)
            return NULL;
    }
    Tracing tracing = tracing_begin(lowering);
    GeneratedCode generated;
    if (!generator_machine_code(lowering, &tracing, &generated) ||
        !gcn_summarize(arena, lowering->scratch, &generated.code, program, lowering->diagnostics))
        return NULL;
    gcn_restore_neutral_ir(lowering);
    tracing_end(&tracing, lowering->source);
    SlicedFunction sliced = slice_function(arena, lowering->scratch, lowering->module,
                                           lowering->kernel, lowering->source);
    program->slice = sliced.slice;
    program->asks_fma_rate = asks_rate_of_fma(lowering->source);
    tracing_tie(&tracing, &generated, &sliced, program);
    return program;
}

static bool can_run(const Kernel *kernel, const Target *target, Diagnostics *diagnostics) {
    if (gcn_is_graphics(kernel) && !target->has_graphics)
        return diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, kernel->location,
                        "%s has no graphics stages", arch_name(target->arch));
    if (target->wave_size != 64 && (target->wave_size != 32 || target->arch != ARCH_RDNA))
        return diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, kernel->location,
                        "%s has no wavefronts of %d threads", arch_name(target->arch),
                        target->wave_size);
    return true;
}

Program *gcn_compile(Module *module, const ModuleKernel *kernel, const Target *chip,
                     const CompileOptions *options, Diagnostics *diagnostics) {
    Target target = *chip;
    target.wave_size = target_wave_size(chip, kernel->kernel.stage == STAGE_PIXEL,
                                        kernel->kernel.required_wave_size);
    if (!can_run(&kernel->kernel, &target, diagnostics))
        return NULL;
    LLVMContextRef context = module->context;
    bool discarded_names = LLVMContextShouldDiscardValueNames(context);
    LLVMContextSetDiscardValueNames(context, false); // --emit llvm shows the arguments' names
    LLVMValueRef source = isa_extract_kernel(kernel->function);
    Arena *scratch = arena_create();
    GcnGenerators *own_generators = gcn_generators_create(scratch);
    Lowering lowering = {
        .scratch = scratch,
        .module = module,
        .kernel = &kernel->kernel,
        .target = &target,
        .diagnostics = diagnostics,
        .machine =
            generator_for(options->generators ? options->generators : own_generators, &target),
        .ir = LLVMGetGlobalParent(source),
        .source = source,
        .builder = LLVMCreateBuilderInContext(context),
        .void_type = LLVMVoidTypeInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .f32 = LLVMFloatTypeInContext(context),
    };
    LLVMSetTarget(lowering.ir, GENERATOR_TRIPLE);
    Program *program = compile(&lowering, options);
    LLVMDisposeBuilder(lowering.builder);
    gcn_generators_dispose(own_generators);
    arena_destroy(scratch);
    LLVMContextSetDiscardValueNames(context, discarded_names);
    return program;
}
