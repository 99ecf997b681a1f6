// The numbers are streamed, as text and as JSON alike, since a buffer may hold millions.
#include "driver/emulate/outputs.h"

#include "isa/vliw/machine/arithmetic.h"
#include "isa/vliw/machine/usage.h"
#include "probe/arguments/data.h"
#include "results/json.h"

static Contents output_contents(Arena *arena, const Varying *output, const VliwLaunch *launch,
                                const VliwRun *run, int index) {
    Contents contents = {.name = output->name, .type = varying_type(output), .is_printed = true};
    if (!run || !run->outputs)
        return contents;
    size_t count = (size_t)launch->global[0] * launch->global[1];
    uint8_t *bytes = arena_alloc(arena, count, (size_t)contents.type.bytes);
    contents.bytes = bytes;
    contents.size = count * (size_t)contents.type.bytes;
    contents.discarded = run->discarded;
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < contents.type.components; j++, bytes += 4)
            vliw_store_bytes(bytes, run->outputs[index][i][j], 4);
    return contents;
}

static void add_images(Arena *arena, const Argument *argument, const VliwImage *images,
                       ContentsList *list) {
    for (int i = 0; i < max_int(1, argument->array_length); i++) {
        const VliwFormat *format = &images[i].format;
        if (images[i].bytes)
            ARRAY_PUSH(arena, list,
                       (Contents){.name = element_name(arena, argument, i),
                                  .bytes = images[i].bytes,
                                  .size = vliw_image_bytes(&images[i], images[i].levels),
                                  .type = {vliw_format_scalar(format), format->channel_count, 0},
                                  .format = format,
                                  .is_printed = images[i].was_written});
    }
}

// A struct is shown as unsigned words, or as bytes if it isn't made of words.
static ValueType printed_type(ValueType type, size_t size) {
    if (type.scalar != SCALAR_OPAQUE && size % (size_t)vliw_scalar_bytes(type.scalar) == 0)
        return type;
    return size % 4 ? (ValueType){SCALAR_U8, 1, 1} : (ValueType){SCALAR_U32, 1, 4};
}

ContentsList contents_of(Arena *arena, const Kernel *kernel, const Binding *binding,
                         const VliwRun *run) {
    ContentsList list = {0};
    for (int i = 0; i < kernel->arguments.count; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        const VliwArgumentValue *value = &binding->launch.arguments[i];
        if (value->kind == ARGUMENT_IMAGE)
            add_images(arena, argument, value->images, &list);
        else if (value->kind == ARGUMENT_BUFFER && value->is_given)
            ARRAY_PUSH(arena, &list,
                       (Contents){.name = argument->name,
                                  .bytes = value->bytes,
                                  .size = value->size,
                                  .type = printed_type(binding->types[i], value->size),
                                  .is_printed = value->was_written});
    }
    for (int i = 0; i < kernel->outputs.count; i++)
        ARRAY_PUSH(arena, &list,
                   output_contents(arena, &kernel->outputs.items[i], &binding->launch, run, i));
    return list;
}

// Walks the numbers of some contents, passing over a vector's padding.
typedef struct {
    const Contents *contents;
    size_t next; // counts the padding too
    NumberText number;
    int component;
    bool is_discarded;
} Cursor;

static bool next_number(Cursor *cursor) {
    const Contents *contents = cursor->contents;
    ValueType type = contents->type;
    size_t stride = (size_t)type_stride(type);
    size_t size = (size_t)(contents->format ? contents->format->channel_bytes
                                            : vliw_scalar_bytes(type.scalar));
    cursor->next += cursor->next % stride >= (size_t)max_int(1, type.components);
    if ((cursor->next + 1) * size > contents->size)
        return false;
    const uint8_t *bytes = contents->bytes + cursor->next * size;
    uint8_t channel[4];
    if (contents->format)
        vliw_store_bytes(channel, vliw_channel_load(contents->format, bytes), 4);
    cursor->number = number_text(type.scalar, contents->format ? channel : bytes);
    cursor->component = (int)(cursor->next % stride);
    cursor->is_discarded = contents->discarded && contents->discarded[cursor->next / stride];
    cursor->next++;
    return true;
}

static int element_columns(Cursor cursor) {
    int columns = 0;
    do
        columns += (int)strlen(cursor.number.text) + 2;
    while (cursor.component + 1 < cursor.contents->type.components && next_number(&cursor));
    return columns;
}

