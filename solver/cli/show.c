/* sprouts show: a position's canonical form and its parts. */
#include <stdlib.h>

#include "cli/command.h"
#include "cli/output.h"
#include "game/notation.h"

/* One land of a position, as a position that borrows its key. */
static Position land_alone(const Position *position, size_t index) {
    return (Position){.count = 1, .lands = &position->lands[index]};
}

static unsigned count_regions(const Position *position) {
    unsigned regions = 0;
    for (size_t i = 0; i < position->count; i++) {
        Land land;
        if (key_to_land(position->lands[i], &land))
            regions += land.regions;
    }
    return regions;
}

static void write_fields(Jsonl *json, const Position *position) {
    output_position(json, "position", position);
    jsonl_count(json, "lives", position_lives(position));
    jsonl_count(json, "regions", count_regions(position));
}

static void print_json(const Target *target) {
    Jsonl json = jsonl_begin(stdout);
    jsonl_string(&json, "input", target->input);
    write_fields(&json, &target->position);
    jsonl_array(&json, "lands");
    for (size_t i = 0; i < target->position.count; i++) {
        Position land = land_alone(&target->position, i);
        jsonl_object(&json, NULL);
        write_fields(&json, &land);
        jsonl_close(&json);
    }
    jsonl_close(&json);
    jsonl_end(&json);
}

static void print_position(const Position *position, bool with_lands) {
    char *text = notation_write(position);
    (void)printf("%s (", text);
    free(text);
    if (with_lands)
        (void)printf("%zu land%s, ", position->count, position->count == 1 ? "" : "s");
    unsigned regions = count_regions(position);
    (void)printf("%u region%s, %u lives)\n", regions, regions == 1 ? "" : "s",
                 position_lives(position));
}

static void print_text(const Target *target) {
    output_name(stdout, target);
    (void)fputs(": ", stdout);
    print_position(&target->position, true);
    for (size_t i = 0; target->position.count > 1 && i < target->position.count; i++) {
        Position land = land_alone(&target->position, i);
        (void)fputs("  land ", stdout);
        print_position(&land, false);
    }
}

static Status run(const Options *options, Error *error) {
    Targets targets;
    if (!targets_read(&targets, options, error))
        return error->status;
    for (size_t i = 0; i < targets.count && !ferror(stdout); i++)
        (options->json ? print_json : print_text)(&targets.items[i]);
    targets_free(&targets);
    return STATUS_OK;
}

const Command COMMAND_SHOW = {
    .name = "show",
    .arguments = "TARGET...",
    .summary = "show a position's canonical form, lands, regions and lives",
    .details = "Reduces each position and prints its canonical form, which is the same for every "
               "spelling, with its lands, regions and lives. Needs no database.",
    .options = "file",
    .examples = {{"sprouts show '0.0.AB.}0.AB.}]!'", "a position as the papers write it"},
                 {"sprouts show --file positions.txt --json", "the canonical form of each line"}},
    .run = run,
};
