// Finds cards by the names that people type, and the cards that stand for an architecture.
#include "gpus/gpus.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

static const char *const representative_ids[] = {
    "hd5770", "hd5870", "hd6870", "hd6970", "hd7870", "hd7970", "rx6800xt", "rx7900xtx", "mi250x",
};

// A name in lower case, without punctuation and the words that tell no card from another.
typedef struct {
    char text[64];
} Key;

static size_t filler_length(const char *text) {
    static const char *const fillers[] = {
        "amdgcn-amd-amdhsa", "amd",      "ati",   "radeon", "(tm)", "apu",
        "edition",           "graphics", "series"};
    for (int i = 0; i < COUNT_OF(fillers); i++)
        if (strncasecmp(text, fillers[i], strlen(fillers[i])) == 0)
            return strlen(fillers[i]);
    return 0;
}

// Reads up to the end, or to a character of `stops`.
static Key key_of(const char *name, const char *stops) {
    Key key = {{0}};
    size_t length = 0;
    while (*name && !strchr(stops, *name) && length + 1 < sizeof key.text) {
        size_t filler = filler_length(name);
        if (!filler && (isalnum((unsigned char)*name) || (unsigned char)*name > 127))
            key.text[length++] = (char)tolower((unsigned char)*name);
        name += filler ? filler : 1;
    }
    return key;
}

static bool spells(const char *key, const char *name) {
    return strcmp(key, key_of(name, "").text) == 0 || strcmp(key, key_of(name, "(").text) == 0;
}

static bool spells_bracketed(const char *key, const char *name) {
    const char *bracket = strchr(name, '(');
    return bracket && strcmp(key, key_of(bracket, "").text) == 0;
}

// "5870" for hd5870, "290x" for r9-290x.
static bool spells_model(const char *key, const char *id) {
    static const char *const series[] = {"hd", "rx", "r7-", "r9-"};
    for (int i = 0; i < COUNT_OF(series); i++)
        if (starts_with(id, series[i]))
            return spells(key, id + strlen(series[i]));
    return false;
}

typedef enum { MATCH_NONE, MATCH_ALIAS, MATCH_CHIP, MATCH_CARD } Match;

static Match match(const char *key, const Gpu *gpu) {
    if (spells(key, gpu->id) || spells(key, gpu->name) || spells(key, gpu->short_name) ||
        spells_model(key, gpu->id))
        return MATCH_CARD;
    if (spells(key, gpu->chip))
        return MATCH_CHIP;
    if (spells(key, gpu->target.name) || spells_bracketed(key, gpu->chip) ||
        spells_bracketed(key, gpu->name) || (gpu->alias && spells(key, gpu->alias)))
        return MATCH_ALIAS;
    return MATCH_NONE;
}

static bool is_representative(const Gpu *gpu) {
    for (int i = 0; i < COUNT_OF(representative_ids); i++)
        if (strcmp(gpu->id, representative_ids[i]) == 0)
            return true;
    return false;
}

// A chip's name means the card that --arch would pick, else the first with the whole chip enabled.
static bool stands_better(const Gpu *gpu, const Gpu *rival) {
    if (is_representative(gpu) != is_representative(rival))
        return is_representative(gpu);
    return gpu->compute_units > rival->compute_units;
}

const Gpu *gpu_find(const char *name) {
    for (int i = 0; i < gpu_count(); i++)
        if (strcmp(name, gpu_at(i)->id) == 0)
            return gpu_at(i);
    // rocminfo adds features to a target, "gfx90a:xnack-", and may give two names, "MI250X/MI250".
    Key key = key_of(name, ":+/");
    const Gpu *best = NULL;
    Match best_match = MATCH_NONE;
    for (int i = 0; i < gpu_count() && key.text[0]; i++) {
        const Gpu *gpu = gpu_at(i);
        Match found = match(key.text, gpu);
        if (found > best_match || (best && found == best_match && stands_better(gpu, best))) {
            best = gpu;
            best_match = found;
        }
    }
    return best;
}

// Targets that differ only in their last digit share an instruction set, as do those that LLVM's
// "gfx10-3-generic" and its like stand for.
const Gpu *gpu_for_code(const char *target_name) {
    if (!starts_with(target_name, "gfx"))
        return gpu_find(target_name);
    Key family = key_of(target_name, ":+");
    size_t length = strlen(family.text);
    if (ends_with(family.text, "generic"))
        length -= strlen("generic");
    else if (gpu_find(target_name))
        return gpu_find(target_name);
    else if (starts_with(family.text, "gfx81")) // Stoney is GCN 3 too
        length = strlen("gfx8");
    else if (length-- < strlen("gfx600"))
        return NULL;
    const Gpu *best = NULL;
    for (int i = 0; i < gpu_count(); i++) {
        const Gpu *gpu = gpu_at(i);
        if (gpu->target.has_graphics == !starts_with(family.text, "gfx94") &&
            strncmp(gpu->target.name, family.text, length) == 0 &&
            (!best || stands_better(gpu, best)))
            best = gpu;
    }
    return best;
}

GpuList gpus_of_arch(Arena *arena, Arch arch) {
    GpuList gpus = {0};
    for (int i = 0; i < gpu_count(); i++)
        if (gpu_at(i)->target.arch == arch && is_representative(gpu_at(i)))
            ARRAY_PUSH(arena, &gpus, gpu_at(i));
    return gpus;
}
