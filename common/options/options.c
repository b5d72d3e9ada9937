#include "options/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/text/units.h"
#include "base/text/words.h"

const OptionRow OPTION_ROWS[OPTIONS_COUNT] = {
#define OPTION(field, name, kind, value_name, initial, least, most, help)                          \
    {name, KIND_##kind, value_name, initial, least, most, help, offsetof(Options, field)},
#include "options/options.def"
#undef OPTION
};

enum { HELP_INDENT = 22 };
static const double SECONDS_MAX = 1e9;

static void append(TextList *list, const char *text) {
    if ((list->count & (list->count - 1)) == 0) /* full at each power of two */
        list->items = alloc_resize(list->items, 2 * list->count, sizeof *list->items);
    list->items[list->count++] = text;
}

/* No shell has seen a config file or `--db=~/x`, so a path's `~` or `~user` is expanded here. */
static const char *keep_text(Options *options, OptionKind kind, const char *value) {
    const char *home = NULL;
    size_t length = kind != KIND_TEXT && *value == '~' ? strcspn(value, "/") : 0;
    if (length == 1)
        home = getenv("HOME");
    if (length && !home) {
        char name[LOGIN_NAME_MAX];
        (void)snprintf(name, sizeof name, "%.*s", (int)length - 1, value + 1);
        const struct passwd *user = *name ? getpwnam(name) : getpwuid(getuid());
        home = user ? user->pw_dir : NULL;
    }
    size_t size = (home ? strlen(home) : 0) + strlen(value) + 1;
    char *copy = alloc_zeroed(size, 1);
    (void)snprintf(copy, size, "%s%s", home ? home : "", home ? value + length : value);
    append(&options->copies, copy);
    return copy;
}

/* The place of a value in a list of names, in any case and with `_` for `-`. */
static int find_name(const char *names, const char *value) {
    char name[64] = {0};
    for (size_t i = 0; value[i] && i + 1 < sizeof name; i++)
        name[i] = (char)(value[i] == '_' ? '-' : tolower((unsigned char)value[i]));
    return words_index(names, name);
}

typedef union {
    bool flag;
    unsigned choice;
    uint64_t number;
    double seconds;
} Value;

/* On failure `error` says what the option takes. */
static bool parse_value(const OptionRow *row, const char *text, Value *value, Error *error) {
    char least[UNITS_TEXT_SIZE];
    char most[UNITS_TEXT_SIZE];
    int index = 0;
    switch (row->kind) {
    case KIND_FLAG:
        index = find_name("false true no yes off on 0 1", text);
        value->flag = index % 2;
        return index >= 0 || error_set(error, STATUS_USAGE, "true or false");
    case KIND_CHOICE:
        index = find_name(row->value_name, text);
        value->choice = (unsigned)index;
        return index >= 0 || error_set(error, STATUS_USAGE, "one of %s", row->value_name);
    case KIND_COUNT:
        return (units_parse_count(text, &value->number) && value->number >= row->least &&
                value->number <= row->most) ||
               error_set(error, STATUS_USAGE, "a whole number from %" PRIu64 " to %" PRIu64,
                         row->least, row->most);
    case KIND_SIZE:
        return (units_parse_size(text, &value->number) && value->number >= row->least &&
                value->number <= row->most) ||
               error_set(error, STATUS_USAGE, "a size such as 512M or 4G, from %s to %s",
                         units_size_text(row->least, least), units_size_text(row->most, most));
    case KIND_SECONDS:
        return (units_parse_seconds(text, &value->seconds) && value->seconds > 0 &&
                value->seconds <= SECONDS_MAX) ||
               error_set(error, STATUS_USAGE,
                         "a time above zero, such as 90, 90s, 30m, 12h or 12:00:00");
    default:
        return *text || error_set(error, STATUS_USAGE, "a value");
    }
}

bool options_set(Options *options, OptionId id, const char *text, OptionSource source,
                 Error *error) {
    const OptionRow *row = &OPTION_ROWS[id];
    Value value = {0};
    if (!parse_value(row, text, &value, error)) {
        Error wanted = *error;
        char excerpt[WORDS_EXCERPT_SIZE];
        return error_set(error, STATUS_USAGE, "%s%s takes %s, not '%s'",
                         source == FROM_CONFIG ? "" : "--", row->name, wanted.message,
                         words_excerpt(text, strlen(text), excerpt));
    }
    if (source < options->source[id])
        return true;
    options->source[id] = source;
    void *field = (char *)options + row->offset;
    if (row->kind == KIND_FLAG)
        *(bool *)field = value.flag;
    else if (row->kind == KIND_CHOICE)
        *(unsigned *)field = value.choice;
    else if (row->kind == KIND_COUNT || row->kind == KIND_SIZE)
        *(uint64_t *)field = value.number;
    else if (row->kind == KIND_SECONDS)
        *(double *)field = value.seconds;
    else if (row->kind == KIND_PATHS)
        append(field, keep_text(options, row->kind, text));
    else
        *(const char **)field = keep_text(options, row->kind, text);
    return true;
}

OptionId options_find(const char *name, size_t length, Error *error) {
    char excerpt[WORDS_EXCERPT_SIZE];
    words_excerpt(name, length, excerpt);
    const char *near = NULL;
    for (OptionId id = 0; id < OPTIONS_COUNT; id++) {
        if (find_name(OPTION_ROWS[id].name, excerpt) == 0)
            return id;
        if (!near && words_near(name, length, OPTION_ROWS[id].name))
            near = OPTION_ROWS[id].name;
    }
    if (near)
        error_set(error, STATUS_USAGE, "unknown option '%s'; did you mean '%s'?", excerpt, near);
    else
        error_set(error, STATUS_USAGE, "unknown option '%s'", excerpt);
    return OPTIONS_COUNT;
}

/* Reads the option at argv[*at], and its value, which may be the next word. */
static bool parse_option(Options *options, int *at, Error *error) {
    const char *word = options->argv[*at];
    if (strcmp(word, "-h") == 0 || strcmp(word, "-q") == 0)
        word = word[1] == 'h' ? "--help" : "--quiet";
    if (word[1] != '-')
        return error_set(error, STATUS_USAGE, "unknown option '%.40s'; options begin with --",
                         word);
    const char *name = word + 2;
    size_t length = strcspn(name, "=");
    const char *value = name[length] ? name + length + 1 : NULL;
    if (!value && strncmp(name, "no-", 3) == 0) {
        OptionId id = options_find(name + 3, length - 3, error);
        if (id < OPTIONS_COUNT && OPTION_ROWS[id].kind == KIND_FLAG)
            return options_set(options, id, "false", FROM_COMMAND_LINE, error);
    }
    OptionId id = options_find(name, length, error);
    if (id == OPTIONS_COUNT)
        return false;
    if (!value && OPTION_ROWS[id].kind == KIND_FLAG)
        value = "true";
    if (!value && *at + 1 < options->argc && strncmp(options->argv[*at + 1], "--", 2) != 0)
        value = options->argv[++*at];
    if (!value)
        return error_set(error, STATUS_USAGE, "--%s needs a value: %s", OPTION_ROWS[id].name,
                         OPTION_ROWS[id].value_name);
    return options_set(options, id, value, FROM_COMMAND_LINE, error);
}

bool options_parse(Options *options, int argc, char **argv, Error *error) {
    const char *db = getenv("SPROUTS_DB");
    *options = (Options){.argc = argc, .argv = argv};
    options->db = keep_text(options, KIND_PATH, db && *db ? db : "sprouts.db");
    for (OptionId id = 0; id < OPTIONS_COUNT; id++) {
        const char *initial = OPTION_ROWS[id].initial;
        if (initial && !options_set(options, id, initial, FROM_DEFAULT, error))
            return false;
    }
    bool ended = false;
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        /* "-3" is left for the command, which can say what is wrong with it. */
        if (ended || word[0] != '-' || !word[1] || isdigit((unsigned char)word[1]))
            append(&options->arguments, word);
        else if (strcmp(word, "--") == 0)
            ended = true;
        else if (!parse_option(options, &at, error))
            return false;
    }
    return true;
}

