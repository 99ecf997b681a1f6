// Where the names and strings of a Lua file stand. A Lua table doesn't remember its lines, so an
// error about one of its keys looks the key up here.
#pragma once

#include "rules/sandbox/sandbox.h"

enum { NO_WORD = -1 };

typedef struct {
    const char *text;
    int line, column;
    int owner; // the word that the table around this one is assigned to
} SettingWord;

typedef ARRAY(SettingWord) Words;

Words words_scan(Arena *arena, const Script *script);

// The word with this text in the table that `owner` names; else, as the table may have been put
// together elsewhere, the first one anywhere; else NO_WORD.
int words_find(Words words, int owner, const char *text);
