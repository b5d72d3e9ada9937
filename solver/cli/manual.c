#include "cli/manual.h"

#include "base/text/words.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/help.h"

/* Prints `markup` as it is, then `text` escaped so that it can be pasted into a shell. */
static void print_roff(const char *markup, const char *text, FILE *stream) {
    (void)fprintf(stream, "%s\\&", markup);
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '\\' ? "\\e"
                             : *text == '\n' ? "\n.PP\n\\&"
                                             : NULL;
        (void)(escape ? fputs(escape, stream) : fputc(*text, stream));
    }
}

static void print_command(const Command *command, FILE *stream) {
    print_roff("\n.SS sprouts ", command->name, stream);
    print_roff(" ", command->arguments ? command->arguments : "", stream);
    print_roff("\n", command->details ? command->details : command->summary, stream);
    const char *markup = "\n.PP\nOptions: \\-\\-";
    for (const OptionRow *row = OPTION_ROWS; row < OPTION_ROWS + OPTIONS_COUNT; row++) {
        if (command->options && words_index(command->options, row->name) >= 0) {
            print_roff(markup, row->name, stream);
            markup = ", \\-\\-";
        }
    }
    for (size_t i = 0; i < COMMAND_EXAMPLES_MAX && command->examples[i].line; i++) {
        print_roff("\n.TP 4\n\\fB", command->examples[i].line, stream);
        print_roff("\\fR\n", command->examples[i].does, stream);
    }
}

void manual_print_page(FILE *stream) {
    (void)fputs(".TH SPROUTS 1 \"\" \"sprouts " SPROUTS_VERSION "\"\n.ad l\n.nh\n"
                ".SH NAME\nsprouts \\- solve the game of Sprouts, on one core or a cluster\n"
                ".SH SYNOPSIS\n.B sprouts\n.I COMMAND\n[\\fIARGUMENT\\fR...] [\\fIOPTION\\fR...]\n"
                ".SH DESCRIPTION\nProves who wins positions of Sprouts, and keeps what it learns "
                "in a database.\nResults go to standard output, and progress to standard error.",
                stream);
    print_roff("\n.PP\n", HELP_TARGETS, stream);
    print_roff("\n.PP\n", HELP_STATUSES, stream);
    (void)fputs("\n.SH COMMANDS", stream);
    for (const Command *const *command = COMMANDS; *command; command++)
        print_command(*command, stream);
    (void)fputs("\n.SH OPTIONS", stream);
    for (const OptionRow *row = OPTION_ROWS; row < OPTION_ROWS + OPTIONS_COUNT; row++) {
        print_roff("\n.TP\n\\fB\\-\\-", row->name, stream);
        print_roff("\\fI ", row->value_name ? row->value_name : "", stream);
        print_roff("\\fR\n", row->help, stream);
        if (row->initial)
            print_roff("; the default is ", row->initial, stream);
        if (words_index(COMMAND_COMMON_OPTIONS, row->name) >= 0)
            (void)fputs("; for every command", stream);
    }
    (void)fputs(
        "\n.SH ENVIRONMENT\n.TP\n.B SPROUTS_DB\nThe database, unless an option names one.\n"
        ".SH SEE ALSO\n.BR mpirun (1),\n.BR sbatch (1),\n.BR \"sprouts\\-check \\-\\-help\","
        "\nand the pages installed in share/doc/sprouts.\n",
        stream);
}

/* A branch of the shell's `case` for an option that takes a value. */
static void print_value_case(const OptionRow *row, FILE *stream) {
    (void)fprintf(stream, "    --%s) ", row->name);
    if (row->kind == KIND_PATH || row->kind == KIND_PATHS)
        (void)fputs("compopt -o default 2>/dev/null; ", stream);
    if (row->kind == KIND_CHOICE) {
        (void)fputs("words='", stream);
        for (const char *c = row->value_name; *c; c++)
            (void)fputc(*c == '|' ? ' ' : *c, stream);
        (void)fputs("' ;;\n", stream);
    } else {
        (void)fputs("words='' ;;\n", stream);
    }
}

static void print_command_case(const Command *command, FILE *stream) {
    char names[COMMAND_OPTIONS_SIZE];
    command_options(command, names);
    (void)fprintf(stream, "        %s) words='", command->name);
    for (const OptionRow *row = OPTION_ROWS; row < OPTION_ROWS + OPTIONS_COUNT; row++) {
        if (words_index(names, row->name) >= 0)
            (void)fprintf(stream, " --%s", row->name);
    }
    (void)fputs("' && break ;;\n", stream);
}

void manual_print_completion(FILE *stream) {
    (void)fputs("# shellcheck shell=bash\n_sprouts() {\n"
                "    local current=${COMP_WORDS[COMP_CWORD]} word words='' commands='",
                stream);
    for (const Command *const *command = COMMANDS; *command; command++)
        (void)fprintf(stream, " %s", (*command)->name);
    (void)fputs("'\n    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
                "        case $word in\n",
                stream);
    for (const Command *const *command = COMMANDS; *command; command++)
        print_command_case(*command, stream);
    (void)fputs("        esac\n    done\n"
                "    if [[ -z $words || ($word == help && $current != -*) ]]; then\n"
                "        words=\"$commands --help --version\"\n"
                "    elif [[ $current != -* ]]; then\n"
                "        words=''\n"
                "        compopt -o default 2>/dev/null\n"
                "    fi\n"
                "    case ${COMP_WORDS[COMP_CWORD - 1]} in\n",
                stream);
    for (const OptionRow *row = OPTION_ROWS; row < OPTION_ROWS + OPTIONS_COUNT; row++) {
        if (row->kind != KIND_FLAG)
            print_value_case(row, stream);
    }
    (void)fputs("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                "}\ncomplete -F _sprouts sprouts\n",
                stream);
}
