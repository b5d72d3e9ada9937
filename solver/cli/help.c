#include "cli/help.h"

#include <string.h>

#include "base/text/words.h"

const char HELP_TARGETS[] =
    "A TARGET is a number of spots (47), a range of them (1-20), or a position in the notation of "
    "GLOP and SPOTS ('0*4.A|0*4.A+0*3'). Digits alone mean spots; the position 12 is written '12.' "
    "with a closing dot. Most commands also take a heap of Nim in a sum ('0*4+*1').";

const char HELP_STATUSES[] =
    "Exit status: 0 done; 1 a negative answer; 2 bad usage or input, and nothing was changed; "
    "3 the database or the system failed; 75 stopped by a signal or the time limit, and the same "
    "command resumes.";

void help_print_paragraphs(const char *text, FILE *stream) {
    (void)fputc('\n', stream);
    words_print_wrapped(text, 0, stream);
}

void help_print_overview(FILE *stream) {
    (void)fputs("Usage: sprouts COMMAND [ARGUMENT...] [OPTION...]\n\n"
                "Solves the game of Sprouts, on one core or a cluster.\n\nCommands:\n",
                stream);
    for (const Command *const *command = COMMANDS; *command; command++)
        (void)fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    help_print_paragraphs(HELP_TARGETS, stream);
    (void)fputs("\nOptions of every command:\n", stream);
    options_print_help(COMMAND_COMMON_OPTIONS, stream);
    (void)fputs("\nExamples:\n"
                "  sprouts solve 1-14 --jobs 2   the winners of 1 to 14 spots, with two workers\n"
                "  sprouts query 11              the same answer again, from the database\n"
                "  sprouts solve --help          a command's own options and examples\n",
                stream);
    help_print_paragraphs(HELP_STATUSES, stream);
}

void help_print_command(const Command *command, FILE *stream) {
    const char *arguments = command->arguments ? command->arguments : "";
    (void)fprintf(stream, "Usage: sprouts %s %s%s[OPTION...]\n", command->name, arguments,
                  *arguments ? " " : "");
    help_print_paragraphs(command->details ? command->details : command->summary, stream);
    if (strstr(arguments, "TARGET"))
        help_print_paragraphs(HELP_TARGETS, stream);
    char names[COMMAND_OPTIONS_SIZE];
    (void)fputs("\nOptions:\n", stream);
    options_print_help(command_options(command, names), stream);
    (void)fputs("\nExamples:\n", stream);
    for (size_t i = 0; i < COMMAND_EXAMPLES_MAX && command->examples[i].line; i++)
        (void)fprintf(stream, "  %s\n      %s\n", command->examples[i].line,
                      command->examples[i].does);
}
