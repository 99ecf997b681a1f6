// The work on one Request, laid out in memory that the parent and its workers share.
//
// A worker opens a target by compiling the file to a module, then claims its kernels one at a time,
// so that several workers can share a large file and a crash costs only the kernel at hand. It then
// goes on to work that nobody has begun, since a new process takes longer than a small file.
#pragma once

#include "driver/workers/analyze.h"

#include <stdatomic.h>

enum { WHOLE_FILE = -1, NO_TARGET = -1 };

// A parse can serve several targets of one family, so a worker takes them together.
// The slower comes first.
typedef enum { FAMILY_AMDGCN, FAMILY_R600, FAMILY_COUNT } Family;

// What came of one step: compiling the file for a target, or one kernel of it.
typedef struct Record {
    const struct Record *previous;
    int target;
    int kernel; // its index in the file, or WHOLE_FILE
    const char *kernel_name;
    Location location; // the kernel's
    Diagnostics diagnostics;
    SourceFiles sources;        // of WHOLE_FILE
    ShaderTables shader_tables; // likewise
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
    _Atomic(double) counted_seconds,
        parse_seconds; // when it became known, and what the module cost
} TargetWork;

// One worker's own memory, which holds its records, and how far it has got. A worker says where it
// is before it claims anything there.
typedef struct Desk {
    Arena *arena;
    const struct Desk *previous; // among those that end with the same job
    atomic_int job, target;      // the target is NO_TARGET until one is claimed
    _Atomic(Family) family;
    int bell;
    atomic_bool is_done;                // with that job, and only tidying up
    _Atomic(const Record *) unfinished; // the step at hand, or NULL between steps
    _Atomic(double) family_started_seconds, target_started_seconds;
} Desk;

// A kernel that ran out of time on one target, and is not tried on the rest of the family.
typedef struct {
    const char *kernel_name;
    Diagnostic diagnostic;
} Hang;

typedef struct {
    int index;
    const Request *request;
    struct GcnGenerators *generators; // in the parent's memory, so each worker has its own copy
    Arena *arena;                     // shared, but only the parent allocates from it
    ARRAY(TargetWork) targets;
    const Desk *last_desk; // of the workers that ended here, to be released with this job
    Hang hangs[FAMILY_COUNT];
    _Atomic(const Record *) last_record;
} Job;

// The jobs that a worker may go on to: those that existed when it was forked.
typedef struct {
    Job *const *jobs;
    int count;
    int memory_mib; // the cap
    int bell;       // an eventfd that wakes the parent
} Queue;

Job *job_create(const Request *request, int index);
void job_destroy(Job *job);

// For a worker that starts on a target that has been claimed.
Desk *desk_create(const Job *job, int target);

// In a worker: tells the parent that it is at this target of its job, or with NO_TARGET at none.
void desk_report(Desk *desk, int target);

void job_add_record(Job *job, Record *record);

// Claims a target of the family that nobody has opened. Returns its index, or -1.
int job_claim_target(Job *job, Family family);

// Likewise, but only if nobody has begun on the family.
int job_claim_family(Job *job, Family family);

// Likewise one that can likely reuse what was compiled for `target`.
int job_claim_sibling(Job *job, const Target *target);

// The kernels of an opened target that nobody has claimed; INT_MAX if they are not yet counted.
int target_unclaimed_kernels(const TargetWork *work);

// Records a failure in place of what a step would have given.
void job_fail(Job *job, int target, int kernel, const char *kernel_name, Diagnostic diagnostic);

// Merges the records in an order that doesn't depend on who made them. The analysis points into
// `arena` and the job.
Analysis job_collect(Arena *arena, const Job *job);

// In a worker: does the desk's target and its siblings, and until that time the rest of the family.
// Returns false if anything failed.
bool job_work(Job *job, Desk *desk, double retiring_seconds);

// In a worker: does the desk's job, then others while there are any and the worker is fresh.
void desk_work(Desk *desk, const Queue *queue);

// Whether this process holds so much that what it passes on would weigh against the cap.
bool process_has_grown(int cap_mib);

double monotonic_seconds(void);
