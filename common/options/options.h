/* The options of all commands, from the one table in options.def. */
#ifndef SPROUTS_OPTIONS_OPTIONS_H
#define SPROUTS_OPTIONS_OPTIONS_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    const char **items;
    size_t count;
} TextList;

typedef enum {
    KIND_FLAG,
    KIND_TEXT,
    KIND_PATH,
    KIND_PATHS,
    KIND_CHOICE,
    KIND_COUNT,
    KIND_SIZE,
    KIND_SECONDS
} OptionKind;

#define OPTION_TYPE_FLAG bool
#define OPTION_TYPE_TEXT const char *
#define OPTION_TYPE_PATH const char *
#define OPTION_TYPE_PATHS TextList
#define OPTION_TYPE_CHOICE unsigned
#define OPTION_TYPE_COUNT uint64_t
#define OPTION_TYPE_SIZE uint64_t
#define OPTION_TYPE_SECONDS double

typedef enum { FROM_DEFAULT, FROM_CONFIG, FROM_COMMAND_LINE } OptionSource;

typedef enum {
#define OPTION(field, ...) OPTION_##field,
#include "options/options.def"
#undef OPTION
    OPTIONS_COUNT
} OptionId;

typedef struct {
#define OPTION(field, name, kind, ...) OPTION_TYPE_##kind field;
#include "options/options.def"
#undef OPTION
    OptionSource source[OPTIONS_COUNT]; /* `source[OPTION_port]` is 0 unless the user set it */
    TextList arguments;                 /* the words that are no options */
    int argc;                           /* the whole command line, as main() got it */
    char **argv;
    TextList copies; /* the texts that options_free() releases */
} Options;

typedef struct {
    const char *name;
    OptionKind kind;
    const char *value_name;
    const char *initial;
    uint64_t least, most;
    const char *help;
    size_t offset;
} OptionRow;

extern const OptionRow OPTION_ROWS[OPTIONS_COUNT];

/* Sets the defaults, then reads the command line, but not --config's file: see config.h. Call
 * options_free() afterwards, whatever the result. */
bool options_parse(Options *options, int argc, char **argv, Error *error);
void options_free(Options *options);

/* The option of that name, or OPTIONS_COUNT and an error that suggests a near one. */
OptionId options_find(const char *name, size_t length, Error *error);

/* Checks a value as a user writes it, and keeps it unless a stronger source has set the option. */
bool options_set(Options *options, OptionId id, const char *value, OptionSource source,
                 Error *error);

/* Fails if the command line has an option that is not in `accepted`: names with spaces between. */
bool options_restrict(const Options *options, const char *accepted, Error *error);

/* Prints the help for those options. */
void options_print_help(const char *accepted, FILE *stream);

#endif
