/* When the master runs a round of the scheduler, and how large it needs jobs to be, so that it
 * keeps up with any number of workers. It is told the time and what each thing cost, in seconds. A
 * zeroed Throttle is ready. */
#ifndef SPROUTS_CLUSTER_MASTER_THROTTLE_H
#define SPROUTS_CLUSTER_MASTER_THROTTLE_H

#include <stdbool.h>

typedef enum {
    DUTY_NONE,
    DUTY_ROUND,     /* schedule where results have changed the tree */
    DUTY_FULL_SCAN, /* the same, and look at the rest of the tree again too */
} Duty;

typedef struct {
    double work_seconds; /* in all */
    double round_at, full_scan_at;
    double window_at, window_work;
    float overload;
} Throttle;

/* What is due, with or without results since the last round. */
Duty throttle_duty(const Throttle *throttle, double now, bool news);

/* How long until something is. */
double throttle_rest(const Throttle *throttle, double now, bool news);

/* Makes a full scan due at once. */
void throttle_hurry(Throttle *throttle);

void throttle_scheduled(Throttle *throttle, double now, Duty duty, double cost);

/* Counts any work, scheduling included. Returns the overload: how many times the size of jobs is to
 * be doubled. It rises while the master is busy for more than half of the time. */
float throttle_worked(Throttle *throttle, double now, double cost);

#endif
