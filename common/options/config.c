#include "options/config.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text/lines.h"
#include "base/text/words.h"

/* inih gets its lines from our reader, which knows encodings and line numbers. Its lines are too
 * short for a long path, so it gets only their beginning, and the value is taken from ours. */
typedef struct {
    Options *options;
    Options unused; /* takes the values that are only checked */
    const char *accepted, *skipped_sections;
    Lines *lines;
    Line line;
    bool failed;
    Error *error;
} Loader;

static bool fail(Loader *loader) {
    loader->failed = true;
    return lines_locate(loader->lines, loader->error);
}

static char *read_line(char *text, int size, void *context) {
    Loader *loader = context;
    if (loader->failed)
        return NULL;
    LinesResult result = lines_next(loader->lines, &loader->line, loader->error);
    loader->failed = result == LINES_FAILED;
    if (result != LINES_READ)
        return NULL;
    (void)snprintf(text, (size_t)size - 1, "%s", loader->line.text);
    return text;
}

/* Cuts the quotes or the comment off a value. */
static char *bare_value(char *value) {
    char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    if (closing && strchr("#;", closing[1 + strspn(closing + 1, " \t")])) {
        *closing = '\0';
        return value + 1;
    }
    char *end = value;
    while (*end && !((*end == '#' || *end == ';') && isblank((unsigned char)end[-1])))
        end++;
    while (end > value && isblank((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return value;
}

/* Replaces $NAME and ${NAME} by the environment's values. What else a shell would replace is
 * refused, as is a variable with no value: either would make a folder that nobody meant. */
static bool expand_path(const char *path, Buffer *expanded, Error *error) {
    for (const char *mark; (mark = strpbrk(path, "$`"));) {
        bool braces = mark[1] == '{';
        const char *name = mark + 1 + braces;
        int length = 0;
        while (isalpha((unsigned char)name[length]) || name[length] == '_' ||
               (length && isdigit((unsigned char)name[length])))
            length++;
        char variable[WORDS_EXCERPT_SIZE];
        const char *value = getenv(words_excerpt(name, (size_t)length, variable));
        if (*mark != '$' || !length || (braces && name[length] != '}'))
            return error_set(error, STATUS_USAGE,
                             "only $NAME and ${NAME} are replaced in a path; put it in single "
                             "quotes to take it as it is");
        if (!value || !*value)
            return error_set(error, STATUS_USAGE,
                             "$%s has no value in the environment; put the path in single quotes "
                             "to take it as it is",
                             variable);
        buffer_add(expanded, path, (size_t)(mark - path));
        buffer_add(expanded, value, strlen(value));
        path = name + length + braces;
    }
    buffer_add(expanded, path, strlen(path) + 1);
    return true;
}

/* A path that the command does not use, or that the command line overrides, is not expanded: its
 * variables may be set only in a batch job. */
static bool set_value(Loader *loader, OptionId id, char *written, bool applies) {
    bool is_path = OPTION_ROWS[id].kind == KIND_PATH || OPTION_ROWS[id].kind == KIND_PATHS;
    bool expands =
        is_path && applies && *written != '\'' && loader->options->source[id] != FROM_COMMAND_LINE;
    const char *value = bare_value(written);
    Buffer path = {0};
    bool ok = (!expands || expand_path(value, &path, loader->error)) &&
              options_set(applies ? loader->options : &loader->unused, id,
                          expands ? (const char *)path.bytes : value, FROM_CONFIG, loader->error);
    free(path.bytes);
    return ok;
}

static bool is_skipped(const Loader *loader, const char *section) {
    char name[WORDS_EXCERPT_SIZE] = {0};
    size_t length = 0;
    for (; *section && length + 1 < sizeof name; section++) {
        if (!isblank((unsigned char)*section))
            name[length++] = (char)tolower((unsigned char)*section);
    }
    return words_index(loader->skipped_sections, name) >= 0;
}

static int set_option(void *context, const char *section, const char *name, const char *cut) {
    (void)cut;
    Loader *loader = context;
    name += strspn(name, "-");
    OptionId id = options_find(name, strlen(name), loader->error);
    if (id == OPTION_config || id == OPTION_help || id == OPTION_version)
        error_set(loader->error, STATUS_USAGE, "%s is for the command line only", name);
    if (id == OPTION_config || id == OPTION_help || id == OPTION_version || id == OPTIONS_COUNT) {
        loader->error->column = 1;
        return fail(loader);
    }
    char *value = strpbrk(loader->line.text, "=:") + 1;
    value += strspn(value, " \t");
    bool applies =
        words_index(loader->accepted, OPTION_ROWS[id].name) >= 0 && !is_skipped(loader, section);
    if (set_value(loader, id, value, applies))
        return true;
    loader->error->column = (size_t)(value - loader->line.text) + 1;
    return fail(loader);
}

bool config_load(Options *options, const char *accepted, const char *skipped_sections,
                 Error *error) {
    if (!options->config)
        return true;
    Loader loader = {.options = options,
                     .accepted = accepted,
                     .skipped_sections = skipped_sections,
                     .lines = lines_open(options->config, error),
                     .error = error};
    if (!loader.lines)
        return false;
    int bad_line = ini_parse_stream(read_line, &loader, set_option, &loader);
    /* inih goes on past a line that it cannot parse, and names the first one at the end. */
    if (bad_line && (!loader.failed || (uint64_t)bad_line < loader.line.number)) {
        loader.failed = true;
        error_set(error, STATUS_USAGE, "%s:%d:1: expected 'name = value', '[section]' or a comment",
                  options->config, bad_line);
    }
    lines_close(loader.lines);
    options_free(&loader.unused);
    return !loader.failed;
}
