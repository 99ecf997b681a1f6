// A worker's way from one file to the next.
#include "driver/workers/job.h"

#include <sys/eventfd.h>
#include <sys/resource.h>

// A worker that has run for longer, or grown larger, begins nothing new. What it leaves in memory
// would count against the next file's cap, and beside such work a new process costs nothing.
static const double RETIRING_SECONDS = 2, RETIRING_SHARE_OF_CAP = 0.125;

bool process_has_grown(int cap_mib) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) != 0 ||
           (double)usage.ru_maxrss / 1024 > RETIRING_SHARE_OF_CAP * cap_mib;
}

void desk_report(Desk *desk, int target) {
    desk->target = target;
    desk->is_done = target == NO_TARGET;
    eventfd_write(desk->bell, 1);
}

static int claim_next(Desk *desk, const Queue *queue) {
    desk->family_started_seconds = desk->target_started_seconds = monotonic_seconds();
    desk->is_done = false;
    for (int job = desk->job; job < queue->count; job++)
        for (Family family = 0; family < FAMILY_COUNT; family++) {
            desk->job = job;
            desk->family = family;
            int target = job_claim_family(queue->jobs[job], family);
            if (target >= 0)
                return target;
        }
    return NO_TARGET;
}

void desk_work(Desk *desk, const Queue *queue) {
    double retiring_seconds = monotonic_seconds() + RETIRING_SECONDS;
    desk->bell = queue->bell;
    // A compiler that has failed may have left its state in pieces.
    while (desk->target != NO_TARGET && job_work(queue->jobs[desk->job], desk, retiring_seconds) &&
           monotonic_seconds() < retiring_seconds && !process_has_grown(queue->memory_mib))
        desk_report(desk, claim_next(desk, queue));
}
