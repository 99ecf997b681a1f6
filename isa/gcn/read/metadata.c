#include "isa/gcn/read/metadata.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// In ".symbol: 'saxpy.kd'".
static const char *symbol_in(Arena *arena, const char *line) {
    line += strlen(".symbol:");
    line += strspn(line, " '\"");
    const char *end = strstr(line, ".kd");
    return end ? arena_strndup(arena, line, end - line) : NULL;
}

MetadataEntries metadata_split(Arena *arena, StringList lines) {
    MetadataEntries entries = {0};
    size_t key_column = 0;
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        size_t column = strspn(line, " -");
        bool starts_item = column > strspn(line, " ") && line[column] == '.';
        if (starts_item && (!entries.count || column == key_column)) {
            key_column = column;
            ARRAY_PUSH(arena, &entries, (MetadataEntry){0});
        }
        if (!entries.count || column < key_column)
            continue;
        ARRAY_PUSH(arena, &ARRAY_LAST(&entries).lines, line + key_column);
        if (starts_with(line + key_column, ".symbol:"))
            ARRAY_LAST(&entries).symbol = symbol_in(arena, line + key_column);
    }
    return entries;
}

// A list's numbers follow their key, on its line or on deeper ones.
void metadata_state(const MetadataEntry *entry, ListedKernel *kernel) {
    const char *key = "";
    for (int i = 0; i < entry->lines.count; i++) {
        const char *line = entry->lines.items[i];
        if (*line == '.') {
            key = line;
            line += strcspn(line, ":");
        }
        for (char *end; isdigit((unsigned char)*(line += strspn(line, ": -[,"))); line = end)
            listed_state(kernel, key, strcspn(key, ":"), strtol(line, &end, 0));
    }
}
