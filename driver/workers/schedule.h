// Which task a free worker should do next.
//
// One worker does all of a file's targets that have the same back end, which is the least work in
// all. Only when that leaves cores idle do others join a file that is taking long. They have to
// parse it again, and have nothing to reuse for a sibling chip, so they join only where that pays.
#pragma once

#include "pipeline/task.h"

typedef struct {
    int workers;            // that are on the task
    double started_seconds; // when the first began; 0 before
} TaskProgress;

// A request, and how far its tasks have got.
typedef struct {
    TaskList tasks;
    TaskProgress *progress; // for each task
    ARRAY(Arena *) arenas;  // of ended workers, which hold no later job's results
} Job;

typedef struct {
    Job *job; // NULL for none
    int task;
} Assignment;

// What follows on from a worker's last task, so that it can reuse what it has compiled. A worker
// that is spent is given only what would be worse without it.
Assignment schedule_follow_up(Assignment last, bool is_spent);

// Otherwise, among these jobs: the first that lacks a worker, else the first that needs help.
Assignment schedule_fresh(Job *jobs, int count);

// Whether one worker would do both tasks.
bool tasks_go_together(const Task *a, const Task *b);

bool job_is_done(const Job *job);
