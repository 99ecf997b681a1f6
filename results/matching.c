#include "results/matching.h"

#include "support/paths.h"
#include "support/string_list.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Sorted by key, so that a look-up is a binary search.
typedef struct {
    const char *key;
    int index;
} Keyed;

typedef ARRAY(Keyed) Index;

struct Matcher {
    Summaries earlier;
    bool *taken;
    bool by_kernel_alone;
    bool is_whole;                       // this run has every file that there is
    StringList paths;                    // of `earlier`, made comparable
    Index results, by_kernel, by_source; // of `earlier`
    Index files;                         // this run's, with indices into `counterparts`
    StringList counterparts;             // the earlier run's file for each, or NULL
};

static int compare_keyed(const void *left, const void *right) {
    const Keyed *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : a->index - b->index;
}

static void sort_index(Index index) {
    if (index.count)
        qsort(index.items, (size_t)index.count, sizeof(Keyed), compare_keyed);
}

// The entries that have the key.
static Index look_up(Index index, const char *key) {
    int first = 0, end = index.count;
    while (first < end) {
        int middle = first + (end - first) / 2;
        if (strcmp(index.items[middle].key, key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < index.count && strcmp(index.items[end].key, key) == 0)
        end++;
    return (Index){end > first ? &index.items[first] : NULL, end - first, 0};
}

// A path as a report would hold it, with either kind of slash.
static const char *comparable_path(Arena *arena, const char *path) {
    json_t *text = json_from_text(path);
    char *copy = arena_strdup(arena, json_string_value(text));
    json_decref(text);
    for (char *slash = copy; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return path_join(arena, ".", copy);
}

static const char *defines_key(Arena *arena, const Summary *summary) {
    Text key = {.arena = arena};
    for (int i = 0; i < summary->defines.count; i++)
        text_printf(&key, "%s=%s\n", summary->defines.items[i].name,
                    summary->defines.items[i].value);
    return text_string(&key);
}

static const char *source_key(const Matcher *matcher, Arena *arena, const char *file,
                              const Summary *summary) {
    return arena_printf(arena, "%s\n%s", file,
                        matcher->by_kernel_alone ? "" : defines_key(arena, summary));
}

static const char *result_key(const Matcher *matcher, Arena *arena, const char *file,
                              const Summary *summary) {
    return arena_printf(arena, "%s\n%s\n%s", summary->kernel, summary->gpu,
                        source_key(matcher, arena, file, summary));
}

static bool has_one_source(Arena *arena, Summaries summaries) {
    for (int i = 1; i < summaries.count; i++)
        if (!string_equal(summaries.items[i].file, summaries.items[0].file) ||
            !string_equal(defines_key(arena, &summaries.items[i]),
                          defines_key(arena, &summaries.items[0])))
            return false;
    return true;
}

typedef struct {
    StringList paths; // each once
    Index by_path, by_name;
} FileSet;

static FileSet file_set(Arena *arena, StringList files) {
    StringList all = {0};
    for (int i = 0; i < files.count; i++)
        if (i == 0 || !string_equal(files.items[i], files.items[i - 1]))
            ARRAY_PUSH(arena, &all, comparable_path(arena, files.items[i]));
    strings_sort(all);
    FileSet set = {0};
    for (int i = 0; i < all.count; i++) {
        if (i > 0 && string_equal(all.items[i], all.items[i - 1]))
            continue;
        ARRAY_PUSH(arena, &set.by_path, (Keyed){all.items[i], set.paths.count});
        ARRAY_PUSH(arena, &set.by_name, (Keyed){path_name(all.items[i]), set.paths.count});
        ARRAY_PUSH(arena, &set.paths, all.items[i]);
    }
    sort_index(set.by_name);
    return set;
}

// How many of their last parts are equal; more than any other path has if they are the same.
static int likeness(const char *a, const char *b) {
    size_t i = strlen(a), j = strlen(b);
    int parts = 0;
    while (i && j && a[i - 1] == b[j - 1]) {
        parts += a[--i] == '/';
        j--;
    }
    if (!i && !j)
        return parts + 2;
    return parts + ((!i && b[j - 1] == '/') || (!j && a[i - 1] == '/'));
}

// The one file of the set that is most like `path`, or NULL.
static const char *most_alike(const FileSet *set, const char *path) {
    if (look_up(set->by_path, path).count)
        return path;
    Index namesakes = look_up(set->by_name, path_name(path));
    const char *best = NULL;
    int most = 0;
    for (int i = 0; i < namesakes.count; i++) {
        const char *candidate = set->paths.items[namesakes.items[i].index];
        int score = likeness(path, candidate);
        if (score >= most)
            best = score > most ? candidate : NULL;
        most = score > most ? score : most;
    }
    return best;
}

static const char *counterpart(const FileSet *earlier, const FileSet *now, const char *path) {
    if (earlier->paths.count == 1 && now->paths.count == 1)
        return earlier->paths.items[0];
    const char *candidate = most_alike(earlier, path);
    return candidate && string_equal(most_alike(now, candidate), path) ? candidate : NULL;
}

static StringList files_of(Arena *arena, Summaries summaries) {
    StringList files = {0};
    for (int i = 0; i < summaries.count; i++)
        ARRAY_PUSH(arena, &files, summaries.items[i].file);
    return files;
}

Matcher *matcher_create(Arena *arena, Summaries earlier, StringList files, bool one_source) {
    FileSet earlier_files = file_set(arena, files_of(arena, earlier)), now = file_set(arena, files);
    Matcher *matcher = ARENA_NEW(arena, Matcher);
    *matcher = (Matcher){.earlier = earlier,
                         .taken = ARENA_ARRAY(arena, bool, earlier.count),
                         .by_kernel_alone = one_source && has_one_source(arena, earlier),
                         .files = now.by_path};
    for (int i = 0; i < now.paths.count; i++)
        ARRAY_PUSH(arena, &matcher->counterparts,
                   counterpart(&earlier_files, &now, now.paths.items[i]));
    for (int i = 0; i < earlier.count; i++) {
        const char *file = comparable_path(arena, earlier.items[i].file);
        ARRAY_PUSH(arena, &matcher->results,
                   (Keyed){result_key(matcher, arena, file, &earlier.items[i]), i});
        ARRAY_PUSH(arena, &matcher->by_kernel, (Keyed){earlier.items[i].kernel, i});
        ARRAY_PUSH(arena, &matcher->by_source,
                   (Keyed){source_key(matcher, arena, file, &earlier.items[i]), i});
        ARRAY_PUSH(arena, &matcher->paths, file);
    }
    sort_index(matcher->results);
    sort_index(matcher->by_kernel);
    sort_index(matcher->by_source);
    return matcher;
}

static const char *earlier_file(const Matcher *matcher, Arena *scratch, const char *file) {
    Index found = look_up(matcher->files, comparable_path(scratch, file));
    return found.items ? matcher->counterparts.items[found.items[0].index] : NULL;
}

bool matcher_knows_file(const Matcher *matcher, const char *file) {
    Arena *scratch = arena_create();
    bool known = earlier_file(matcher, scratch, file);
    arena_destroy(scratch);
    return known;
}

const Summary *matcher_take(Matcher *matcher, const Summary *now) {
    Arena *scratch = arena_create();
    const char *file = earlier_file(matcher, scratch, now->file);
    Index found =
        file ? look_up(matcher->results, result_key(matcher, scratch, file, now)) : (Index){0};
    arena_destroy(scratch);
    for (int i = 0; i < found.count; i++) {
        int index = found.items[i].index;
        if (!matcher->taken[index]) {
            matcher->taken[index] = true;
            return &matcher->earlier.items[index];
        }
    }
    return NULL;
}

Pairs matcher_kernels_of(const Matcher *matcher, Arena *arena, const char *file,
                         NamedValues defines) {
    sort_by_name(defines);
    file = earlier_file(matcher, arena, file);
    Index found = file ? look_up(matcher->by_source,
                                 source_key(matcher, arena, file, &(Summary){.defines = defines}))
                       : (Index){0};
    StringSet names = {.arena = arena};
    Pairs kernels = {0};
    for (int i = 0; i < found.count; i++) {
        const Summary *earlier = &matcher->earlier.items[found.items[i].index];
        if (string_set_add(&names, earlier->kernel))
            ARRAY_PUSH(arena, &kernels, (Pair){earlier, NULL});
    }
    return kernels;
}

// A run over some of the files says nothing of the others, unless they are no longer there.
static bool accounts_for(const Matcher *matcher, const char *path) {
    return matcher->is_whole || strings_find(matcher->counterparts, path) >= 0 ||
           access(path, F_OK) != 0;
}

// The earlier results of the same kernel: in its own file, or else in one that it can have moved
// from, which has the same name or is the only one with a kernel of that name.
static IntList forerunners(const Matcher *matcher, Arena *arena, const Summary *now) {
    const char *own_file = earlier_file(matcher, arena, now->file);
    const char *name = path_name(comparable_path(arena, now->file));
    Index namesakes = look_up(matcher->by_kernel, now->kernel);
    IntList own = {0}, moved = {0};
    bool is_unique = true;
    for (int i = 0; i < namesakes.count; i++) {
        const char *path = matcher->paths.items[namesakes.items[i].index];
        is_unique &= string_equal(path, matcher->paths.items[namesakes.items[0].index]);
        if (string_equal(path, own_file))
            ARRAY_PUSH(arena, &own, namesakes.items[i].index);
    }
    for (int i = 0; i < namesakes.count && !own.count; i++) {
        int index = namesakes.items[i].index;
        const char *path = matcher->paths.items[index];
        if ((is_unique || string_equal(path_name(path), name)) && accounts_for(matcher, path))
            ARRAY_PUSH(arena, &moved, index);
    }
    return own.count ? own : moved;
}

const Summary *matcher_take_moved(Matcher *matcher, const Summary *now) {
    Arena *scratch = arena_create();
    IntList candidates = forerunners(matcher, scratch, now);
    const char *defines = defines_key(scratch, now);
    int found = 0, chosen = 0;
    for (int i = 0; i < candidates.count; i++) {
        const Summary *earlier = &matcher->earlier.items[candidates.items[i]];
        if (!matcher->taken[candidates.items[i]] && string_equal(earlier->gpu, now->gpu) &&
            string_equal(defines_key(scratch, earlier), defines)) {
            chosen = candidates.items[i];
            found++;
        }
    }
    arena_destroy(scratch);
    if (found != 1)
        return NULL;
    matcher->taken[chosen] = true;
    return &matcher->earlier.items[chosen];
}

const Summary *matcher_stranded(const Matcher *matcher, const Summary *now) {
    Arena *scratch = arena_create();
    IntList candidates = forerunners(matcher, scratch, now);
    const Summary *on_same_gpu = NULL, *on_any = NULL;
    bool was_compared = false;
    for (int i = candidates.count - 1; i >= 0; i--) {
        bool taken = matcher->taken[candidates.items[i]];
        on_any = &matcher->earlier.items[candidates.items[i]];
        was_compared |= taken;
        if (!taken && string_equal(on_any->gpu, now->gpu))
            on_same_gpu = on_any;
    }
    arena_destroy(scratch);
    return on_same_gpu || was_compared ? on_same_gpu : on_any;
}

Pairs match_runs(Arena *arena, Summaries before, Summaries after, Pairs *stranded) {
    Matcher *matcher =
        matcher_create(arena, before, files_of(arena, after), has_one_source(arena, after));
    matcher->is_whole = true;
    Pairs pairs = {0};
    for (int i = 0; i < after.count; i++)
        ARRAY_PUSH(arena, &pairs, (Pair){matcher_take(matcher, &after.items[i]), &after.items[i]});
    for (int i = 0; i < pairs.count; i++)
        if (!pairs.items[i].before)
            pairs.items[i].before = matcher_take_moved(matcher, pairs.items[i].after);
    for (int i = 0; i < pairs.count; i++) {
        Pair pair = pairs.items[i];
        const Summary *replaced = pair.before ? NULL : matcher_stranded(matcher, pair.after);
        if (replaced)
            ARRAY_PUSH(arena, stranded, (Pair){replaced, pair.after});
    }
    for (int i = 0; i < before.count; i++)
        if (!matcher->taken[i])
            ARRAY_PUSH(arena, &pairs, (Pair){&before.items[i], NULL});
    return pairs;
}
