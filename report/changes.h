// What `kanalyze diff` prints.
#pragma once

#include "report/console.h"
#include "results/comparison.h"

void changes_print_text(const Console *console, Pairs pairs);
void changes_print_json(const Console *console, Pairs pairs);
void changes_print_csv(const Console *console, Pairs pairs);