void options_free(Options *options) {
    for (OptionId id = 0; id < OPTIONS_COUNT; id++) {
        if (OPTION_ROWS[id].kind == KIND_PATHS)
            free(((TextList *)((char *)options + OPTION_ROWS[id].offset))->items);
    }
    for (size_t i = 0; i < options->copies.count; i++)
        free((char *)options->copies.items[i]);
    free(options->copies.items);
    free(options->arguments.items);
    *options = (Options){0};
}

bool options_restrict(const Options *options, const char *accepted, Error *error) {
    for (OptionId id = 0; id < OPTIONS_COUNT; id++) {
        const char *name = OPTION_ROWS[id].name;
        if (options->source[id] == FROM_COMMAND_LINE && words_index(accepted, name) < 0)
            return error_set(error, STATUS_USAGE, "--%s does not apply here", name);
    }
    return true;
}

void options_print_help(const char *accepted, FILE *stream) {
    for (const OptionRow *row = OPTION_ROWS; row < OPTION_ROWS + OPTIONS_COUNT; row++) {
        if (words_index(accepted, row->name) < 0)
            continue;
        bool choice = row->kind == KIND_CHOICE;
        const char *value = choice ? "NAME" : row->value_name;
        int width = fprintf(stream, "  --%s %s", row->name, value ? value : "");
        (void)fprintf(stream, "%*s", width < HELP_INDENT ? HELP_INDENT - width : 1, "");
        char text[512];
        (void)snprintf(text, sizeof text, row->initial ? "%s (default: %s)" : "%s", row->help,
                       row->initial);
        words_print_wrapped(text, HELP_INDENT, stream);
        if (choice)
            (void)fprintf(stream, "%*s%s\n", HELP_INDENT, "", row->value_name);
    }
}
