#include "cli/io/targets.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/text/lines.h"
#include "base/text/units.h"
#include "base/text/words.h"
#include "game/misere/sum_notation.h"
#include "game/position/position_list.h"
#include "game/position/rules.h"
#include "game/position/target.h"

enum {
    BATCH_BYTES_MAX = 64 << 20,
};

/* A run that is stopped still prints its targets, unless reading them takes so much longer. */
static const double OVERTIME_SECONDS = 0.5;

static bool is_full(const Targets *targets) {
    return targets->batch_bytes && targets->bytes >= targets->batch_bytes;
}

/* Takes `position` over. */
static void keep(Targets *targets, const char *input, Position position, unsigned spots) {
    size_t size = strlen(input) + 1;
    targets->items = alloc_reserve(targets->items, &targets->capacity, targets->count + 1,
                                   sizeof *targets->items);
    targets->items[targets->count++] =
        (Target){memcpy(alloc_zeroed(size, 1), input, size), position, spots};
    targets->bytes += size + MALLOC_OVERHEAD + position_bytes(&position);
}

static bool waiting_failed(Error *error) {
    return error_set(error, STATUS_FAILURE, "cannot keep the targets in a temporary file: %s",
                     strerror(errno));
}

/* Takes `position` over. */
static bool push(Targets *targets, const char *input, Position position, unsigned spots,
                 Error *error) {
    if (++targets->total <= TARGETS_MAX && !is_full(targets)) {
        keep(targets, input, position, spots);
        return true;
    }
    position_free(&position);
    if (targets->total > TARGETS_MAX)
        return error_set(error, STATUS_USAGE, "more than %d targets; split them over several runs",
                         TARGETS_MAX);
    if (!targets->waiting)
        targets->waiting = tmpfile();
    return (targets->waiting && fwrite(input, strlen(input) + 1, 1, targets->waiting) == 1) ||
           waiting_failed(error);
}

static bool parse(const Targets *targets, const char *text, Position *position, SpotRange *range,
                  Error *error) {
    *range = (SpotRange){0};
    return targets->takes_trees && strchr(text, '[') ? sum_notation_parse(text, position, error)
                                                     : target_parse(text, position, range, error);
}

bool targets_add(Targets *targets, const char *text, Error *error) {
    Position position;
    SpotRange range;
    if (targets->deadline > 0 && clock_now() > targets->deadline)
        return error_set(error, STATUS_STOPPED,
                         "stopped at the time limit, while reading the targets");
    if (!parse(targets, text, &position, &range, error))
        return false;
    if (range.first == range.last && (!range.first || !text[strspn(text, "0123456789 \t\r\n")]))
        return push(targets, text, position, range.first, error);
    position_free(&position);
    for (unsigned spots = range.first; spots <= range.last; spots++) {
        char input[16];
        (void)snprintf(input, sizeof input, "%u", spots);
        if (!push(targets, input, position_start(spots), spots, error))
            return false;
    }
    return true;
}

static bool add_to_batches(void *targets, const char *text, Error *error) {
    return targets_add(targets, text, error);
}

static bool add_to_only_batch(void *context, const char *text, Error *error) {
    Targets *targets = context;
    char size[UNITS_TEXT_SIZE];
    if (!targets_add(targets, text, error))
        return false;
    if (targets->waiting)
        return error_set(error, STATUS_USAGE,
                         "the targets take more than %s, a quarter of --memory; split them over "
                         "several runs",
                         units_size_text(targets->batch_bytes, size));
    return !targets->items[targets->count - 1].position.heap ||
           error_set(error, STATUS_USAGE, "this command takes no heap in a target");
}

typedef struct {
    Targets *targets;
    LinesTaker *add;
} FileReader;

/* A spreadsheet may put a cell in quotes and a separator after it, and a shell's quotes get copied.
 */
static bool add_line(void *context, const char *line, Error *error) {
    const FileReader *reader = context;
    size_t length = strlen(line);
    while (length > 1 && strchr(",;", line[length - 1]))
        length--;
    bool quoted = length > 2 && strchr("\"'", *line) && line[length - 1] == *line;
    length -= quoted ? 2 : 0;
    char *text = memcpy(alloc_zeroed(length + 1, 1), line + quoted, length);
    bool added = reader->add(reader->targets, text, error);
    free(text);
    if (!added && error->column)
        error->column += quoted;
    return added;
}

