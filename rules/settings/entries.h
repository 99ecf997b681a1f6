// Walks the table that the settings return, and checks the type of each value. A function that
// finds a mistake reports it at its line, and gives nothing: NULL, NAN, -1 or an empty list.
#pragma once

#include "rules/settings/words.h"

typedef struct {
    Arena *arena;
    const char *path;
    Words words;
    Diagnostics *diagnostics;
} SettingsReader;

// A value and the key that it stands under. An item of a list has the list's key.
typedef struct {
    const SettingsReader *reader;
    const char *key;
    const json_t *value;
    int word;
} Entry;

typedef ARRAY(Entry) Entries;

Location entry_location(Entry entry);
void entry_error(Entry entry, const char *format, ...) PRINTF_LIKE(2, 3);

// Reports a key that is none of `known`, with the nearest of them.
void entry_unknown(Entry entry, const char *what, StringList known);

// The members of a table with keys, in the order written.
Entries entry_members(Entry entry);

// The items of a list. A single value stands for a list of one.
Entries entry_items(Entry entry);

const char *entry_string(Entry entry);

// A string or a number as it would be typed; a list of them, joined by commas; true and false as
// 1 and 0.
const char *entry_text(Entry entry);

double entry_number(Entry entry, double least, double most);

// The index of the value among `choices`, which are separated by '|'.
int entry_choice(Entry entry, const char *choices);

// A path, which the settings give from their own folder, as seen from the working folder.
const char *entry_path(Entry entry);
