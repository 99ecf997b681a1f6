// The pipeline, from a kernel's IR to its program.
#include "isa/vliw/compiler/compiler.h"

#include "frontend/ir.h"
#include "isa/extract.h"
#include "isa/vliw/compiler/finish.h"
#include "isa/vliw/compiler/graph/print.h"
#include "isa/vliw/compiler/improve/improve.h"
#include "isa/vliw/compiler/prepare/prepare.h"
#include "isa/vliw/compiler/select/select.h"

enum { DEFAULT_GROUP_SIZE = 256, FEWEST_LIVE_VALUES = 8 };

// All the wavefronts of a group must fit on one SIMD. Unless the kernel fixes its group's size, a
// driver compiles it for the largest.
static int gpr_limit_of(const Kernel *kernel, const Target *target, const CompileOptions *options) {
    const int *required = kernel->required_local;
    if (kernel->stage != STAGE_COMPUTE)
        return VLIW_MAX_GPRS;
    int threads = required[0] ? required[0] * required[1] * required[2]
                              : max_int(options->group_size,
                                        min_int(DEFAULT_GROUP_SIZE, target->max_group_size));
    // The estimate refuses a larger group, for the true reason.
    threads = min_int(threads, kernel_largest_group(kernel, target));
    return min_int(VLIW_SHARED_GPRS / (int)divide_up(threads, target->wave_size), VLIW_MAX_GPRS);
}

VliwCompiled vliw_compile(Module *module, const ModuleKernel *kernel, const Target *target,
                          const CompileOptions *options, Diagnostics *diagnostics) {
    VliwCompiled compiled = {0};
    LLVMValueRef function = isa_extract_kernel(kernel->function);
    if (!prepare_function(function, &kernel->kernel, diagnostics))
        return compiled;
    if (options->emit == EMIT_LLVM) {
        char *text = LLVMPrintModuleToString(LLVMGetGlobalParent(function));
        compiled.operations = arena_strdup(module->arena, text);
        LLVMDisposeMessage(text);
    }
    Arena *scratch = arena_create();
    SlicedFunction sliced =
        slice_function(module->arena, scratch, module, &kernel->kernel, function);
    compiled.slice = sliced.slice;
    int gpr_limit = gpr_limit_of(&kernel->kernel, target, options);
    // First with no spilling; then with fewer and fewer values live, since channels never fill
    // evenly.
    for (int live_limit = 0; !compiled.program;
         live_limit = live_limit ? live_limit * 4 / 5 : gpr_limit * 13 / 4) {
        if (live_limit && live_limit < FEWEST_LIVE_VALUES) {
            diagnose(diagnostics, DIAGNOSTIC_UNSUPPORTED, kernel->kernel.location,
                     "the kernel doesn't fit in the %d registers that its group's size allows",
                     gpr_limit);
            break;
        }
        VliwProgram program = {.kernel = &kernel->kernel, .target = *target};
        Arena *arena = arena_create();
        OpGraph *graph = select_graph(arena, module, &sliced, options, &program, diagnostics);
        if (graph) {
            improve_graph(graph, options->as_written, live_limit);
            if (options->emit == EMIT_OPS)
                compiled.operations = graph_print(module->arena, graph);
            if (finish_program(module->arena, graph, gpr_limit, options->record_why, &program))
                compiled.program = arena_copy(module->arena, &program, sizeof program);
        }
        arena_destroy(arena);
        if (!graph)
            break;
    }
    arena_destroy(scratch);
    return compiled;
}
