/* The manual page and bash completion, from the tables of commands and options. */
#ifndef SPROUTS_CLI_MANUAL_H
#define SPROUTS_CLI_MANUAL_H

#include <stdio.h>

void manual_print_page(FILE *stream);
void manual_print_completion(FILE *stream);

#endif
