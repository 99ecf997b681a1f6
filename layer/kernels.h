// Kernels, with the arguments that the program has set.
#pragma once

#include "layer/layer.h"

typedef struct {
    bool is_set;
    bool is_shared; // `bytes` hold a pointer into shared virtual memory
    size_t size;
    void *bytes; // NULL for local memory, or a null buffer
} SetArgument;

typedef struct {
    int references; // 0 if it is not ours
    cl_program program;
    int program_id;
    bool is_stub;
    char name[MAX_KERNEL_NAME];
    cl_uint argument_count;
    SetArgument *arguments;
    bool has_facts;
    KernelFacts facts;
} KernelRecord;

// NULL for a kernel of a program that has no source.
KernelRecord *kernel_record(cl_kernel kernel);

// Has it compiled for the card if need be: for groups of `local`, which may be NULL.
const KernelFacts *kernel_facts(KernelRecord *kernel, const int64_t local[3]);

// With the arguments that the program has sized.
cl_ulong kernel_local_bytes(KernelRecord *kernel);

LayerQuestion question_about(const KernelRecord *kernel, LayerTopic topic);
