#include "driver/lsp/hover.h"

#include "report/figures.h"
#include "results/places.h"
#include "support/lines.h"
#include "support/numbers.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_INSTRUCTIONS_SHOWN = 24 };

const char *hover_lens_title(Arena *arena, const Result *result) {
    const Estimate *estimate = result->estimate;
    Text title = {.arena = arena};
    text_printf(&title, "%s: ", result->gpu->short_name);
    if (isfinite(estimate->ceiling.threads_per_second))
        text_printf(&title, "limited by %s, %s M %s/s, ",
                    figure_limit(estimate->ceiling.bottleneck),
                    figure_number(arena, estimate->ceiling.threads_per_second / 1e6),
                    figure_items(result->program->kernel->stage));
    text_printf(&title, "%s, %d GPRs, %s occupancy", figure_alu(arena, result),
                result->program->gprs, figure_share(arena, estimate->occupancy.percent / 100));
    return text_string(&title);
}

// Without its indentation, and with nothing that could end the fence around it.
static void append_instruction(Text *text, const Instruction *instruction, Line line) {
    int start = 0;
    while (start < line.length && isspace((unsigned char)line.text[start]))
        start++;
    if (instruction->bundle >= 0) {
        // The listing numbers only a bundle's first slot, and these come from many bundles.
        while (start < line.length &&
               (isdigit((unsigned char)line.text[start]) || line.text[start] == ' '))
            start++;
        text_printf(text, "%4d  ", instruction->bundle);
    }
    for (int i = start; i < line.length; i++)
        text_append_char(text, line.text[i] == '`' ? '\'' : line.text[i]);
    text_append_char(text, '\n');
}

static const char *describe_line(Arena *arena, const Result *result, Lines listing,
                                 IntList instructions) {
    const Program *program = result->program;
    double share = 0;
    int live = 0;
    Text code = {.arena = arena};
    for (int i = 0; i < instructions.count; i++) {
        const Instruction *instruction = &program->instructions.items[instructions.items[i]];
        share += result->estimate->weights[instructions.items[i]].share;
        live = max_int(live, instruction->live_registers);
        if (i < MAX_INSTRUCTIONS_SHOWN)
            append_instruction(&code, instruction,
                               lines_at(listing, instruction->listing_line + 1));
    }
    if (instructions.count > MAX_INSTRUCTIONS_SHOWN)
        text_printf(&code, "; and %d more\n", instructions.count - MAX_INSTRUCTIONS_SHOWN);
    return arena_printf(arena,
                        "**%s of the ALU cost** of `%s` on %s: %d instruction%s, with %d of %d "
                        "registers live\n\n```asm\n%s```",
                        figure_share(arena, share), program->kernel->name, result->gpu->short_name,
                        instructions.count, instructions.count == 1 ? "" : "s", live, program->gprs,
                        text_string(&code));
}

LineHovers hover_lines(Arena *arena, const Result *result) {
    const Program *program = result->program;
    Places lines = places_of(arena, program, BY_LINE);
    Lines listing = lines_split(arena, program->listing, strlen(program->listing));
    LineHovers hovers = {0};
    for (int i = 0; i < lines.count; i++)
        if (lines.items[i].location.file && lines.items[i].location.line > 0)
            ARRAY_PUSH(
                arena, &hovers,
                (LineHover){lines.items[i].location,
                            describe_line(arena, result, listing, lines.items[i].instructions)});
    return hovers;
}
