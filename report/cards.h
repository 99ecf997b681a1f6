// The list of GPUs.
#pragma once

#include "gpus/gpus.h"
#include "report/console.h"

void cards_print_text(const Console *console, GpuList gpus);
void cards_print_json(const Console *console, GpuList gpus);
void cards_print_csv(const Console *console, GpuList gpus);
