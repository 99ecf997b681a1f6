// A worker as its parent sees it: a process that is started, watched and buried.
#pragma once

#include "driver/workers/job.h"

#include <signal.h>
#include <sys/types.h>

enum { KEPT_NOISE_BYTES = 1024 };

typedef enum { KILLED_NOT, KILLED_FOR_TIME, KILLED_FOR_MEMORY } Killed;

typedef struct {
    pid_t process;  // 0 if this place is free
    int descriptor; // its stdout and stderr, which end when it does
    Desk *desk;
    Killed killed;
    char noise[KEPT_NOISE_BYTES + 1]; // the first of what it printed
    size_t noise_length;
} Worker;

// Forks a worker for the target, with `signals` as its mask. False if the system refuses.
bool worker_start(Worker *worker, const Queue *queue, const Job *job, int target,
                  const sigset_t *signals);

// Reads what the worker has printed. Returns false once it has ended.
bool worker_listen(Worker *worker);

// Kills the worker if it is over a cap.
void worker_enforce_caps(Worker *worker, const AnalyzeOptions *options);

// Waits for a worker that has ended, and records what it left unfinished as that step's failure.
// `job` is the one at its desk, which takes the desk over; NULL if that has been delivered.
void worker_bury(Worker *worker, Job *job, const AnalyzeOptions *options);

// Kills the worker, waits for it, and releases its records.
void worker_abandon(Worker *worker);
