#include "probe/arguments/contents.h"

#include "support/string_list.h"

enum { ON_CHIP_ALIGNMENT = 16, BUFFER_SPACING_BITS = 40 };

static void give_bytes(ObjectContents *contents, const uint8_t *bytes, size_t size) {
    contents->data = (Data){.size = size, .listed = bytes, .period = size};
    contents->is_given = bytes && size;
}

static bool read_buffer(const Spelling *spelling, ValueType type, ObjectContents *contents) {
    contents->is_null = string_equal(spelling->text, "null");
    if (contents->is_null)
        return true;
    if (!data_read(spelling, spelling->text, type, &contents->data))
        return false;
    contents->is_given = true;
    return contents->data.size || spelling_error(spelling, "this is empty");
}

static bool read_whole(const Spelling *spelling, const Argument *argument,
                       ObjectContents *contents) {
    switch (argument->kind) {
    case ARGUMENT_LOCAL:
        return data_read_local(spelling, &contents->bytes);
    case ARGUMENT_BUFFER:
        return read_buffer(spelling, argument->type, contents);
    case ARGUMENT_UNIFORMS:
        return read_buffer(spelling, (ValueType){SCALAR_OPAQUE, 1, 1}, contents);
    case ARGUMENT_VALUE: {
        uint8_t *bytes = ARENA_ARRAY(spelling->arena, uint8_t, argument->type.bytes);
        give_bytes(contents, bytes, (size_t)argument->type.bytes);
        return data_read_value(spelling, spelling->text, argument->type, bytes);
    }
    default: // an image or a sampler, which only the emulator reads
        return true;
    }
}

static bool read_member(const Spelling *spelling, ValueType type, int offset,
                        ObjectContents *contents) {
    if (!spelling->text)
        return true;
    uint8_t *bytes = ARENA_ARRAY(spelling->arena, uint8_t, type.bytes);
    ARRAY_PUSH(spelling->arena, &contents->members, (GivenMember){offset, type.bytes, bytes});
    return data_read_value(spelling, spelling->text, type, bytes);
}

static bool read_argument(Spelling spelling, const Launch *launch, const Argument *argument,
                          ObjectContents *contents) {
    if (spelling.text && !read_whole(&spelling, argument, contents))
        return false;
    for (int i = 0; i < argument->uniforms.count; i++) {
        const Uniform *member = &argument->uniforms.items[i];
        Spelling own = spelling_of_member(spelling, launch->arguments, argument, member);
        if (!read_member(&own, member->type, member->offset_bytes, contents))
            return false;
    }
    return true;
}

static Spelling spelling_of(Arena *arena, const Launch *launch, const char *name, int seed,
                            Diagnostics *diagnostics) {
    const char *text = name ? named_value(launch->arguments, name) : NULL;
    return (Spelling){arena, name, text, diagnostics, launch->files, .seed = seed};
}

static bool read_variables(Arena *arena, const Slice *slice, const Launch *launch,
                           ObjectContents *all, Diagnostics *diagnostics) {
    int64_t used[SPACE_IMAGE] = {0};
    for (int i = 0; i < slice->objects.count; i++) {
        const SliceObject *object = &slice->objects.items[i];
        all[i].bytes = object->bytes ? object->bytes : all[i].bytes;
        all[i].base = space_is_on_chip(object->space) ? used[object->space]
                                                      : (i + INT64_C(1)) << BUFFER_SPACING_BITS;
        used[object->space] += round_up(all[i].bytes, ON_CHIP_ALIGNMENT);
        Spelling spelling = spelling_of(arena, launch, object->name, i, diagnostics);
        bool is_host_filled = object->argument == NO_ARGUMENT && !space_is_on_chip(object->space);
        if (object->contents)
            give_bytes(&all[i], object->contents, (size_t)object->bytes);
        else if (is_host_filled && spelling.text && !read_buffer(&spelling, object->type, &all[i]))
            return false;
    }
    // A number may also be set by the name under which a guess of it is reported.
    for (int i = 0; i < slice->inputs.count; i++) {
        const SliceInput *input = &slice->inputs.items[i];
        Spelling spelling = spelling_of(arena, launch, input->name, input->object, diagnostics);
        ValueType type = {input->scalar, 1, scalar_bytes(input->scalar)};
        if (!read_member(&spelling, type, input->offset_bytes, &all[input->object]))
            return false;
    }
    return true;
}

ObjectContents *contents_read(Arena *arena, const Kernel *kernel, const Slice *slice,
                              const Launch *launch, Diagnostics *diagnostics) {
    ObjectContents *all =
        ARENA_ARRAY(arena, ObjectContents, slice ? slice->objects.count : kernel->arguments.count);
    for (int i = 0; i < launch->caught.count; i++) {
        const CaughtArgument *caught = &launch->caught.items[i];
        if (caught->argument >= kernel->arguments.count)
            continue;
        give_bytes(&all[caught->argument], caught->bytes, caught->size);
        all[caught->argument].bytes = (int64_t)caught->size;
    }
    for (int i = 0; i < kernel->arguments.count; i++) {
        const Argument *argument = &kernel->arguments.items[i];
        if (!read_argument(spelling_of(arena, launch, argument->name, i, diagnostics), launch,
                           argument, &all[i]))
            return NULL;
    }
    return !slice || read_variables(arena, slice, launch, all, diagnostics) ? all : NULL;
}

static const GivenMember *member_at(const ObjectContents *contents, int64_t offset) {
    for (int i = contents->members.count - 1; i >= 0; i--) {
        const GivenMember *member = &contents->members.items[i];
        if (offset >= member->offset && offset < member->offset + member->size)
            return member;
    }
    return NULL;
}

bool contents_load(const ObjectContents *contents, int64_t offset, int bytes, uint64_t *bits) {
    *bits = contents->is_given ? data_load(&contents->data, (uint64_t)offset, bytes) : 0;
    int given = 0;
    for (int i = 0; i < bytes && contents->members.count; i++) {
        const GivenMember *member = member_at(contents, offset + i);
        if (member)
            *bits = (*bits & ~(UINT64_C(0xFF) << 8 * i)) |
                    (uint64_t)member->bytes[offset + i - member->offset] << 8 * i;
        given += member != NULL;
    }
    return contents->is_given || given == bytes;
}
