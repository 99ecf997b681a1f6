#include "layer/recipe.h"

#include "layer/channel.h"
#include "support/embedded.h"

#include <stdlib.h>

enum { MAX_UNITS = 256, MAX_HEADERS = 256 };

extern const EmbeddedFile cpu_preludes[];

static void add_bytes(Recipe *recipe, const char *bytes, size_t size) {
    size_t start = recipe->size ? recipe->size : sizeof RECIPE_MAGIC;
    char *larger = layer_alloc(start + size);
    memcpy(larger, recipe->size ? recipe->bytes : RECIPE_MAGIC, start);
    memcpy(larger + start, bytes, size);
    free(recipe->bytes);
    *recipe = (Recipe){larger, start + size};
}

void recipe_add(Recipe *recipe, RecipeTag tag, const char *text) {
    add_bytes(recipe, &(char){(char)tag}, 1);
    add_bytes(recipe, text, strlen(text) + 1);
}

void recipe_append(Recipe *recipe, const char *bytes, size_t size) {
    add_bytes(recipe, bytes + sizeof RECIPE_MAGIC, size - sizeof RECIPE_MAGIC);
}

bool recipe_is_sound(const char *bytes, size_t size) {
    return size > sizeof RECIPE_MAGIC && memcmp(bytes, RECIPE_MAGIC, sizeof RECIPE_MAGIC) == 0 &&
           bytes[sizeof RECIPE_MAGIC] == RECIPE_SOURCE && !bytes[size - 1];
}

typedef struct {
    const char *source, *options;
    const char *header_names[MAX_HEADERS], *header_texts[MAX_HEADERS];
    cl_uint header_count;
} RecipeUnit;

// Reads the unit that starts at `record`, and returns where the next one does.
static const char *read_unit(const char *record, const char *end, RecipeUnit *unit) {
    *unit = (RecipeUnit){.source = record + 1, .options = ""};
    const char *name = "";
    while ((record += strlen(record) + 1) < end && *record != RECIPE_SOURCE) {
        if (*record == RECIPE_OPTIONS)
            unit->options = record + 1;
        else if (*record == RECIPE_HEADER_NAME)
            name = record + 1;
        else if (*record == RECIPE_HEADER_TEXT && unit->header_count < MAX_HEADERS) {
            unit->header_names[unit->header_count] = name;
            unit->header_texts[unit->header_count++] = record + 1;
        }
    }
    return record;
}

static bool may_use(const RecipeUnit *unit, const char *word) {
    return strstr(unit->source, word) || strstr(unit->options, word) ||
           strstr(unit->source, "include");
}

static cl_program program_of_unit(cl_context context, const RecipeUnit *unit) {
    const char *parts[] = {may_use(unit, "amd_") ? cpu_preludes[0].bytes : "\n",
                           may_use(unit, "asm") ? cpu_preludes[1].bytes : "\n", "#line 1\n",
                           *unit->source ? unit->source : "\n"};
    return layer.next->clCreateProgramWithSource(context, 4, parts, NULL, NULL);
}

// Without the options of AMD's own, such as -O3, -fno-bin-source and -save-temps, which another
// compiler refuses, and without -Werror, as it warns of other things.
static char *portable_options(const char *options) {
    static const char *const DROPPED[] = {"-O", "-f", "-m", "-save-temps", "-legacy", "-Werror"};
    char *kept = layer_copy_text(options);
    char quote = 0;
    for (char *at = kept; *at; at++) {
        if (*at == quote || (!quote && (*at == '"' || *at == '\'')))
            quote = (char)(quote ? 0 : *at);
        for (size_t i = 0; !quote && i < sizeof DROPPED / sizeof *DROPPED; i++)
            if ((at == kept || at[-1] == ' ') && strncmp(at, DROPPED[i], strlen(DROPPED[i])) == 0)
                memset(at, ' ', strcspn(at, " "));
    }
    return kept;
}

static void keep_log(Build *build, cl_program program) {
    cl_device_id device = NULL;
    size_t size = 0;
    layer.next->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), (void *)&device,
                                 NULL);
    layer.next->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    free(build->log);
    build->log = layer_alloc(size + 1);
    layer.next->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, build->log,
                                      NULL);
}

