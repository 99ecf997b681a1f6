// The setters of the option table: each checks one kind of value and stores it.
#pragma once

#include "driver/options/option_table.h"

// These store at the option's offset.
OptionSetter option_set_flag, option_set_string, option_add_string, option_set_number,
    option_set_int, option_set_int64, option_add_named_value, option_add_variation,
    option_add_line_value;

OptionSetter option_add_archs, option_add_gpus, option_add_build_option, option_set_language,
    option_set_stage, option_set_wave, option_set_launch_cost, option_set_filter, option_set_emit,
    option_set_format, option_set_fail_on, option_set_tolerance;

// The format that has this id, whatever its case, or NULL.
const ReportFormat *format_find(const char *id);
