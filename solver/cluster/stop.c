#include "cluster/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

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

static void *watch(void *context) {
    const Watchdog *watchdog = context;
    for (double end = clock_now() + watchdog->seconds; clock_now() < end;)
        clock_sleep(watchdog->seconds / 10);
    if (watchdog->message)
        (void)dprintf(STDERR_FILENO, "sprouts: %s\n", watchdog->message);
    _exit(watchdog->status);
}

void watchdog_start(Watchdog *watchdog) {
    watchdog->running = pthread_create(&watchdog->thread, NULL, watch, watchdog) == 0;
}

void watchdog_call_off(Watchdog *watchdog) {
    if (watchdog->running) {
        (void)pthread_cancel(watchdog->thread);
        (void)pthread_join(watchdog->thread, NULL);
    }
    watchdog->running = false;
}
