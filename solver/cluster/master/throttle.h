/* When the master deals, and how large it needs jobs to be, so that it keeps up with any number of
 * workers. It is told the time and what each thing cost, in seconds. A zeroed Throttle is ready. */
#ifndef SPROUTS_CLUSTER_MASTER_THROTTLE_H
#define SPROUTS_CLUSTER_MASTER_THROTTLE_H

#include <stdbool.h>

typedef enum {
    DUTY_NONE,
    DUTY_ROUND,  /* deal where results have changed the tree */
    DUTY_SURVEY, /* deal, and look at the rest of the tree again too */
} Duty;

typedef struct {
    double work_seconds; /* in all */
    double round_at, survey_at;
    double window_at, window_work;
    float strain;
} Throttle;

/* What is due, with or without results since the last round. */
Duty throttle_duty(const Throttle *throttle, double now, bool news);

/* How long until something is. */
double throttle_rest(const Throttle *throttle, double now, bool news);

/* Makes a survey due at once. */
void throttle_hurry(Throttle *throttle);

void throttle_dealt(Throttle *throttle, double now, Duty duty, double cost);

/* Counts any work, dealing included. Returns the strain: how often jobs are to be doubled in size,
 * which rises while the master is busy for more than half of the time. */
float throttle_worked(Throttle *throttle, double now, double cost);

#endif
