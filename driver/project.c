#include "driver/project.h"

#include "driver/requests.h"
#include "driver/sizes.h"
#include "frontend/build_options.h"
#include "support/nearest.h"
#include "support/paths.h"
#include "support/string_list.h"

#include <string.h>
#include <unistd.h>

enum { MAX_PERMUTATIONS = 16384 };

typedef struct Project {
    Settings settings; // zeroed where there are none
    RuleList rules;    // the settings' and the command line's
    bool usable;
} Project;

// Those that hold for one file, from the weakest to the strongest.
typedef ARRAY(const Scope *) Scopes;
typedef ARRAY(MacroChoices) Macros;

const char *project_settings_path(Arena *arena, const Options *options, const char *path) {
    if (options->config || options->no_config)
        return options->no_config ? NULL : options->config;
    // Starts at the path itself, which may be a folder.
    for (const char *folder = path_absolute(arena, path);; folder = path_folder(arena, folder)) {
        const char *candidate = path_join(arena, folder, SETTINGS_FILE_NAME);
        if (access(candidate, F_OK) == 0)
            return *path == '/' ? candidate : path_short(arena, candidate);
        if (strcmp(folder, "/") == 0)
            return NULL;
    }
}

GpuList project_own_gpus(Arena *arena, const Options *options, Diagnostics *diagnostics) {
    const char *input = options->inputs.count ? options->inputs.items[0] : ".";
    const char *path = project_settings_path(arena, options, input);
    Settings settings;
    return path && settings_read(arena, path, &settings, diagnostics) ? settings.own_gpus
                                                                      : (GpuList){0};
}

static bool levels_are_known(const Scope *scope, StringList names, Diagnostics *diagnostics) {
    bool known = true;
    for (int i = 0; i < scope->policy.levels.count; i++) {
        const RuleLevel *level = &scope->policy.levels.items[i];
        if (strings_find(names, level->rule) < 0)
            known = diagnose(diagnostics, DIAGNOSTIC_ERROR, level->location, "unknown rule '%s'%s",
                             level->rule, nearest_hint(diagnostics->arena, level->rule, names));
    }
    for (int i = 0; i < scope->kernels.count; i++)
        known &= levels_are_known(&scope->kernels.items[i], names, diagnostics);
    return known;
}

// A rule that can't be loaded is an error, but costs no file its results.
static void read_command_line_rules(Projects *projects, const Options *options,
                                    Diagnostics *diagnostics) {
    for (int i = 0; i < options->rule_files.count && !projects->has_read_rules; i++) {
        Rule rule;
        if (rule_load(projects->arena, options->rule_files.items[i], &rule, diagnostics))
            ARRAY_PUSH(projects->arena, &projects->command_line_rules, rule);
    }
    projects->has_read_rules = true;
}

static const Project *find_project(Projects *projects, const char *path, Diagnostics *diagnostics) {
    Arena *arena = projects->arena;
    for (int i = 0; i < projects->projects.count; i++)
        if (string_equal(projects->projects.items[i]->settings.path, path))
            return projects->projects.items[i];
    Project *project = ARENA_NEW(arena, Project);
    ARRAY_PUSH(arena, &projects->projects, project);
    Settings *settings = &project->settings;
    if (path && !settings_read(arena, path, settings, diagnostics))
        return project;
    project->rules = settings->own_rules;
    for (int i = 0; i < projects->command_line_rules.count; i++)
        ARRAY_PUSH(arena, &project->rules, projects->command_line_rules.items[i]);
    StringList names = rule_names(arena, project->rules);
    project->usable = levels_are_known(&settings->project, names, diagnostics);
    for (int i = 0; i < settings->files.count; i++)
        project->usable &= levels_are_known(&settings->files.items[i], names, diagnostics);
    return project;
}

static Scopes file_scopes(Arena *arena, const Settings *settings, const char *path) {
    Scopes scopes = {0};
    ARRAY_PUSH(arena, &scopes, &settings->project);
    if (settings->files.count == 0)
        return scopes;
    const char *absolute = path_absolute(arena, path);
    const char *within =
        path_within(path_absolute(arena, path_folder(arena, settings->path)), absolute);
    for (int i = 0; i < settings->files.count; i++)
        if (settings_pattern_matches(arena, settings->files.items[i].name,
                                     within ? within : absolute))
            ARRAY_PUSH(arena, &scopes, &settings->files.items[i]);
    return scopes;
}

// The file's scopes, then those of their kernels that have this name; with NULL, all of them.
static Scopes with_kernels(Arena *arena, Scopes files, const char *kernel) {
    Scopes scopes = {0};
    for (int i = 0; i < files.count; i++)
        ARRAY_PUSH(arena, &scopes, files.items[i]);
    for (int i = 0; i < files.count; i++)
        for (int k = 0; k < files.items[i]->kernels.count; k++)
            if (!kernel || strcmp(files.items[i]->kernels.items[k].name, kernel) == 0)
                ARRAY_PUSH(arena, &scopes, &files.items[i]->kernels.items[k]);
    return scopes;
}

