#include "rules/findings.h"

#include "support/string_list.h"

#include <stdlib.h>
#include <string.h>

Findings findings_create(Arena *arena) {
    return (Findings){.arena = arena, .indices = json_object()};
}

// The gravest report gives the words, and the first of those that are as grave.
static void merge(Arena *arena, GatheredFinding *gathered, Finding finding, const Gpu *gpu) {
    GpuList gpus = gathered->finding.gpus;
    if (!gpu_list_has(gpus, gpu)) {
        ARRAY_PUSH(arena, &gpus, gpu);
        gathered->varies |= !string_equal(finding.message, gathered->finding.message);
    }
    if (finding.severity > gathered->finding.severity)
        gathered->finding = finding;
    gathered->finding.gpus = gpus;
}

void findings_add(Findings *findings, Finding finding, const char *cause, const Gpu *gpu) {
    finding.quoted = gpu;
    const char *key =
        arena_printf(findings->arena, "%s\n%s\n%s", finding.rule, finding.kernel, cause);
    const json_t *index = json_object_get(findings->indices, key);
    if (index) {
        merge(findings->arena, &findings->gathered.items[json_integer_value(index)], finding, gpu);
        return;
    }
    json_object_set_new_nocheck(findings->indices, key, json_integer(findings->gathered.count));
    ARRAY_PUSH(findings->arena, &finding.gpus, gpu);
    ARRAY_PUSH(findings->arena, &findings->gathered, (GatheredFinding){finding, false});
}

typedef struct {
    int file, line, column, index;
} Rank;

static int compare_ranks(const void *first, const void *second) {
    const Rank *a = first, *b = second;
    return a->file != b->file       ? a->file - b->file
           : a->line != b->line     ? a->line - b->line
           : a->column != b->column ? a->column - b->column
                                    : a->index - b->index;
}

static int file_rank(SourceFiles sources, const char *file) {
    int rank = 0;
    while (rank < sources.count && !string_equal(sources.items[rank].path, file))
        rank++;
    return rank;
}

void findings_finish(Findings *findings, Analysis *analysis) {
    Arena *arena = findings->arena;
    int count = findings->gathered.count;
    Rank *ranks = ARENA_ARRAY(arena, Rank, count);
    for (int i = 0; i < count; i++) {
        Location at = findings->gathered.items[i].finding.location;
        ranks[i] = (Rank){file_rank(analysis->sources, at.file), at.line, at.column, i};
    }
    qsort(ranks, (size_t)count, sizeof *ranks, compare_ranks);
    for (int i = 0; i < count; i++) {
        const GatheredFinding *gathered = &findings->gathered.items[ranks[i].index];
        Finding finding = gathered->finding;
        finding.quoted = gathered->varies ? finding.quoted : NULL;
        ARRAY_PUSH(arena, &analysis->findings, finding);
    }
    json_decref(findings->indices);
}
