// The work on one Request, laid out in memory that the parent and its workers share.
//
// A worker opens a target by compiling the file to a module, then claims its kernels one at a time,
// so that several workers can share a large file and a crash costs only the kernel at hand.
#pragma once

#include "driver/analyze.h"

#include <stdatomic.h>

enum { WHOLE_FILE = -1 };

// A parse can serve several targets of one family, so a worker keeps to one.
typedef enum { FAMILY_R600, FAMILY_AMDGCN, FAMILY_COUNT } Family;

// What came of one step: compiling the file for a target, or one kernel of it.
typedef struct Record {
    const struct Record *previous;
    int target;
    int kernel; // its index in the file, or WHOLE_FILE
    const char *kernel_name;
    Location location; // the kernel's
    Diagnostics diagnostics;
    SourceFiles sources; // of WHOLE_FILE
    const Program *program;
    Estimate **estimates; // one for each of the target's GPUs
} Record;

typedef struct {
    const Target *target;
    GpuList gpus;
    Family family;
    atomic_bool opened;
    atomic_int kernel_count; // INT_MAX until it is known
    atomic_int next_kernel;
} TargetWork;

// One worker's own memory, and how far it has got.
typedef struct {
    Arena *arena;
    _Atomic(const Record *) last_record;
    _Atomic(const Record *) unfinished; // the step at hand, or NULL between steps
    atomic_int target;
    _Atomic(double) target_started_seconds;
} Desk;

// A kernel that ran out of time on one target, and is not tried on the rest of the family.
typedef struct {
    const char *kernel_name;
    Diagnostic diagnostic;
} Hang;

typedef struct {
    const Request *request;
    struct GcnGenerators *generators; // in the parent's memory, so each worker has its own copy
    Arena *arena;                     // shared, but only the parent allocates from it
    ARRAY(TargetWork) targets;
    ARRAY(Desk *) desks;
    Hang hangs[FAMILY_COUNT];
    const Record *last_failure; // the records that the parent writes for workers that died
} Job;

Job *job_create(const Request *request);
void job_destroy(Job *job);

Desk *job_add_desk(Job *job, int target);

// Claims a target of the family that nobody has opened. Returns its index, or -1.
int job_claim_target(Job *job, Family family);

// Likewise one that can likely reuse what was compiled for `target`.
int job_claim_sibling(Job *job, const Target *target);

// The kernels of an opened target that nobody has claimed; INT_MAX if they are not yet counted.
int target_unclaimed_kernels(const TargetWork *work);

// Records a failure in place of what a step would have given.
void job_fail(Job *job, int target, int kernel, const char *kernel_name, Diagnostic diagnostic);

// Merges the records in an order that doesn't depend on who made them. The analysis points into
// `arena` and the job.
Analysis job_collect(Arena *arena, const Job *job);

// In a worker: does the desk's target, then others of its family while there are any.
void job_work(Job *job, Desk *desk);

double monotonic_seconds(void);
