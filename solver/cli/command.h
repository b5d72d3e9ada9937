/* A command of the sprouts program, and the table of them. */
#ifndef SPROUTS_CLI_COMMAND_H
#define SPROUTS_CLI_COMMAND_H

#include "options/options.h"

/* Every command accepts these, so that a script can pass the same ones to all. */
#define COMMAND_COMMON_OPTIONS "db rules config json quiet help version"

enum { COMMAND_EXAMPLES_MAX = 6, COMMAND_OPTIONS_SIZE = 512 };

typedef struct {
    const char *name;
    const char *arguments; /* such as "TARGET..."; NULL if it takes none */
    const char *summary;   /* a phrase for the list of commands, of up to 60 characters */
    const char *details;   /* sentences; the help wraps them, and "\n" begins a paragraph */
    const char *options;   /* its own, by name with spaces between: "file nimber jobs" */
    struct {
        const char *line; /* "sprouts solve 1-20" */
        const char *does; /* "the winners of 1 to 20 spots" */
    } examples[COMMAND_EXAMPLES_MAX];
    /* It runs as the ranks of an MPI job. Only rank 0 then reads --config and calls run(). */
    bool parallel;
    /* `options->arguments` are those after the command's name, and `error` comes zeroed. Returns
     * the exit status. The caller prints any message in `error` unless that is STATUS_OK, and
     * checks that standard output was written. */
    Status (*run)(const Options *options, Error *error);
} Command;

#define COMMAND(name) extern const Command COMMAND_##name;
#include "cli/commands.def"
#undef COMMAND

/* Ends with NULL. */
extern const Command *const COMMANDS[];

/* The command of that name, or NULL and an error that suggests a near one. */
const Command *command_find(const char *name, Error *error);

/* Writes the names of all the options that it accepts, and returns `names`. */
const char *command_options(const Command *command, char names[COMMAND_OPTIONS_SIZE]);

#endif
