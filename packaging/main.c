// fill_template TEMPLATE OUTPUT: makes the manual page and the shell completion from the tables
// that the program itself reads. A line of the template that is one of the markers below is
// replaced.
#include "driver/options/option_table.h"
#include "gpus/gpus.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

static void append_roff(Text *out, const char *text) {
    text_append(out, "\\&");
    for (; *text; text++) {
        if (*text == '-')
            text_append(out, "\\-");
        else if (*text == '\'')
            text_append(out, "\\(aq");
        else if (*text == '\\')
            text_append(out, "\\e");
        else
            text_append_char(out, *text);
    }
}

// A term in bold, what follows it in italics, and an indented paragraph.
static void append_entry(Text *out, const char *term, const char *operands, const char *meaning) {
    text_append(out, ".TP\n\\fB");
    append_roff(out, term);
    text_append(out, "\\fI ");
    append_roff(out, operands ? operands : "");
    text_append(out, "\\fR\n");
    append_roff(out, meaning);
    text_append(out, "\n");
}

static void write_title(Text *out) {
    text_append(out, ".TH KANALYZE 1 \"\" \"kanalyze " KANALYZE_VERSION "\" \"User Commands\"\n");
}

static void write_commands(Text *out) {
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        const CommandInfo *command = command_at(id);
        append_entry(
            out, arena_printf(out->arena, "kanalyze%s%s", *command->name ? " " : "", command->name),
            command->usage, command->summary);
    }
}

// "emulate: " if only one named command takes the option.
static const char *restriction(Arena *arena, const OptionInfo *option) {
    for (CommandId id = COMMAND_ANALYZE + 1; id < COMMAND_COUNT; id++)
        if (option->commands == 1U << id)
            return arena_printf(arena, "%s: ", command_at(id)->name);
    return "";
}

static void write_options(Text *out) {
    const char *group = NULL;
    for (int i = 0; i < option_count(); i++) {
        const OptionInfo *option = option_at(i);
        const char *only = restriction(out->arena, option);
        if (option->group != group)
            text_printf(out, ".SS %s\n", *only ? "For one command" : option->group);
        group = option->group;
        append_entry(out,
                     option->short_name
                         ? arena_printf(out->arena, "%s, %s", option->short_name, option->name)
                         : option->name,
                     option->value, arena_printf(out->arena, "%s%s", only, option->help));
    }
}

static void write_examples(Text *out) {
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        append_roff(out, command_at(id)->examples);
        text_append(out, "\n");
    }
}

static void write_option_names(Text *out, CommandId command) {
    for (int i = 0; i < option_count(); i++) {
        const OptionInfo *option = option_at(i);
        if (option_applies(option, command) && !strchr(option->name, '*'))
            text_printf(out, " %s", option->name);
    }
}

static void write_shell_tables(Text *out) {
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        text_printf(out, "    options[%s]='", *command_at(id)->name ? command_at(id)->name : "-");
        write_option_names(out, id);
        text_append(out, "'\n");
    }
    for (int i = 0; i < option_count(); i++) {
        const OptionInfo *option = option_at(i);
        if (option->value)
            text_printf(out, "    values[%s]='%s'\n", option->name, option->value);
        if (option->value && option->short_name)
            text_printf(out, "    values[%s]='%s'\n", option->short_name, option->value);
    }
    text_append(out, "    values[--arch]='all");
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        text_printf(out, "|%s", arch_id(arch));
    text_append(out, "'\n    values[--gpu]='all");
    for (int i = 0; i < gpu_count(); i++)
        text_printf(out, "|%s", gpu_at(i)->id);
    text_append(out, "'\n");
}

static const struct {
    const char *marker;
    void (*write)(Text *out);
} markers[] = {
    {"@TITLE@\n", write_title},
    {"@COMMANDS@\n", write_commands},
    {"@OPTIONS@\n", write_options},
    {"@EXAMPLES@\n", write_examples},

    {"    # @TABLES@\n", write_shell_tables},
};

static void fill_line(Text *out, const char *line) {
    for (int i = 0; i < COUNT_OF(markers); i++) {
        if (strcmp(line, markers[i].marker) == 0) {
            markers[i].write(out);
            return;
        }
    }
    text_append(out, line);
}

int main(int argc, char **argv) {
    FILE *template = argc == 3 ? fopen(argv[1], "r") : NULL;
    if (!template) {
        (void)fputs("usage: fill_template TEMPLATE OUTPUT\n", stderr);
        return 1;
    }
    Text out = {.arena = arena_create()};
    for (char line[256]; fgets(line, sizeof line, template);)
        fill_line(&out, line);
    (void)fclose(template);
    FILE *output = fopen(argv[2], "w");
    bool written = output && fputs(text_string(&out), output) >= 0;
    written = output && fclose(output) == 0 && written;
    if (!written)
        perror(argv[2]);
    arena_destroy(out.arena);
    return written ? 0 : 1;
}
