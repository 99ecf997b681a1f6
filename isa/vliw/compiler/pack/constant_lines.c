#include "isa/vliw/compiler/pack/pack.h"

enum { LINE_DWORDS = 4 * VLIW_KCACHE_LINE, LINES_IN_A_BUFFER = 65536 / LINE_DWORDS };

int constant_lines_lock(const ConstantLines *lines, VliwKcacheLock locks[VLIW_KCACHE_LOCKS]) {
    int count = 0;
    for (int i = 0; i < lines->count; i++, count++) {
        int line = (int)lines->lines[i];
        bool takes_next = i + 1 < lines->count && lines->lines[i + 1] == lines->lines[i] + 1;
        if (count < VLIW_KCACHE_LOCKS)
            locks[count] = (VliwKcacheLock){line / LINES_IN_A_BUFFER,
                                            line % LINES_IN_A_BUFFER * VLIW_KCACHE_LINE,
                                            (1 + takes_next) * VLIW_KCACHE_LINE};
        i += takes_next;
    }
    return count;
}

bool constant_lines_add(ConstantLines *lines, const Operation *op) {
    for (int i = 0; i < op->word_count; i++) {
        if (op->words[i].kind != WORD_UNIFORM)
            continue;
        uint32_t line = op->words[i].id / LINE_DWORDS;
        int at = 0;
        while (at < lines->count && lines->lines[at] < line)
            at++;
        if (at < lines->count && lines->lines[at] == line)
            continue;
        memmove(&lines->lines[at + 1], &lines->lines[at],
                sizeof line * (size_t)(lines->count++ - at));
        lines->lines[at] = line;
        VliwKcacheLock locks[VLIW_KCACHE_LOCKS];
        if (constant_lines_lock(lines, locks) > VLIW_KCACHE_LOCKS)
            return false;
    }
    return true;
}
