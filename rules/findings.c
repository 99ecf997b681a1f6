#include "rules/findings.h"

#include "support/string_list.h"

#include <stdlib.h>

typedef struct {
    Finding finding;
    bool varies; // other GPUs than the quoted one have other figures
    int file, order;
} MergedFinding;

// The gravest report gives the words, and the first of those that are as grave.
static void merge(Arena *arena, MergedFinding *merged, Finding finding) {
    GpuList gpus = merged->finding.gpus;
    if (!gpu_list_has(gpus, finding.quoted)) {
        ARRAY_PUSH(arena, &gpus, finding.quoted);
        merged->varies |= !string_equal(finding.message, merged->finding.message);
    }
    if (finding.severity > merged->finding.severity)
        merged->finding = finding;
    merged->finding.gpus = gpus;
}

static int compare_findings(const void *left, const void *right) {
    const MergedFinding *a = left, *b = right;
    Location at_a = a->finding.location, at_b = b->finding.location;
    return a->file != b->file           ? a->file - b->file
           : at_a.line != at_b.line     ? at_a.line - at_b.line
           : at_a.column != at_b.column ? at_a.column - at_b.column
                                        : a->order - b->order;
}

void findings_merge(Arena *arena, Analysis *analysis) {
    ARRAY(MergedFinding) all = {0};
    StringSet causes = {.arena = arena};
    for (int i = 0; i < analysis->results.count; i++) {
        const Result *result = &analysis->results.items[i];
        for (int k = 0; k < result->findings.count; k++) {
            Finding finding = result->findings.items[k];
            finding.quoted = result->gpu;
            int index = string_set_index(&causes, finding.cause);
            if (!all.count || index == all.count)
                ARRAY_PUSH(arena, &all, (MergedFinding){finding, .order = index});
            merge(arena, &all.items[index], finding);
        }
    }
    for (int i = 0; i < all.count; i++) {
        int file = source_index(analysis->sources, all.items[i].finding.location.file);
        all.items[i].file = file < 0 ? analysis->sources.count : file;
    }
    if (all.count)
        qsort(all.items, (size_t)all.count, sizeof *all.items, compare_findings);
    for (int i = 0; i < all.count; i++) {
        if (!all.items[i].varies)
            all.items[i].finding.quoted = NULL;
        ARRAY_PUSH(arena, &analysis->findings, all.items[i].finding);
    }
}
