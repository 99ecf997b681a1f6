// Any bytes as a SPIR-V module. Whatever the translator accepts must be valid LLVM.
#include "frontend/finish.h"
#include "frontend/shader/spirv/translate.h"

#include <llvm-c/Analysis.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    SourceRequest request = {.path = "fuzz.spv", .language = LANGUAGE_SPIRV};
    SpirvOptions options = {
        .request = &request, .target = &gpu_find("hd7970")->target, .language = LANGUAGE_SPIRV};
    Module module = {.arena = arena};
    module_create(&module, options.target);
    if (spirv_translate(data, size, &options, &module, &(Diagnostics){.arena = arena}))
        LLVMVerifyModule(module.ir, LLVMAbortProcessAction, NULL);
    module_dispose(&module);
    arena_destroy(arena);
    return 0;
}
