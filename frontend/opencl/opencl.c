#include "frontend/opencl/opencl.h"

#include "frontend/finish.h"
#include "frontend/host/host.h"
#include "frontend/opencl/parse.h"
#include "frontend/opencl/powers.h"
#include "support/text.h"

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

bool opencl_compile(const SourceReader *reader, const Target *target, Module *module) {
    SourceFile main;
    if (!source_read(reader, reader->request->path, &main))
        return false;
    module_create(module, target);
    module->knows_aspects = true;
    bool parsed = reader->request->language == LANGUAGE_HOST
                      ? host_parse(reader, main, target, module)
                      : opencl_parse(reader, main, target, module);
    if (!parsed || !choose_kernels(reader, module))
        return false;
    simplify_powers(module->ir);
    return module_finish(module, reader->request, target, reader->diagnostics);
}
