/* The signals that stop a run cleanly, and a watchdog for calls that may never return. */
#ifndef SPROUTS_CLUSTER_NET_STOP_H
#define SPROUTS_CLUSTER_NET_STOP_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

/* From now on SIGUSR1, SIGINT, SIGTERM and SIGHUP only set a flag. SIGHUP stays ignored under
 * nohup. */
void stop_catch_signals(void);

/* The last such signal, or 0. */
int stop_signal(void);

/* Waits for a semaphore. False if the seconds pass or a signal comes first. */
bool stop_wait(sem_t *semaphore, double seconds);

typedef struct {
    int seconds;
    int status;
    const char *message;    /* may be NULL */
    void (*last_act)(void); /* may be NULL */
    pthread_t thread;
    sem_t called_off;
    bool running;
} Watchdog;

/* Unless it is called off within its seconds, prints its message and exits with its status. */
void watchdog_start(Watchdog *watchdog);
void watchdog_call_off(Watchdog *watchdog);

/* For a rank that is about to exit while others cannot be reached. mpirun would wait a quarter of
 * an hour for a host that is cut off, so this leaves a process that ends it, if it is this rank's
 * parent and has not ended in ten seconds. */
void stop_stuck_mpirun(void);

#endif
