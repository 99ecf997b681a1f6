// The commands and the options as data: what the parser reads and --help prints.
#pragma once

#include "driver/commands/command.h"

typedef struct {
    const char *name; // "" for the command that needs none
    const char *usage, *summary;
    const char *examples; // one a line
    int least_inputs, most_inputs;
    CommandFunction *run;
} CommandInfo;

typedef struct OptionInfo OptionInfo;

typedef struct {
    Arena *arena;
    Options *options;
    const OptionInfo *option;
    const char *value; // NULL for an option that takes none
} OptionUse;

// Stores an option's value. Returns NULL, or what is wrong with it.
typedef const char *OptionSetter(const OptionUse *use);

struct OptionInfo {
    const char *group; // its heading in --help
    const char *name, *short_name;
    const char *value; // "FILE", the choices as "a|b|c", or NULL
    const char *help;
    unsigned commands; // a bit for each CommandId that takes it
    OptionSetter *set;
    size_t offset;      // in Options, for the setters that several options share
    double least, most; // of a number
};

const CommandInfo *command_at(CommandId id);

int option_count(void);
const OptionInfo *option_at(int index);

// "-k, --kernel NAME"
const char *option_synopsis(Arena *arena, const OptionInfo *option);

static inline bool option_applies(const OptionInfo *option, CommandId command) {
    return option->commands & (1U << command);
}