static cl_program compile_unit(cl_context context, const RecipeUnit *unit, bool is_whole,
                               Build *build) {
    cl_program program = program_of_unit(context, unit), headers[MAX_HEADERS];
    cl_uint count = unit->header_count;
    for (cl_uint i = 0; i < count; i++)
        headers[i] = layer.next->clCreateProgramWithSource(
            context, 1, (const char **)&unit->header_texts[i], NULL, NULL);
    char *options = portable_options(unit->options);
    build->status = is_whole ? layer.next->clBuildProgram(program, 0, NULL, options, NULL, NULL)
                             : layer.next->clCompileProgram(
                                   program, 0, NULL, options, count, count ? headers : NULL,
                                   count ? (const char **)unit->header_names : NULL, NULL, NULL);
    free(options);
    for (cl_uint i = 0; i < count; i++)
        layer.next->clReleaseProgram(headers[i]);
    keep_log(build, program);
    return program;
}

static void build_for_device(cl_context context, const Recipe *recipe, bool links, Build *build) {
    const char *next = recipe->bytes + sizeof RECIPE_MAGIC, *end = recipe->bytes + recipe->size;
    cl_program objects[MAX_UNITS];
    cl_uint count = 0;
    for (build->status = CL_SUCCESS; next < end && count < MAX_UNITS && !build->status; count++) {
        RecipeUnit unit;
        next = read_unit(next, end, &unit);
        bool is_whole = links && !count && next == end && !unit.header_count;
        objects[count] = compile_unit(context, &unit, is_whole, build);
        if (is_whole && !build->status) {
            build->runnable = objects[0];
            return;
        }
    }
    if (links && !build->status) {
        cl_program linked = layer.next->clLinkProgram(context, 0, NULL, NULL, count, objects, NULL,
                                                      NULL, &build->status);
        if (linked)
            keep_log(build, linked);
        if (linked && build->status)
            layer.next->clReleaseProgram(linked);
        build->runnable = build->status ? NULL : linked;
    }
    for (cl_uint i = 0; i < count; i++)
        layer.next->clReleaseProgram(objects[i]);
}

static void build_stubs(cl_context context, const char *stubs, Build *build) {
    build->runnable = layer.next->clCreateProgramWithSource(context, 1, &stubs, NULL, NULL);
    build->status = layer.next->clBuildProgram(build->runnable, 0, NULL, "", NULL, NULL);
    build->is_stub = true;
}

static int program_id(const Recipe *recipe) {
    LayerAnswer answer = {.program = -1};
    int file = channel_file_of(recipe->bytes, recipe->size);
    layer_ask(&(LayerQuestion){.topic = ASK_PROGRAM}, file, &answer, NULL);
    channel_close_file(file);
    return answer.program;
}

// What the card's compiler says counts first. Where kanalyze can't tell, the installed one decides.
static void build_for_card(cl_context context, const Recipe *recipe, bool links, Build *build) {
    LayerAnswer answer = {.build = BUILD_UNKNOWN};
    char *text;
    layer_ask(&(LayerQuestion){.topic = ASK_BUILD, .program = build->id, .links = links}, NO_FILE,
              &answer, &text);
    if (answer.build == BUILD_REFUSED) {
        build_release(build);
        build->status = CL_BUILD_PROGRAM_FAILURE;
        build->log = layer_copy_text(text);
    } else if (answer.build == BUILD_SUCCEEDS && (build->status || !layer.card.executes)) {
        build_release(build);
        build->status = CL_SUCCESS;
        if (links)
            build_stubs(context, text, build);
    } else if (!layer.card.executes) {
        build_for_device(context, recipe, links, build);
    }
    free(text);
}

Build recipe_build(cl_context context, const Recipe *recipe, bool links) {
    Build build = {.id = program_id(recipe)};
    if (layer.card.executes)
        build_for_device(context, recipe, links, &build);
    // A program may build an instruction only to see whether the card has it.
    bool tries_assembly = memmem(recipe->bytes, recipe->size, "asm", strlen("asm"));
    if (build.status || (links && (tries_assembly || !layer.card.executes)))
        build_for_card(context, recipe, links, &build);
    return build;
}

void build_release(Build *build) {
    if (build->runnable)
        layer.next->clReleaseProgram(build->runnable);
    free(build->log);
    *build = (Build){.status = build->status, .id = build->id};
}