static void print_text(const Console *console, const Contents *contents) {
    enum { INDENT = 4 };
    static const char discarded[] = "discarded";
    console_print(console, STYLE_BOLD, "%s", contents->name);
    fputs(" =", console->stream);
    int column = console_width(console_safe(console->arena, contents->name)) + 2;
    bool is_first = true;
    for (Cursor cursor = {.contents = contents}; next_number(&cursor); is_first = false) {
        if (cursor.is_discarded && cursor.component > 0)
            continue;
        const char *text = cursor.is_discarded ? discarded : cursor.number.text;
        int wanted = cursor.component || cursor.is_discarded ? (int)strlen(text) + 2
                                                             : element_columns(cursor);
        if (!is_first)
            column += fputc(',', console->stream) != EOF;
        if (!is_first && column + wanted > PAGE_COLUMNS)
            column = fprintf(console->stream, "\n%*s", INDENT - 1, "") - 1;
        column += fprintf(console->stream, " %s", text);
    }
    fputc('\n', console->stream);
}

void contents_print_text(const Console *console, ContentsList list) {
    for (int i = 0; i < list.count; i++)
        if (list.items[i].is_printed)
            print_text(console, &list.items[i]);
}

static void dump(FILE *stream, json_t *value, size_t flags) {
    json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12) | flags);
    json_decref(value);
}

static void print_json(FILE *stream, const Contents *contents) {
    dump(stream, json_from_text(contents->name), 0);
    fputs(": [", stream);
    const char *separator = "";
    for (Cursor cursor = {.contents = contents}; next_number(&cursor); separator = ", ") {
        const char *quote = cursor.number.is_finite || cursor.is_discarded ? "" : "\"";
        fprintf(stream, "%s%s%s%s", separator, quote,
                cursor.is_discarded ? "null" : cursor.number.text, quote);
    }
    fputc(']', stream);
}

static json_t *sizes_to_json(const uint32_t sizes[3]) {
    return json_from_sizes((int64_t[]){sizes[0], sizes[1], sizes[2]});
}

static void add_counts(json_t *object, const VliwCounts *counts) {
    const struct {
        const char *name;
        int64_t total;
    } rows[] = {{"bundles", counts->bundles},
                {"alu_ops", counts->alu_ops},
                {"fetches", counts->fetches},
                {"stores", counts->stores},
                {"lds_ops", counts->lds_ops},
                {"barriers", counts->barriers},
                {"fetched_bytes", counts->fetched_bytes},
                {"stored_bytes", counts->stored_bytes}};
    json_t *totals = json_pack("{sI}", "wavefronts", (json_int_t)counts->wavefronts),
           *means = json_object();
    for (int i = 0; i < COUNT_OF(rows); i++) {
        json_object_set_new(totals, rows[i].name, json_integer(rows[i].total));
        json_object_set_new(means, rows[i].name,
                            json_from_number((double)rows[i].total / (double)counts->wavefronts));
    }
    json_t *lanes = json_from_number((double)counts->bundle_lanes / (double)counts->bundles);
    json_object_set(totals, "active_lanes", lanes);
    json_object_set_new(means, "active_lanes", lanes);
    json_object_set_new(object, "counts", totals);
    json_object_set_new(object, "per_wavefront", means);
}

void run_print_json(FILE *stream, const Result *result, const VliwLaunch *launch,
                    const VliwRun *run, ContentsList list) {
    json_t *object =
        json_pack("{so so so so s{so so so}}", "file", json_from_text(result->file), "kernel",
                  json_from_text(result->program->kernel->name), "gpu",
                  json_from_text(result->gpu->id), "defines", defines_to_json(result->defines),
                  "launch", "global", sizes_to_json(launch->global), "local",
                  sizes_to_json(launch->local), "offset", sizes_to_json(launch->offset));
    add_counts(object, &run->counts);
    fputs("\n    {", stream);
    dump(stream, object, JSON_EMBED);
    fputs(",\n     \"outputs\": {", stream);
    const char *separator = "";
    for (int i = 0; i < list.count; i++) {
        if (!list.items[i].is_printed)
            continue;
        fprintf(stream, "%s\n      ", separator);
        print_json(stream, &list.items[i]);
        separator = ",";
    }
    fputs("}}", stream);
}
