// Shares of the ALU cost as --annotate prints them: rounded so that they still add up to 100%.
#pragma once

#include "report/console.h"

typedef struct {
    int *thousandths;
    int count, most;
} Shares;

enum { SHARE_COLUMNS = 8 };

Shares shares_round(Arena *arena, const double *shares, int count);

// "»  41.3%", with the mark on the hottest.
void shares_print(const Console *console, const Shares *shares, int index);

Style shares_style(const Shares *shares, int index);
