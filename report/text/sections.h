// The parts of the text report, each of which speaks of one kernel on all its GPUs.
#pragma once

#include "report/figures.h"
#include "report/table.h"

typedef struct {
    const Console *console;
    Arena *arena;
    const Analysis *analysis;
    const Kernel *kernel;
    const Result *results;
    int count;
} KernelView;

void print_section_heading(const KernelView *view, const char *heading);

// Starts a table whose first column names the GPU, and starts a row of it.
Table gpu_table(const KernelView *view);
void gpu_row(Table *table, const Gpu *gpu);

// A column under the heading that the field table gives it.
void field_column(Table *table, const char *field, Alignment alignment);

void print_summary(const KernelView *view);
void print_explanation(const KernelView *view);

// What the headings of the tables mean; once for a whole report.
void print_glossary(const Console *console);
