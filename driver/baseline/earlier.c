#include "driver/baseline/earlier.h"

#include "probe/arguments/data.h"
#include "support/string_list.h"

Matcher *matcher_for_requests(Arena *arena, Summaries earlier, RequestList requests) {
    StringList files = {0};
    for (int i = 0; i < requests.count; i++)
        ARRAY_PUSH(arena, &files, requests.items[i].source.path);
    return matcher_create(arena, earlier, files, requests.count == 1);
}

static void lend_launch(Arena *arena, const Summary *earlier, Launch *launch) {
    bool lacks_local = !launch->local[0] && earlier->local_was_given;
    for (int d = 0; d < 3; d++) {
        launch->assumed_global[d] = (int64_t)earlier->global[d];
        if (lacks_local)
            launch->local[d] = (int64_t)earlier->local[d];
    }
    launch->arguments.capacity = launch->arguments.count; // the list is shared
    for (int i = 0; i < earlier->arguments.count; i++) {
        NamedValue argument = earlier->arguments.items[i];
        if (!data_file_path(argument.value) && !named_value(launch->arguments, argument.name))
            ARRAY_PUSH(arena, &launch->arguments, argument);
    }
}

void lend_launches(Arena *arena, const Matcher *matcher, Request *request) {
    Pairs earlier = matcher_kernels_of(matcher, arena, request->source.path,
                                       defines_of(arena, request->source.build_options));
    int count = request->kernel_launches.count;
    request->kernel_launches.items =
        arena_copy(arena, request->kernel_launches.items, count * sizeof(KernelLaunch));
    request->kernel_launches.capacity = count;
    for (int i = 0; i < earlier.count; i++) {
        const Summary *summary = earlier.items[i].before;
        int own = 0;
        while (own < count &&
               !string_equal(request->kernel_launches.items[own].kernel, summary->kernel))
            own++;
        if (own == count)
            ARRAY_PUSH(arena, &request->kernel_launches,
                       (KernelLaunch){.kernel = summary->kernel, .launch = request->launch});
        lend_launch(arena, summary,
                    own < count ? &request->kernel_launches.items[own].launch
                                : &ARRAY_LAST(&request->kernel_launches).launch);
    }
}
