#include "isa/gcn/read/metadata.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static ListedKernel *described_kernel(const YamlScan *scan, ListedKernels kernels) {
    for (int i = 0; i < scan->lines.count; i++) {
        const char *line = scan->lines.items[i];
        if (!starts_with(line, ".symbol:"))
            continue;
        line += strlen(".symbol:");
        line += strspn(line, " '\"");
        const char *end = strstr(line, ".kd");
        return end ? listed_find(kernels, line, end - line) : NULL;
    }
    return NULL;
}

// A list's numbers follow their key, on its line or on deeper ones.
void yaml_end(YamlScan *scan, ListedKernels kernels) {
    ListedKernel *kernel = described_kernel(scan, kernels);
    const char *key = "";
    for (int i = 0; kernel && i < scan->lines.count; i++) {
        const char *line = scan->lines.items[i];
        if (*line == '.') {
            key = line;
            line += strcspn(line, ":");
        }
        for (char *end; isdigit((unsigned char)*(line += strspn(line, ": -[,"))); line = end)
            listed_state(kernel, key, strcspn(key, ":"), strtol(line, &end, 0));
    }
    scan->lines.count = 0;
}

void yaml_read_line(Arena *arena, YamlScan *scan, const char *line, ListedKernels kernels) {
    int indent = (int)strspn(line, " "), column = (int)strspn(line, " -");
    bool starts_item = column > indent && line[column] == '.';
    if (starts_item && !scan->key_column)
        scan->key_column = column;
    if (starts_item && column == scan->key_column)
        yaml_end(scan, kernels);
    if (scan->key_column && column >= scan->key_column)
        ARRAY_PUSH(arena, &scan->lines, line + scan->key_column);
}
