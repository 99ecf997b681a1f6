#include "results/source_lines.h"

#include "support/string_list.h"

#include <ctype.h>

Lines source_lines_of(SourceLines *sources, const char *file) {
    if (!sources->split)
        sources->split = ARENA_ARRAY(sources->arena, Lines, sources->files.count);
    for (int i = 0; i < sources->files.count; i++) {
        const SourceFile *source = &sources->files.items[i];
        if (!source->text || !string_equal(source->path, file))
            continue;
        if (!sources->split[i].count)
            sources->split[i] = lines_split(sources->arena, source->text, source->length);
        return sources->split[i];
    }
    return (Lines){0};
}

Line source_line_at(SourceLines *sources, Location location) {
    return lines_at(source_lines_of(sources, location.file), location.line);
}

Utf16Span source_span_at(SourceLines *sources, Location location) {
    Line line = source_line_at(sources, location);
    int start = location.column > 0 ? location.column - 1 : 0;
    if (line.length == 0)
        return (Utf16Span){start, start};
    while (location.column <= 0 && start < line.length && isblank((unsigned char)line.text[start]))
        start++;
    int end = location.column > 0 ? line_word_end(line, start) : line.length;
    return (Utf16Span){line_utf16_units(line, start), line_utf16_units(line, end)};
}
