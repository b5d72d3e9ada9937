#include "cluster/master/throttle.h"

#include <math.h>

/* A round costs much the same for one result as for many, so they gather while it rests, for this
 * many times what it cost. Rounds thus take a quarter of the time at most, and full scans a tenth.
 */
#define ROUND_REST 3.0
#define FULL_SCAN_REST 9.0
#define FULL_SCAN_SECONDS 0.02
#define QUIET_SECONDS 0.25 /* more, until a full scan that no result has called for */

#define WINDOW_SECONDS 0.25
#define BUSY_MOST 0.5
#define BUSY_LEAST 0.3
#define OVERLOAD_STEP 0.25F
#define OVERLOAD_MOST 8.0F

double throttle_rest(const Throttle *throttle, double now, bool news) {
    return fmax(throttle->round_at, news ? 0 : throttle->full_scan_at + QUIET_SECONDS) - now;
}

Duty throttle_duty(const Throttle *throttle, double now, bool news) {
    if (throttle_rest(throttle, now, news) > 0)
        return DUTY_NONE;
    return now >= throttle->full_scan_at ? DUTY_FULL_SCAN : DUTY_ROUND;
}

void throttle_hurry(Throttle *throttle) {
    throttle->round_at = throttle->full_scan_at = -INFINITY;
}

void throttle_scheduled(Throttle *throttle, double now, Duty duty, double cost) {
    if (duty == DUTY_FULL_SCAN)
        throttle->full_scan_at = now + fmax(FULL_SCAN_SECONDS, FULL_SCAN_REST * cost);
    else
        throttle->round_at = now + ROUND_REST * cost;
}

float throttle_worked(Throttle *throttle, double now, double cost) {
    throttle->work_seconds += cost;
    throttle->window_work += cost;
    if (now - throttle->window_at < WINDOW_SECONDS)
        return throttle->overload;
    double busy = throttle->window_work / (now - throttle->window_at);
    if (busy > BUSY_MOST)
        throttle->overload = fminf(throttle->overload + OVERLOAD_STEP, OVERLOAD_MOST);
    else if (busy < BUSY_LEAST)
        throttle->overload = fmaxf(throttle->overload - OVERLOAD_STEP, 0);
    throttle->window_at = now;
    throttle->window_work = 0;
    return throttle->overload;
}
