#include "cli/command.h"

#include <string.h>

#include "base/text/words.h"

const Command *const COMMANDS[] = {
#define COMMAND(name) &COMMAND_##name,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

const Command *command_find(const char *name, Error *error) {
    const char *near = NULL;
    for (const Command *const *command = COMMANDS; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return *command;
        if (!near && words_near(name, strlen(name), (*command)->name))
            near = (*command)->name;
    }
    char excerpt[WORDS_EXCERPT_SIZE];
    words_excerpt(name, strlen(name), excerpt);
    if (near)
        error_set(error, STATUS_USAGE, "unknown command '%s'; did you mean '%s'?", excerpt, near);
    else
        error_set(error, STATUS_USAGE, "unknown command '%s'; 'sprouts --help' lists them",
                  excerpt);
    return NULL;
}

const char *command_options(const Command *command, char names[COMMAND_OPTIONS_SIZE]) {
    (void)snprintf(names, COMMAND_OPTIONS_SIZE, "%s %s", command->options ? command->options : "",
                   COMMAND_COMMON_OPTIONS);
    return names;
}