static bool name_argument(const char *text, Error *error) {
    char excerpt[WORDS_EXCERPT_SIZE];
    words_excerpt(text, strlen(text), excerpt);
    size_t column = error->column;
    error->column = 0;
    return column ? error_prefix(error, "target '%s', column %zu: ", excerpt, column)
                  : error_prefix(error, "target '%s': ", excerpt);
}

static bool read_all(Targets *targets, const Options *options, LinesTaker *add, Error *error) {
    if (options->nimber && rules_misere(options->rules))
        return error_set(error, STATUS_USAGE,
                         "--nimber does not apply: misere play has no nimbers");
    if (!options->arguments.count && !options->file.count)
        return error_set(error, STATUS_USAGE,
                         "no target: give a number of spots (11), a range (1-20) or a position "
                         "('0*2.AB|0.AB')");
    if (options->time_limit > 0)
        targets->deadline = clock_now() + options->time_limit + OVERTIME_SECONDS;
    bool read = true;
    for (size_t i = 0; read && i < options->arguments.count; i++) {
        const char *text = options->arguments.items[i];
        read = add(targets, text, error) || name_argument(text, error);
    }
    targets->from_arguments = targets->total;
    for (size_t i = 0; read && i < options->file.count; i++)
        read =
            lines_read_items(options->file.items[i], add_line, &(FileReader){targets, add}, error);
    if (read && !targets->count)
        read = error_set(error, STATUS_USAGE, "no target: --file %s holds none",
                         options->file.items[0]);
    if (read && targets->waiting && fseek(targets->waiting, 0, SEEK_SET) != 0)
        read = waiting_failed(error);
    if (!read)
        targets_free(targets);
    return read;
}

static bool open_batches(Targets *targets, const Options *options, bool trees, Error *error) {
    size_t share = options->memory / 64;
    *targets = (Targets){.batch_bytes = share && share < BATCH_BYTES_MAX ? share : BATCH_BYTES_MAX};
    targets->takes_trees = trees;
    return read_all(targets, options, add_to_batches, error);
}

bool targets_open(Targets *targets, const Options *options, Error *error) {
    return open_batches(targets, options, rules_misere(options->rules), error);
}

bool targets_read(Targets *targets, const Options *options, Error *error) {
    *targets = (Targets){.batch_bytes = options->memory / 4};
    return read_all(targets, options, add_to_only_batch, error);
}

static bool check_one(Targets *targets, Error *error) {
    size_t total = targets->total;
    if (total == 1)
        return true;
    targets_free(targets);
    return error_set(error, STATUS_USAGE, "this command takes one target, but got %zu", total);
}

bool targets_open_one(Targets *targets, const Options *options, Error *error) {
    return open_batches(targets, options, false, error) && check_one(targets, error);
}

bool targets_read_one(Targets *targets, const Options *options, Error *error) {
    return targets_read(targets, options, error) && check_one(targets, error);
}

static void free_batch(Targets *targets) {
    for (size_t i = 0; i < targets->count; i++) {
        free(targets->items[i].input);
        position_free(&targets->items[i].position);
    }
    targets->before += targets->count;
    targets->count = targets->bytes = 0;
}

bool targets_advance(Targets *targets, Error *error) {
    free_batch(targets);
    char *text = NULL;
    size_t capacity = 0;
    bool read = true;
    while (read && targets->before + targets->count < targets->total && !is_full(targets)) {
        Position position = {0};
        SpotRange range = {0};
        read = getdelim(&text, &capacity, '\0', targets->waiting) > 0
                   ? parse(targets, text, &position, &range, error)
                   : waiting_failed(error);
        if (read)
            keep(targets, text, position, range.first);
    }
    free(text);
    return read;
}

void targets_free(Targets *targets) {
    free_batch(targets);
    free(targets->items);
    if (targets->waiting)
        (void)fclose(targets->waiting);
    *targets = (Targets){0};
}
