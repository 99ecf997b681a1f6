#include "rules/settings/budgets.h"

#include "results/fields.h"
#include "rules/settings/gpus.h"
#include "support/string_list.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

static const char *read_word(Entry entry, const FieldInfo *field) {
    Arena *arena = entry.reader->arena;
    StringList units = {0};
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        ARRAY_PUSH(arena, &units, limit_id(limit));
    if (field->better != BETTER_NEITHER)
        entry_error(entry, "the budget on '%s' takes a number, without quotes", field->name);
    if (strcmp(field->name, "bottleneck") != 0)
        return entry_string(entry);
    int unit = entry_choice(entry, strings_join(arena, units, "|"));
    return unit < 0 ? NULL : units.items[unit];
}

static void read_bounds(Entry entry, const FieldInfo *field, GpuList own_gpus, Budget *budget) {
    Entries members = entry_members(entry);
    for (int i = 0; i < members.count; i++) {
        Entry member = members.items[i];
        if (strcmp(member.key, "min") == 0)
            budget->min = entry_number(member, -INFINITY, INFINITY);
        else if (strcmp(member.key, "max") == 0)
            budget->max = entry_number(member, -INFINITY, INFINITY);
        else if (strcmp(member.key, "equals") == 0)
            budget->equals = read_word(member, field);
        else if (strcmp(member.key, "gpus") == 0)
            budget->gpus = settings_gpu_list(member, own_gpus);
        else
            entry_unknown(member, "key",
                          strings_split(entry.reader->arena, "min max equals gpus", " "));
    }
    int others = json_object_get(entry.value, "gpus") ? 1 : 0;
    if (members.count == others)
        entry_error(entry, "the budget on '%s' needs min, max or equals", budget->field);
}

// A bare number is the worst that the field may be, and a bare string what it must be.
static void read_budget(Entry entry, const FieldInfo *field, GpuList own_gpus, RulePolicy *policy) {
    Budget budget = {field->name, NAN, NAN, .location = entry_location(entry)};
    if (json_is_string(entry.value))
        budget.equals = read_word(entry, field);
    else if (!json_is_number(entry.value))
        read_bounds(entry, field, own_gpus, &budget);
    else if (field->better == BETTER_LESS)
        budget.max = json_number_value(entry.value);
    else if (field->better == BETTER_MORE)
        budget.min = json_number_value(entry.value);
    else
        entry_error(entry, "say { min = N } or { max = N } for '%s'", field->name);
    ARRAY_PUSH(entry.reader->arena, &policy->budgets, budget);
}

// `prefix` is "occupancy." inside `occupancy = { ... }`.
static void read_fields(Entry entry, const char *prefix, GpuList own_gpus, RulePolicy *policy) {
    Arena *arena = entry.reader->arena;
    Entries members = entry_members(entry);
    for (int i = 0; i < members.count; i++) {
        Entry member = members.items[i];
        member.key = arena_printf(arena, "%s%s", prefix, member.key);
        const FieldInfo *field = field_find(member.key);
        if (field) {
            Entries items =
                json_array_size(member.value) ? entry_items(member) : (Entries){&member, 1, 1};
            for (int k = 0; k < items.count; k++)
                read_budget(items.items[k], field, own_gpus, policy);
            continue;
        }
        const char *longer = arena_printf(arena, "%s.", member.key);
        StringList names = {0};
        bool is_group = false;
        for (int k = 0; k < field_count(); k++) {
            ARRAY_PUSH(arena, &names, field_at(k)->name);
            is_group |= starts_with(field_at(k)->name, longer);
        }
        if (is_group)
            read_fields(member, longer, own_gpus, policy);
        else
            entry_unknown(member, "field", names);
    }
}

void settings_budgets(Entry entry, GpuList own_gpus, RulePolicy *policy) {
    read_fields(entry, "", own_gpus, policy);
}