static Rules rules_for(Arena *arena, const Project *project, Scopes files) {
    Rules rules = {.own = project->rules, .settings_path = project->settings.path};
    Scopes scopes = with_kernels(arena, files, NULL);
    for (int i = 0; i < scopes.count; i++)
        ARRAY_PUSH(arena, &rules.policies, scopes.items[i]->policy);
    return rules;
}

// The two lists below are shared with other requests, so a push must copy them first.
static void fill_named_values(Arena *arena, NamedValues *values, NamedValues weaker) {
    values->capacity = values->count;
    for (int i = 0; i < weaker.count; i++) {
        bool said = false;
        for (int k = 0; k < values->count; k++)
            said |= strcmp(values->items[k].name, weaker.items[i].name) == 0;
        if (!said)
            ARRAY_PUSH(arena, values, weaker.items[i]);
    }
}

static void fill_line_values(Arena *arena, LineValues *values, LineValues weaker) {
    values->capacity = values->count;
    for (int i = 0; i < weaker.count; i++) {
        bool said = false;
        for (int k = 0; k < values->count; k++)
            said |= values->items[k].line == weaker.items[i].line &&
                    string_equal(values->items[k].file, weaker.items[i].file);
        if (!said)
            ARRAY_PUSH(arena, values, weaker.items[i]);
    }
}

static bool fill_size(int64_t sizes[3], SizeSetting setting, const Request *request,
                      Diagnostics *diagnostics) {
    if (sizes[0] || !setting.text)
        return true;
    Arena *scratch = arena_create();
    const char *problem = sizes_evaluate(scratch, setting.text, (NamedValues){0}, sizes);
    if (problem)
        problem = sizes_evaluate(scratch, setting.text, request_macros(scratch, request), sizes);
    if (problem)
        diagnose(diagnostics, DIAGNOSTIC_ERROR, setting.location, "the size '%s' for %s: %s",
                 setting.text, request->source.path, problem);
    arena_destroy(scratch);
    return !problem;
}

// Gives the launch what it leaves unsaid, from the strongest scope that says it.
static bool fill_launch(Arena *arena, Launch *launch, bool has_filter, Scopes scopes,
                        const Request *request, Diagnostics *diagnostics) {
    for (int i = scopes.count - 1; i >= 0; i--) {
        const Launch *weaker = &scopes.items[i]->launch;
        if (!fill_size(launch->global, scopes.items[i]->global_size, request, diagnostics) ||
            !fill_size(launch->local, scopes.items[i]->local_size, request, diagnostics))
            return false;
        fill_named_values(arena, &launch->arguments, weaker->arguments);
        fill_named_values(arena, &launch->texels, weaker->texels);
        fill_line_values(arena, &launch->trips, weaker->trips);
        fill_line_values(arena, &launch->taken, weaker->taken);
        if (!has_filter)
            launch->filter = weaker->filter;
        has_filter |= scopes.items[i]->has_filter;
        if (launch->quad_efficiency == 0)
            launch->quad_efficiency = weaker->quad_efficiency;
        if (launch->transfer_gbps == 0)
            launch->transfer_gbps = weaker->transfer_gbps;
        if (!launch->has_launch_seconds) {
            launch->has_launch_seconds = weaker->has_launch_seconds;
            launch->launch_seconds = weaker->launch_seconds;
        }
    }
    return true;
}

static bool fill_launches(Arena *arena, const Options *options, Request *request, Scopes files,
                          Diagnostics *diagnostics) {
    StringList kernels = {0};
    for (int i = 0; i < files.count; i++)
        for (int k = 0; k < files.items[i]->kernels.count; k++)
            strings_add_once(arena, &kernels, files.items[i]->kernels.items[k].name);
    for (int i = 0; i < kernels.count; i++) {
        KernelLaunch own = {kernels.items[i], request->launch};
        if (!fill_launch(arena, &own.launch, options->has_filter,
                         with_kernels(arena, files, own.kernel), request, diagnostics))
            return false;
        ARRAY_PUSH(arena, &request->kernel_launches, own);
    }
    return fill_launch(arena, &request->launch, options->has_filter, files, request, diagnostics);
}

// The macros that -D and -U speak of.
static StringList command_line_macros(Arena *arena, StringList words) {
    StringList names = {0};
    BuildOptions parsed = {0};
    build_options_parse(arena, words, &parsed, &(Diagnostics){.arena = arena});
    for (int i = 0; i < parsed.macros.count; i++) {
        const char *text = parsed.macros.items[i].text;
        ARRAY_PUSH(arena, &names, arena_strndup(arena, text, strcspn(text, "=")));
    }
    return names;
}

