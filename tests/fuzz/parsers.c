/* The libFuzzer target for every parser. An input's first byte picks one, and the rest is its text.
 * Beside the sanitizers' findings, it checks that positions survive a round trip, and that each
 * refusal is a usage error with a cause. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "../unit/support/scratch_file.h"
#include "base/text/lines.h"
#include "cli/io/targets.h"
#include "game/key_text.h"
#include "game/movegen/children.h"
#include "game/record/replay.h"
#include "options/config.h"
#include "store/exchange/exchange.h"

/* Larger positions have too many moves for a fuzzer's pace. */
enum { MOVES_LIVES_MAX = 16 };

static void check_refusal(const Error *error, size_t size) {
    assert(error->status == STATUS_USAGE);
    assert(error->message[0]);
    assert(error->column <= 2 * size + 1); /* UTF-16 may grow as UTF-8 */
}

static void check_round_trip(const Position *position) {
    char *text = notation_write(position);
    Targets again = {0};
    Error error;
    bool read = targets_add(&again, text, &error);
    if (!read || again.items[0].spots || position_compare(position, &again.items[0].position)) {
        (void)fprintf(stderr, "%s does not read back: %s\n", text,
                      read ? notation_write(&again.items[0].position) : error.message);
        abort();
    }
    targets_free(&again);
    free(text);
}

static void check_children(const Position *position, Rules rules) {
    PositionList children;
    Error error;
    bool listed = children_list(position, rules, &(WorkLimits){0}, &children, &error);
    assert(listed && (children.count == 0) == (position->count == 0));
    for (size_t i = 0; i < children.count; i++) {
        assert(position_lives(&children.items[i]) < position_lives(position));
        check_round_trip(&children.items[i]);
    }
    position_list_free(&children);
}

static void fuzz_notation(const char *text, size_t size) {
    Position position;
    Error error;
    if (!notation_parse(text, size, &position, &error)) {
        check_refusal(&error, size);
        return;
    }
    check_round_trip(&position);
    if (position_lives(&position) <= MOVES_LIVES_MAX)
        check_children(&position, size % 2 ? RULES_NORMAL : RULES_BLACK_WHITE);
    position_free(&position);
}

static void fuzz_key(const char *bytes, size_t size) {
    Key key = {(const uint8_t *)bytes, size};
    Land land;
    if (key_to_land(key, &land))
        assert(land_lives(&land) <= LAND_LIVES_MAX);
    char text[NOTATION_LAND_SIZE];
    size_t length = key_text(key, text);
    assert(length == strlen(text));
    fuzz_notation(text, length);
}

static void fuzz_record(const char *text, size_t size) {
    GameRecord record;
    Error error;
    (void)record_recognize(text, size);
    if (!record_parse(text, size, &record, &error)) {
        check_refusal(&error, size);
        return;
    }
    for (size_t i = 0; i < record.count; i++)
        free(record_move_text(&record.moves[i]));
    Replay replay;
    if (replay_record(&record, record_rules(&record), &replay, &error))
        replay_free(&replay);
    else
        check_refusal(&error, size);
    record_free(&record);
}

static void fuzz_lines(const char *path, size_t size) {
    Error error;
    Lines *lines = lines_open(path, &error);
    Line line;
    LinesResult result = LINES_END;
    for (uint64_t number = 1; (result = lines_next(lines, &line, &error)) == LINES_READ; number++)
        assert(line.number == number && line.length == strcspn(line.text, "\r\n"));
    if (result == LINES_FAILED)
        check_refusal(&error, size);
    lines_close(lines);
}

static void fuzz_spr(const char *path, size_t size) {
    Error error;
    Lines *lines = lines_open(path, &error);
    for (Line line; lines_next_item(lines, &line, &error) == LINES_READ;) {
        Position position = {0};
        uint8_t nimber = 0;
        if (exchange_parse_line(&line, &position, &nimber, &error))
            assert(position.count <= 1 && nimber < NIMBER_LIMIT);
        else
            check_refusal(&error, size);
        position_free(&position);
    }
    lines_close(lines);
}

static void fuzz_targets(const char *path, size_t size) {
    Options options = {.file = {&path, 1}};
    Targets targets;
    Error error;
    if (!targets_open(&targets, &options, &error))
        check_refusal(&error, size);
    else
        check_round_trip(&targets.items[targets.count - 1].position);
    targets_free(&targets);
}

static void fuzz_config(const char *path, size_t size) {
    Options options = {.config = path};
    Error error;
    if (!config_load(&options, "db rules file jobs memory time-limit json", "query", &error))
        check_refusal(&error, size);
    options_free(&options);
}

static void fuzz_arguments(const char *text, size_t size) {
    enum { WORDS_MAX = 16 };
    char *copy = strndup(text, size);
    char *argv[WORDS_MAX] = {"sprouts"};
    int argc = 1;
    for (char *rest = copy; rest && argc < WORDS_MAX;)
        argv[argc++] = strsep(&rest, " ");
    Options options;
    Error error;
    if (!options_parse(&options, argc, argv, &error))
        check_refusal(&error, size);
    options_free(&options);
    free(copy);
}

static const struct {
    char letter;
    bool from_file;
    void (*run)(const char *text_or_path, size_t size);
} PARSERS[] = {
    {'n', false, fuzz_notation},  {'k', false, fuzz_key},    {'r', false, fuzz_record},
    {'l', true, fuzz_lines},      {'t', true, fuzz_targets}, {'c', true, fuzz_config},
    {'a', false, fuzz_arguments}, {'s', true, fuzz_spr},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (size_t i = 0; size && i < sizeof PARSERS / sizeof *PARSERS; i++) {
        if (data[0] != (uint8_t)PARSERS[i].letter)
            continue;
        if (PARSERS[i].from_file) {
            ScratchFile file = scratch_file_create(data + 1, size - 1);
            PARSERS[i].run(file.path, size - 1);
            scratch_file_close(&file);
        } else {
            PARSERS[i].run((const char *)data + 1, size - 1);
        }
    }
    return 0;
}
