#include "driver/profile/progress.h"

#include "support/clock.h"
#include "support/figures.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double INTERVAL_SECONDS = 0.2;

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define ERASE_LINE "\033[K"

void progress_show(ProgressLine *line, const Recording *recording) {
    double now = monotonic_seconds();
    if (now < line->next_seconds)
        return;
    line->next_seconds = now + INTERVAL_SECONDS;
    const char *terminal = getenv("TERM");
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || (terminal && strcmp(terminal, "dumb") == 0))
        return;
    double calls = 0;
    for (int i = 0; i < recording->kernels.count; i++)
        calls += recording->kernels.items[i].calls;
    Arena *arena = arena_create();
    const char *text =
        arena_printf(arena, "Profiling for the %s: %s, %d estimated", recording->gpu->short_name,
                     figure_counted(arena, calls, "launch"), recording->launches.count);
    // The rows above scroll by themselves, as under apt. A terminal of no known size has only one.
    if (size.ws_row > 1 && size.ws_row != line->rows)
        fprintf(stderr, "\033D" SAVE_CURSOR "\033[1;%dr" RESTORE_CURSOR "\033[A", size.ws_row - 1);
    line->rows = size.ws_row > 1 ? size.ws_row : 0;
    if (line->rows)
        fprintf(stderr, SAVE_CURSOR "\033[%d;1H%.*s" ERASE_LINE RESTORE_CURSOR, line->rows,
                size.ws_col - 1, text);
    else
        fprintf(stderr, "%s" ERASE_LINE "\r", text);
    line->is_shown = true;
    arena_destroy(arena);
}

void progress_clear(ProgressLine *line) {
    if (line->rows)
        fprintf(stderr, SAVE_CURSOR "\033[r\033[%d;1H" ERASE_LINE RESTORE_CURSOR, line->rows);
    else if (line->is_shown)
        fputs(ERASE_LINE, stderr);
    *line = (ProgressLine){0};
}
