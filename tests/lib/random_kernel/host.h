// What the C version of a random kernel needs of OpenCL. The threads of a group are coroutines,
// which take turns from one barrier to the next.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __int128 Wide;
typedef void Kernel(uint *out, const uint *in, uint rounds);

enum { MAX_GROUP_SIZE = 256, STACK_BYTES = 1 << 16 };

// OpenCL's built-ins take no context, so this is the one thing that they can all see.
static struct {
    Kernel *kernel;
    uint *out;
    const uint *in;
    uint rounds, group_size, group, thread, running;
    bool finished[MAX_GROUP_SIZE];
    ucontext_t scheduler, threads[MAX_GROUP_SIZE];
    char stacks[MAX_GROUP_SIZE][STACK_BYTES];
} launch;

#define __global
#define __local static
#define get_local_id(dimension) launch.thread
#define get_global_id(dimension) (launch.group * launch.group_size + launch.thread)
#define barrier(fence) swapcontext(&launch.threads[launch.thread], &launch.scheduler)
#define fabs(x) _Generic(x, float: fabsf, double: fabs)(x)

#define STORE(vector, ...) memcpy(vector, (__typeof__(vector)){__VA_ARGS__}, sizeof(vector))
#define STORE_TAME(vector, ...)                                                                    \
    do {                                                                                           \
        STORE(vector, __VA_ARGS__);                                                                \
        for (size_t lane = 0; lane < sizeof(vector) / sizeof *(vector); lane++)                    \
            (vector)[lane] = tame_double((vector)[lane]);                                          \
    } while (0)

static inline double tame_double(double x) {
    return fabs(x) >= 0x1p-12 && fabs(x) <= 0x1p12 ? x : 1.375;
}

static inline float tame_float(float x) {
    return (float)tame_double(x);
}

static inline uint as_uint(float x) {
    uint bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline ulong as_ulong(double x) {
    ulong bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline Wide wide_min(Wide a, Wide b) {
    return a < b ? a : b;
}

static inline Wide wide_max(Wide a, Wide b) {
    return a > b ? a : b;
}

static inline Wide wide_abs(Wide a) {
    return a < 0 ? -a : a;
}

static inline Wide wide_clamp(Wide value, int bits, bool is_signed) {
    Wide end = (Wide)1 << (bits - is_signed);
    return wide_max(is_signed ? -end : 0, wide_min(value, end - 1));
}

static inline ulong bits_rotated(ulong value, ulong count, int bits) {
    ulong rotated = 0;
    for (int bit = 0; bit < bits; bit++)
        rotated |= (value >> bit & 1) << (bit + count) % bits;
    return rotated;
}

static inline int bits_set(ulong value, int bits) {
    int count = 0;
    for (int bit = 0; bit < bits; bit++)
        count += value >> bit & 1;
    return count;
}

static inline int bits_leading_zeros(ulong value, int bits) {
    int count = 0;
    while (count < bits && !(value >> (bits - 1 - count) & 1))
        count++;
    return count;
}

static inline void run_thread(void) {
    launch.kernel(launch.out, launch.in, launch.rounds);
    launch.finished[launch.thread] = true;
    launch.running--;
}

static inline void run_group(void) {
    for (uint thread = 0; thread < launch.group_size; thread++) {
        ucontext_t *context = &launch.threads[thread];
        getcontext(context);
        context->uc_stack = (stack_t){.ss_sp = launch.stacks[thread], .ss_size = STACK_BYTES};
        context->uc_link = &launch.scheduler;
        makecontext(context, run_thread, 0);
        launch.finished[thread] = false;
    }
    for (launch.running = launch.group_size; launch.running > 0;)
        for (launch.thread = 0; launch.thread < launch.group_size; launch.thread++)
            if (!launch.finished[launch.thread])
                swapcontext(&launch.scheduler, &launch.threads[launch.thread]);
}

// Runs a launch, and writes its output to stdout.
static inline void run(Kernel *kernel, uint group_size, uint groups, uint rounds, const uint *in,
                       size_t output_words) {
    launch.kernel = kernel;
    launch.group_size = group_size;
    launch.rounds = rounds;
    launch.in = in;
    launch.out = calloc(output_words, sizeof(uint));
    for (launch.group = 0; launch.group < groups; launch.group++)
        run_group();
    fwrite(launch.out, sizeof(uint), output_words, stdout);
    free(launch.out);
}
