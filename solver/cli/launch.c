#include "cli/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "cli/stdio_forward.h"
#include "cluster/net/handshake.h"
#include "cluster/net/stop.h"
#include "cluster/worker.h"

enum { NOT_FOUND = 127, READ_SIZE = 1 << 16, WEIGHTS_SIZE_MAX = 256 << 20 };

/* Open MPI's settings for one machine, unless the user has others: no search for networks, and no
 * copying between processes, which containers forbid. Version 5 reads the PRTE_ ones, and `smsc`.
 */
static const char *const LOCAL_DEFAULTS[][2] = {
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
    {"OMPI_MCA_smsc", "^cma,knem,xpmem"},
    {"OMPI_MCA_oob_tcp_if_include", "lo"},
};

/* These keep mpirun off the rest of a batch allocation, whatever a site has set. They name what it
 * must not use, since what is left has another name in each version. That is the launcher for ssh,
 * which starts nothing on the local host, but wants a program to exist. */
#define BATCH_SYSTEMS "^slurm,tm,pbs,gridengine,lsf,alps,pals"
static const char *const LOCAL_SETTINGS[][2] = {
    {"OMPI_MCA_plm", BATCH_SYSTEMS},     {"PRTE_MCA_plm", BATCH_SYSTEMS},
    {"OMPI_MCA_ras", BATCH_SYSTEMS},     {"PRTE_MCA_ras", BATCH_SYSTEMS},
    {"OMPI_MCA_plm_rsh_agent", "false"}, {"PRTE_MCA_plm_ssh_agent", "false"},
};

static bool is_second_slurm_task(void) {
    const char *task = getenv("SLURM_PROCID");
    return task && strcmp(task, "1") == 0;
}

void launch_begin(void) {
    if (!transport_launched()) {
        if (is_second_slurm_task())
            (void)fputs("sprouts: warning: srun has started several tasks without MPI, so each "
                        "works alone; "
                        "add --mpi=pmix for one solve on all of them\n",
                        stderr);
        return;
    }
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    stop_catch_signals();
    if (transport_launched_rank() == 0) {
        if (launch_is_child() && !stdio_forward_adopt_streams())
            exit(STATUS_FAILURE);
        return;
    }
    Error error;
    if (!worker_serve(&error)) {
        (void)fprintf(stderr, "sprouts: %s\n", error.message);
        _exit(STATUS_FAILURE);
    }
    transport_leave(STATUS_OK);
    exit(STATUS_OK);
}

int launch_end(Status status) {
    /* mpirun would add a complaint of its own to any status but 0. */
    if (launch_is_child() && stdio_forward_send_status(status))
        status = STATUS_OK;
    if (transport_has_peers()) {
        if (!transport_started()) {
            Handshake handshake = {0};
            Error ignored;
            (void)handshake_join(&handshake, NULL, &ignored);
            handshake_leave(&handshake);
        }
        transport_leave((int)status);
    }
    return (int)status;
}

bool launch_needed(unsigned jobs) {
    return jobs && !transport_launched();
}

bool launch_has_workers(void) {
    return transport_has_peers();
}

bool launch_is_child(void) {
    return transport_launched() && stdio_forward_is_offered();
}

static bool read_whole(const char *path, size_t limit, Buffer *contents) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    for (size_t got = READ_SIZE; got == READ_SIZE && contents->size <= limit;) {
        contents->bytes =
            alloc_reserve(contents->bytes, &contents->capacity, contents->size + READ_SIZE, 1);
        got = fread(contents->bytes + contents->size, 1, READ_SIZE, file);
        contents->size += got;
    }
    int cause = contents->size > limit ? EFBIG : ferror(file) ? errno : 0;
    (void)fclose(file);
    errno = cause;
    return !cause;
}

bool launch_setup(const Options *options, EngineSetup *setup, Error *error) {
    *setup = (EngineSetup){.rules = options->rules,
                           .memory = options->memory,
                           .preload = options->preload,
                           .keep_cost = options->keep_cost};
    if (options->memory &&
        !memory_check(options->memory, options->jobs || launch_has_workers(), error))
        return false;
    if (!options->weights)
        return true;
    Buffer weights = {0};
    bool ok = read_whole(options->weights, WEIGHTS_SIZE_MAX, &weights) ||
              error_set(error, STATUS_USAGE, "%s", strerror(errno));
    setup->weights = (Bytes){weights.bytes, weights.size};
    Weights *loaded = ok ? weights_load(weights.bytes, weights.size, error) : NULL;
    ok = loaded;
    free(loaded);
    if (ok)
        return true;
    launch_setup_free(setup);
    return error_prefix(error, "%s: ", options->weights);
}

