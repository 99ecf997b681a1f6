// What a command may add to the HTML report, besides its analyses.
#pragma once

#include "report/report.h"
#include "results/json.h"

// For the page's scripts, which find it by `kind`: see page/report/model.js. Call it between the
// format's `begin` and `end`. Takes the reference.
void html_add_data(Report *report, const char *kind, json_t *data);
