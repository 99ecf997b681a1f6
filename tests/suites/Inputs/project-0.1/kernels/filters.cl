#include "index.h"

kernel void scale(global REAL *v) { v[INDEX] *= GAIN * ROUNDS; }

kernel void sum(global const int *v, global int *out, int n) {
    int total = 0;
    for (int k = 0; k < n; k++)
        total += v[k * 65536 + INDEX];
    while (v[total] > 3)
        if (v[++total] < 9)
            out[total] = 0;
    out[INDEX] = total;
}
