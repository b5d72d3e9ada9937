/* The text of --help, from the tables of commands and options. */
#ifndef SPROUTS_CLI_HELP_H
#define SPROUTS_CLI_HELP_H

#include "cli/command.h"

/* What the help and the manual page both say. */
extern const char HELP_TARGETS[];
extern const char HELP_STATUSES[];

/* Prints a blank line and then wrapped text. */
void help_print_paragraphs(const char *text, FILE *stream);

void help_print_overview(FILE *stream);
void help_print_command(const Command *command, FILE *stream);

#endif
