// What holds the expected time above the ceiling's, in words.
#pragma once

#include "estimators/estimate.h"

const char *reason_text(Arena *arena, const Estimate *estimate, const Gpu *gpu);

const char *server_name(ServerKind server); // "the ALU"
