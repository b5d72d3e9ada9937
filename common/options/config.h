/* Config files: INI files whose names are those of the options. */
#ifndef SPROUTS_OPTIONS_CONFIG_H
#define SPROUTS_OPTIONS_CONFIG_H

#include "options/options.h"

/* Reads the file that --config names, if any; options from the command line win. One file serves
 * all commands, so options that are not in `accepted` are checked and passed over, as are those
 * under a section in `skipped_sections`. Both are names with spaces between. */
bool config_load(Options *options, const char *accepted, const char *skipped_sections,
                 Error *error);

#endif
