#include "probe/guess.h"

#include "support/string_list.h"

const char *guess_option(GuessKind kind) {
    static const char *const options[GUESS_KIND_COUNT] = {
        [GUESS_GLOBAL] = "--global",        [GUESS_LOCAL] = "--local",
        [GUESS_LOCAL_MEMORY] = "--arg",     [GUESS_ARGUMENT] = "--arg",
        [GUESS_MISSING_ARGUMENT] = "--arg", [GUESS_REPEATED_DATA] = "--arg",
        [GUESS_ADDRESS] = "--arg",          [GUESS_UNKNOWN_ARGUMENT] = "--arg",
        [GUESS_TRIPS] = "--trips",          [GUESS_NO_EARLY_EXIT] = "--trips",
        [GUESS_ENDLESS_LOOP] = "--trips",   [GUESS_TAKEN] = "--taken",
        [GUESS_LISTING_TRIPS] = "--trips",  [GUESS_TEXEL] = "--texel",
        [GUESS_FILTER] = "--filter",        [GUESS_ANISOTROPY] = "--filter"};
    return options[kind];
}

void guesses_add(Arena *arena, Guesses *guesses, Guess guess) {
    for (int i = 0; i < guesses->count; i++) {
        const Guess *other = &guesses->items[i];
        if (other->kind == guess.kind && other->value == guess.value &&
            compare_lines(other->location, guess.location) == 0 &&
            (other->name == guess.name || string_equal(other->name, guess.name)))
            return;
    }
    ARRAY_PUSH(arena, guesses, guess);
}