// Each macro as the strongest scope has it, but for those that are `taken`.
static Macros gather_macros(Arena *arena, Scopes files, StringList taken) {
    Macros macros = {0};
    StringList names = {0};
    for (int i = 0; i < files.count; i++)
        for (int k = 0; k < files.items[i]->macros.count; k++) {
            MacroChoices macro = files.items[i]->macros.items[k];
            if (strings_find(taken, macro.name) >= 0)
                continue;
            int index = strings_add_once(arena, &names, macro.name);
            if (macros.items && index < macros.count)
                macros.items[index] = macro;
            else
                ARRAY_PUSH(arena, &macros, macro);
        }
    return macros;
}

// More than MAX_PERMUTATIONS if there are too many to count.
static int count_permutations(Macros macros) {
    int count = 1;
    for (int i = 0; i < macros.count && count <= MAX_PERMUTATIONS; i++)
        count *= macros.items[i].values.count;
    return count;
}

static void append_words(Arena *arena, StringList *words, StringList more, bool folders) {
    for (int i = 0; i < more.count; i++) {
        bool is_folder =
            strcmp(more.items[i], "-I") == 0 || (i > 0 && strcmp(more.items[i - 1], "-I") == 0);
        if (is_folder == folders)
            ARRAY_PUSH(arena, words, more.items[i]);
    }
}

// The last macro changes fastest from one permutation to the next.
static const char *macro_value(Macros macros, int index, int permutation) {
    for (int i = macros.count - 1; i > index; i--)
        permutation /= macros.items[i].values.count;
    return macros.items[index].values.items[permutation % macros.items[index].values.count];
}

// NULL if there is only one.
static const char *describe_permutation(Arena *arena, Macros macros, int permutation) {
    StringList parts = {0};
    for (int i = 0; i < macros.count; i++) {
        const char *name = macros.items[i].name, *value = macro_value(macros, i, permutation);
        if (macros.items[i].values.count > 1)
            ARRAY_PUSH(arena, &parts,
                       value ? arena_printf(arena, "%s=%s", name, value)
                             : arena_printf(arena, "no %s", name));
    }
    return parts.count ? strings_join(arena, parts, ", ") : NULL;
}

// The last option wins, but the first folder, so the command line stands between the two.
static StringList build_options_for(Arena *arena, StringList command_line, Scopes files,
                                    Macros macros, int permutation) {
    StringList words = {0};
    for (int i = 0; i < macros.count; i++) {
        const char *value = macro_value(macros, i, permutation);
        if (value)
            ARRAY_PUSH(arena, &words, arena_printf(arena, "-D%s=%s", macros.items[i].name, value));
    }
    for (int i = 0; i < files.count; i++)
        append_words(arena, &words, files.items[i]->build_options, false);
    for (int i = 0; i < command_line.count; i++)
        ARRAY_PUSH(arena, &words, command_line.items[i]);
    for (int i = files.count - 1; i >= 0; i--)
        append_words(arena, &words, files.items[i]->build_options, true);
    return words;
}

static void fill_choices(Request *request, Scopes files) {
    for (int i = files.count - 1; i >= 0; i--) {
        if (request->gpus.count == 0)
            request->gpus = files.items[i]->gpus;
        if (request->source.language == LANGUAGE_UNKNOWN)
            request->source.language = files.items[i]->language;
        if (request->source.stage == STAGE_UNKNOWN)
            request->source.stage = files.items[i]->stage;
    }
}

bool project_expand(Arena *arena, Projects *projects, const Options *options,
                    const Request *from_command_line, RequestList *requests,
                    Diagnostics *diagnostics) {
    const SourceRequest *source = &from_command_line->source;
    read_command_line_rules(projects, options, diagnostics);
    const Project *project =
        find_project(projects, project_settings_path(arena, options, source->path), diagnostics);
    if (!project->usable)
        return false;
    Scopes files = file_scopes(arena, &project->settings, source->path);
    Macros macros = gather_macros(arena, files, command_line_macros(arena, source->build_options));
    int count = count_permutations(macros);
    if (count > MAX_PERMUTATIONS)
        return diagnose(diagnostics, DIAGNOSTIC_LIMIT, (Location){.file = project->settings.path},
                        "the macros of %s have more than %d permutations", source->path,
                        MAX_PERMUTATIONS);
    Request common = *from_command_line;
    Rules rules = rules_for(arena, project, files);
    common.rules = arena_copy(arena, &rules, sizeof rules);
    fill_choices(&common, files);
    Scopes scopes = with_kernels(arena, files, NULL);
    for (int i = files.count; i < scopes.count; i++)
        ARRAY_PUSH(arena, &common.kernel_settings, scopes.items[i]);
    for (int i = 0; i < count; i++) {
        Request request = common;
        request.variant = describe_permutation(arena, macros, i);
        request.source.build_options =
            build_options_for(arena, source->build_options, files, macros, i);
        if (!fill_launches(arena, options, &request, files, diagnostics))
            return false;
        ARRAY_PUSH(arena, requests, request);
    }
    return true;
}
