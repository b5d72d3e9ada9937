/* The sprouts program: finds the command, gathers its options, and reports how it ended. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/help.h"
#include "cli/launch.h"
#include "options/config.h"

static void do_nothing(int signal_number) {
    (void)signal_number;
}

enum { STACK_BYTES = 1 << 20 };

static __attribute__((noinline)) void touch_stack(void) {
    volatile char room[STACK_BYTES];
    volatile size_t deepest = 0; /* with a constant index, the compiler keeps only one byte */
    room[deepest] = 0;
    (void)room[deepest];
}

/* Under `ulimit -v` the heap could take the room that the stack needs later, and a stack that
 * cannot grow raises a signal. The trial map fails with a message instead. */
static void reserve_stack(void) {
    struct rlimit space;
    struct rlimit stack;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY ||
        getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur < 2 * STACK_BYTES)
        return;
    alloc_unmap(alloc_map(2 * STACK_BYTES), 2 * STACK_BYTES);
    touch_stack();
}

static void guard_streams(void) {
    /* Were one closed, the database would get its number, and our output with it. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
    }
    /* A closed pipe or a limit on file size fails the write, and does not kill a solve with work
     * to commit. Unlike SIG_IGN, a handler does not pass to the programs that we start. */
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    (void)sigaction(SIGPIPE, &action, NULL);
    (void)sigaction(SIGXFSZ, &action, NULL);
}

/* Whether another process would read the same at `path`. */
static bool is_lasting(const char *path) {
    struct stat file;
    return strcmp(path, "/dev/null") == 0 ||
           (strcmp(path, "-") != 0 && strcmp(path, "/dev/stdin") != 0 && stat(path, &file) == 0 &&
            S_ISREG(file.st_mode));
}

static bool load_config(const Command *command, const char *accepted, Options *options,
                        Error *error) {
    char others[COMMAND_OPTIONS_SIZE] = "";
    for (const Command *const *other = COMMANDS; *other; other++) {
        size_t used = strlen(others);
        if (*other != command)
            (void)snprintf(others + used, sizeof others - used, "%s ", (*other)->name);
    }
    if (!config_load(options, accepted, others, error))
        return false;
    /* Rank 0 reads the file again, and would find a pipe empty. */
    if (options->config && launch_needed((unsigned)options->jobs) && !is_lasting(options->config))
        return error_set(error, STATUS_USAGE,
                         "with --jobs, --config must name a file, not a pipe or standard input");
    return true;
}

static Status run_command(const Command *command, Options *options, Error *error) {
    char accepted[COMMAND_OPTIONS_SIZE];
    if (!options_restrict(options, command_options(command, accepted), error)) {
        Error cause = *error;
        error_set(error, STATUS_USAGE, "%s; 'sprouts %s --help' lists the options that do",
                  cause.message, command->name);
        return STATUS_USAGE;
    }
    if (!command->arguments && options->arguments.count) {
        error_set(error, STATUS_USAGE, "%s takes no arguments, but got '%.60s'", command->name,
                  options->arguments.items[0]);
        return STATUS_USAGE;
    }
    if (!load_config(command, accepted, options, error))
        return error->status;
    *error = (Error){0};
    return command->run(options, error);
}

static Status dispatch(Options *options, bool *launched, Error *error) {
    *error = (Error){0};
    TextList *arguments = &options->arguments;
    if (options->version) {
        (void)printf("sprouts %s (build %s)\n", SPROUTS_VERSION, version_build_id());
        return STATUS_OK;
    }
    if (!arguments->count) {
        help_print_overview(options->help ? stdout : stderr);
        return options->help ? STATUS_OK : STATUS_USAGE;
    }
    const Command *command = command_find(arguments->items[0], error);
    if (!command)
        return error->status;
    if (options->help) {
        help_print_command(command, stdout);
        return STATUS_OK;
    }
    memmove(arguments->items, arguments->items + 1, --arguments->count * sizeof *arguments->items);
    *launched = command->parallel;
    if (*launched)
        launch_begin();
    return run_command(command, options, error);
}

/* Whether all of standard output was written. A reader that left, such as head(1), knows it. */
static bool finish_output(void) {
    bool failed_before = ferror(stdout);
    if (failed_before) /* the cause is gone by now, so try once more to learn it */
        (void)putchar('\n');
    errno = 0;
    if (fflush(stdout) == 0 && !failed_before)
        return true;
    if (errno != EPIPE)
        (void)fprintf(stderr, "sprouts: cannot write to standard output: %s\n",
                      errno ? strerror(errno) : "a write failed");
    return false;
}

int main(int argc, char **argv) {
    guard_streams();
    reserve_stack();
    Options options;
    Error error = {0};
    Status status = STATUS_USAGE;
    bool launched = false;
    if (options_parse(&options, argc, argv, &error))
        status = dispatch(&options, &launched, &error);
    options_free(&options);
    bool written = finish_output();
    if (status != STATUS_OK && error.message[0])
        (void)fprintf(stderr, "sprouts: %s\n", error.message);
    status = written ? status : STATUS_FAILURE;
    return launched ? launch_end(status) : (int)status;
}