void launch_setup_free(EngineSetup *setup) {
    free((void *)setup->weights.bytes);
    setup->weights = (Bytes){0};
}

static void set_local_environment(void) {
    for (size_t i = 0; i < sizeof LOCAL_DEFAULTS / sizeof *LOCAL_DEFAULTS; i++)
        (void)setenv(LOCAL_DEFAULTS[i][0], LOCAL_DEFAULTS[i][1], 0);
    for (size_t i = 0; i < sizeof LOCAL_SETTINGS / sizeof *LOCAL_SETTINGS; i++)
        (void)setenv(LOCAL_SETTINGS[i][0], LOCAL_SETTINGS[i][1], 1);
    /* The one task of an srun may have a PMIx server, which is not that of the ranks to come. */
    for (size_t i = 0, task = getenv("PMIX_RANK") != NULL; task && environ[i];) {
        char name[64];
        bool foreign =
            strncmp(environ[i], "PMIX_", 5) == 0 && strncmp(environ[i], "PMIX_MCA_", 9) != 0;
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(environ[i], "="), environ[i]);
        i += !(foreign && getenv(name) && unsetenv(name) == 0);
    }
}

/* In the forked process. A session of its own keeps Ctrl-C from mpirun, which would kill the ranks
 * within a second. */
static _Noreturn void become_mpirun(unsigned jobs, const Buffer *command_line, pid_t parent) {
    char program[PATH_MAX] = "";
    char ranks[16];
    (void)snprintf(ranks, sizeof ranks, "%u", jobs + 1);
    (void)setsid();
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent ||
        readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        _exit(STATUS_FAILURE);
    (void)dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    set_local_environment();

    const char *head[] = {"mpirun", "--oversubscribe", "--bind-to", "none",
                          "--host", "localhost",       "-np",       ranks};
    size_t count = sizeof head / sizeof *head;
    const char **words = alloc_zeroed(count + command_line->size + 3, sizeof *words);
    memcpy(words, head, sizeof head);
    if (geteuid() == 0)
        words[count++] = "--allow-run-as-root";
    words[count++] = program;
    const char *text = (const char *)command_line->bytes;
    for (size_t at = strlen(text) + 1; at < command_line->size; at += strlen(text + at) + 1)
        words[count++] = text + at;
    (void)execvp(words[0], (char *const *)words);
    _exit(NOT_FOUND);
}

static bool supervise(StdioForward *forward, pid_t mpirun, Status *status, Error *error) {
    int ending = 0;
    bool forwarded = false;
    while (!forward->has_status && waitpid(mpirun, &ending, WNOHANG) == 0) {
        stdio_forward_serve(forward);
        if (stop_signal() && forward->master && !forwarded)
            forwarded = kill(forward->master, SIGUSR1) == 0;
    }
    if (forward->has_status) {
        (void)waitpid(mpirun, NULL, 0);
        *status = forward->status;
        return true;
    }
    if (WIFEXITED(ending) && WEXITSTATUS(ending) == NOT_FOUND)
        return error_set(error, STATUS_FAILURE,
                         "--jobs needs Open MPI's mpirun on PATH: install openmpi-bin, or load "
                         "your cluster's module");
    return error_set(error, STATUS_FAILURE, "%s",
                     forward->master ? "a rank or mpirun has died; what was committed is safe, and "
                                       "the same command resumes"
                                     : "mpirun could not start the ranks");
}

bool launch_run_from(unsigned jobs, FILE *input, Status *status, Error *error) {
    if (!input || fflush(input) != 0 || ferror(input) || fseek(input, 0, SEEK_SET) != 0)
        return error_set(error, STATUS_FAILURE, "cannot write a temporary file: %s",
                         strerror(errno));
    Buffer command_line = {0};
    StdioForward forward = {.listener = -1, .input = fileno(input)};
    pid_t parent = getpid();
    pid_t mpirun = -1;
    stop_catch_signals();
    if (read_whole("/proc/self/cmdline", SIZE_MAX, &command_line) && stdio_forward_offer(&forward))
        mpirun = fork();
    if (mpirun == 0)
        become_mpirun(jobs, &command_line, parent);
    bool ok = mpirun > 0
                  ? supervise(&forward, mpirun, status, error)
                  : error_set(error, STATUS_FAILURE, "cannot start mpirun: %s", strerror(errno));
    (void)close(forward.listener);
    free(command_line.bytes);
    return ok;
}

bool launch_run(unsigned jobs, const char *input, Status *status, Error *error) {
    FILE *file = input ? tmpfile() : fopen("/dev/null", "re");
    if (file && input)
        (void)fputs(input, file);
    bool ok = launch_run_from(jobs, file, status, error);
    if (file)
        (void)fclose(file);
    return ok;
}
