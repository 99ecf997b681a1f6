#include "frontend/opencl/opencl.h"

#include "frontend/finish.h"
#include "frontend/host/host.h"
#include "frontend/opencl/parse.h"
#include "frontend/opencl/powers.h"
#include "support/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <string.h>

static bool choose_kernels(const SourceReader *reader, Module *module) {
    const SourceRequest *request = reader->request;
    Text names = {.arena = reader->arena};
    int kept = 0;
    for (int i = 0; i < module->kernels.count; i++) {
        const char *name = module->kernels.items[i].kernel.name;
        text_printf(&names, "%s%s", i ? ", " : "", name);
        if (!request->kernel || strcmp(name, request->kernel) == 0)
            module->kernels.items[kept++] = module->kernels.items[i];
    }
    module->kernels.count = kept;
    module->lacks_kernel = kept == 0;
    if (kept > 0)
        return true;
    Location file = {.file = request->path};
    if (names.length == 0)
        return diagnose(
            reader->diagnostics, DIAGNOSTIC_ERROR, file, "there is no kernel in this file: %s",
            request->language == LANGUAGE_HOST ? "none of its strings holds a __kernel function"
                                               : "no function is declared __kernel");
    return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, file,
                    "there is no kernel named '%s'; this file has: %s", request->kernel,
                    text_string(&names));
}

// The new unit is linked into those before it, which makes its functions anew.
static bool link_unit(const SourceReader *reader, LinkedSource unit, const Target *target,
                      Module *module) {
    SourceRequest request = *reader->request;
    request.path = unit.path;
    request.build_options = unit.build_options;
    SourceReader own = *reader;
    own.request = &request;
    LLVMModuleRef whole = module->ir;
    int first = module->kernels.count;
    module->ir = NULL;
    SourceFile file;
    bool parsed = source_read(&own, unit.path, &file) && opencl_parse(&own, file, target, module);
    LLVMModuleRef part = module->ir;
    module->ir = whole;
    if (!parsed)
        return false;
    StringList names = {0};
    for (int i = first; i < module->kernels.count; i++)
        ARRAY_PUSH(reader->arena, &names,
                   arena_strdup(reader->arena, LLVMGetValueName2(module->kernels.items[i].function,
                                                                 &(size_t){0})));
    if (LLVMLinkModules2(whole, part))
        return diagnose(reader->diagnostics, DIAGNOSTIC_ERROR, (Location){.file = unit.path},
                        "this can't be linked with the rest of the program");
    for (int i = 0; i < names.count; i++)
        module->kernels.items[first + i].function = LLVMGetNamedFunction(whole, names.items[i]);
    return true;
}

bool opencl_compile(const SourceReader *reader, const Target *target, Module *module) {
    SourceFile main;
    if (!source_read(reader, reader->request->path, &main))
        return false;
    module_create(module, target);
    module->knows_aspects = true;
    bool parsed = reader->request->language == LANGUAGE_HOST
                      ? host_parse(reader, main, target, module)
                      : opencl_parse(reader, main, target, module);
    for (int i = 0; i < reader->request->linked.count && parsed; i++)
        parsed = link_unit(reader, reader->request->linked.items[i], target, module);
    if (!parsed || !choose_kernels(reader, module))
        return false;
    simplify_powers(module->ir);
    return module_finish(module, reader->request, target, reader->diagnostics);
}
