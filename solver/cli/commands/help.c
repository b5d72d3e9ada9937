/* sprouts help: help, the manual page and completion. */
#include "cli/help.h"
#include "cli/manual.h"

static Status run(const Options *options, Error *error) {
    if (options->manual || options->completion) {
        (options->manual ? manual_print_page : manual_print_completion)(stdout);
        return STATUS_OK;
    }
    if (!options->arguments.count) {
        help_print_overview(stdout);
        return STATUS_OK;
    }
    const Command *command = command_find(options->arguments.items[0], error);
    if (!command)
        return error->status;
    help_print_command(command, stdout);
    return STATUS_OK;
}

const Command COMMAND_HELP = {
    .name = "help",
    .arguments = "[COMMAND]",
    .summary = "show a command's options and examples",
    .details = "Lists the commands, or shows the options and examples of one.",
    .options = "manual completion",
    .examples = {{"sprouts help solve", "the same as sprouts solve --help"},
                 {"sprouts help --manual | man -l -", "the manual page, without installing it"},
                 {"source <(sprouts help --completion)", "completion in this bash"}},
    .run = run,
};
