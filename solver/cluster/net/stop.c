#include "cluster/net/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text/words.h"

#define MPIRUN_SECONDS 10.0

static atomic_int signal_flag;

static void note_signal(int number) {
    signal_flag = number;
}

static void catch_signal(int number) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    (void)sigaction(number, &action, NULL);
}

void stop_catch_signals(void) {
    catch_signal(SIGUSR1);
    catch_signal(SIGTERM);
    catch_signal(SIGINT);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        catch_signal(SIGHUP);
}

int stop_signal(void) {
    return signal_flag;
}

bool stop_wait(sem_t *semaphore, double seconds) {
    enum { NANOSECONDS = 1000000000 };
    struct timespec until;
    (void)clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += (long)(seconds * NANOSECONDS);
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    return sem_clockwait(semaphore, CLOCK_MONOTONIC, &until) == 0;
}

static void *watch(void *context) {
    Watchdog *watchdog = context;
    for (double end = clock_now() + watchdog->seconds, now; (now = clock_now()) < end;) {
        if (stop_wait(&watchdog->called_off, end - now))
            return NULL;
    }
    if (watchdog->message)
        (void)dprintf(STDERR_FILENO, "sprouts: %s\n", watchdog->message);
    if (watchdog->last_act)
        watchdog->last_act();
    _exit(watchdog->status);
}

void watchdog_start(Watchdog *watchdog) {
    (void)sem_init(&watchdog->called_off, 0, 0);
    watchdog->running = pthread_create(&watchdog->thread, NULL, watch, watchdog) == 0;
}

void watchdog_call_off(Watchdog *watchdog) {
    if (watchdog->running) {
        (void)sem_post(&watchdog->called_off);
        (void)pthread_join(watchdog->thread, NULL);
    }
    watchdog->running = false;
}

static bool is_mpirun(pid_t process) {
    char path[32];
    char name[32] = "";
    (void)snprintf(path, sizeof path, "/proc/%d/comm", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool named = fgets(name, sizeof name, file);
    (void)fclose(file);
    name[strcspn(name, "\n")] = '\0';
    return named &&
           words_index("mpirun mpirun.openmpi mpiexec mpiexec.openmpi orterun prterun", name) >= 0;
}

void stop_stuck_mpirun(void) {
    pid_t mpirun = getppid();
    if (!is_mpirun(mpirun) || fork() != 0)
        return;
    /* mpirun signals its ranks' process groups, and waits for the end of their output. */
    (void)setsid();
    for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++)
        (void)close(descriptor);
    /* It is already aborting, so SIGTERM does nothing, and a second one crashes it. */
    for (double due = clock_now() + MPIRUN_SECONDS; kill(mpirun, 0) == 0; clock_sleep(0.1)) {
        if (clock_now() >= due && kill(mpirun, SIGKILL) == 0)
            break;
    }
    _exit(0);
}
