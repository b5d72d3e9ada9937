/* .spr files: the line "[Positions+Nimber]", then "land nimber" on each line. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text/lines.h"
#include "base/text/units.h"
#include "base/text/words.h"
#include "game/movegen/moves.h"
#include "game/position/notation.h"
#include "store/exchange/exchange.h"
#include "store/format/batch.h"
#include "store/lmdb/db_dir.h"

static const char HEADER[] = "[Positions+Nimber]";
static const char CERTIFICATE_HEADER[] = "sprouts-certificate";

enum { BAD_LINES_SHOWN = 20, PROGRESS_LINES = 1 << 16, MOVEGEN_BYTES = 8 << 20 };

typedef struct {
    BulkLoad *load;
    const ImportSetup *setup;
    uint64_t read, bad, derived;
    uint64_t empty; /* lines whose land has no move */
    Batch openings; /* the lands one move from a start, each with that start's key; sorted */
    Key start;
    Rules rules; /* of the certificate that is being read, */
    Origin origin;
} Import;

bool exchange_check_rules(Rules rules, Error *error) {
    return rules == RULES_NORMAL ||
           error_set(error, STATUS_USAGE,
                     ".spr files hold nimbers of normal play, not of %s; snapshot and merge carry "
                     "every rule set",
                     rules_name(rules));
}

/* ---- The peers record a winning start only by its losing child ---- */

static bool note_opening(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Import *import = context;
    if (count == 1)
        batch_add(&import->openings,
                  &(Entry){SECTION_FACTS, lands[0], {import->start.bytes, import->start.size}});
    return true;
}

static void list_openings(Import *import) {
    Movegen *movegen = movegen_create(RULES_NORMAL, MOVEGEN_BYTES);
    for (unsigned spots = 1; spots <= SPOTS_MAX; spots++) {
        Position start = position_start(spots);
        import->start = start.lands[0];
        movegen_visit(movegen, import->start, note_opening, import);
        position_free(&start);
    }
    movegen_destroy(movegen);
    batch_sort(&import->openings);
}

static bool add_land(Import *import, Key land, uint8_t nimber, Origin origin, Error *error) {
    Entry opening = {SECTION_FACTS, land, {0}};
    if (!nimber && batch_find(&import->openings, &opening)) {
        Key start = {opening.payload.bytes, opening.payload.size};
        import->derived++;
        if (!bulk_load_add(import->load, SECTION_CLAIMS, start, (Fact){.excluded = 1}, origin,
                           error))
            return false;
    }
    Fact claim = {.exact = true, .nimber = nimber};
    return bulk_load_add(import->load, SECTION_CLAIMS, land, claim, origin, error);
}

/* ---- Reading ---- */

static bool parse_nimber(const Line *line, size_t at, uint8_t *nimber, Error *error) {
    uint64_t number;
    char excerpt[WORDS_EXCERPT_SIZE];
    if (units_parse_count(line->text + at, &number) && number < NIMBER_LIMIT) {
        *nimber = (uint8_t)number;
        return true;
    }
    return error_at(error, at + 1, "expected a nimber from 0 to %d, not '%s'", NIMBER_LIMIT - 1,
                    words_excerpt(line->text + at, line->length - at, excerpt));
}

bool exchange_parse_line(const Line *line, Position *position, uint8_t *nimber, Error *error) {
    size_t length = strcspn(line->text, " \t");
    size_t at = length + strspn(line->text + length, " \t");
    if (at == line->length)
        return error_at(error, at + 1, "expected a land, a space and its nimber");
    /* Unlike a target, a land here has no spaces: "0 1 2" could be read in two ways. */
    if (!parse_nimber(line, at, nimber, error) ||
        !notation_parse(line->text, length, position, error))
        return false;
    if (position->count > 1)
        return error_at(error, 1, "a sum of %zu lands; a line gives the nimber of one land",
                        position->count);
    return position->count || !*nimber ||
           error_at(error, at + 1, "a position with no move has nimber 0");
}

static bool read_line(Import *import, Lines *lines, const Line *line, const char *name,
                      Error *error) {
    Position position = {0};
    uint8_t nimber = 0;
    bool going = true;
    if (!exchange_parse_line(line, &position, &nimber, error)) {
        lines_locate(lines, error);
        if (import->bad++ < BAD_LINES_SHOWN)
            import->setup->bad_line(import->setup->context, error);
    } else if (!position.count) {
        import->empty++;
    } else if (!import->bad) {
        going = add_land(import, position.lands[0], nimber, (Origin){name, line->number}, error);
    }
    position_free(&position);
    if (++import->read % PROGRESS_LINES == 0)
        import->setup->progress(import->setup->context, import->read);
    return going;
}

static bool refuse_header(Lines *lines, const Line *line, Error *error) {
    char excerpt[WORDS_EXCERPT_SIZE];
    error_at(error, 1, "expected the header %s%s, not '%s'", HEADER,
             strcasestr(line->text, "misere") ? " of normal play" : "",
             words_excerpt(line->text, line->length, excerpt));
    return lines_locate(lines, error);
}

static bool read_spr(Import *import, Lines *lines, Line *line, const char *name, Error *error) {
    if (!exchange_check_rules(import->setup->rules, error))
        return false;
    if (strcasecmp(line->text, HEADER) != 0)
        return refuse_header(lines, line, error);
    if (!import->openings.count)
        list_openings(import);
    LinesResult result;
    while ((result = lines_next_item(lines, line, error)) == LINES_READ) {
        if (strcasecmp(line->text, HEADER) == 0) /* files were joined */
            continue;
        if (!(line->text[0] == '[' ? refuse_header(lines, line, error)
                                   : read_line(import, lines, line, name, error)))
            return false;
    }
    return result == LINES_END;
}

static bool add_proved(void *context, Key key, Fact fact, Error *error) {
    Import *import = context;
    return bulk_load_add(import->load, section_of_facts(import->rules), key, fact, import->origin,
                         error);
}

static bool read_file(Import *import, const char *path, Error *error) {
    Lines *lines = lines_open(path, error);
    if (!lines)
        return false;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    import->origin = (Origin){name, 0};
    Line line;
    LinesResult result = lines_next_item(lines, &line, error);
    if (result == LINES_END)
        error_set(error, STATUS_USAGE, "%s is empty; a .spr file begins %s", name, HEADER);
    bool done = result == LINES_READ &&
                (strncmp(line.text, CERTIFICATE_HEADER, strlen(CERTIFICATE_HEADER)) == 0
                     ? import->setup->read_certificate(lines, &line, &import->rules, add_proved,
                                                       import, error)
                     : read_spr(import, lines, &line, name, error));
    lines_close(lines);
    return done;
}

static bool read_files(Import *import, const char *const *files, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!read_file(import, files[i], error))
            return false;
    }
    return !import->bad ||
           error_set(error, STATUS_USAGE, "%" PRIu64 " bad %s%s; nothing was changed", import->bad,
                     import->bad == 1 ? "line" : "lines",
                     import->bad > BAD_LINES_SHOWN ? ", the first ones shown" : "");
}

bool exchange_import(const char *path, const char *const *files, size_t count,
                     const ImportSetup *setup, ExchangeReport *report, Error *error) {
    *report = (ExchangeReport){0};
    Import import = {.load = bulk_load_create(path, FALSE_CLAIM_REFUSED, error), .setup = setup};
    if (!import.load)
        return false;
    bool done = read_files(&import, files, count, error) &&
                bulk_load_finish(import.load, "import", report, error);
    report->read = report->read + import.empty - import.derived;
    report->known += import.empty;
    report->derived = import.derived;
    batch_free(&import.openings);
    bulk_load_destroy(import.load);
    return done;
}

/* ---- Writing ---- */

typedef struct {
    Peer peer;
    FILE *stream;
    uint64_t lines;
} Export;

static bool write_line(void *context, Key key, Fact fact, Error *error) {
    Export *export = context;
    if (!fact.exact)
        return true;
    Land land;
    if (!key_to_land(key, &land))
        return error_set(error, STATUS_FAILURE, "the database holds a key that is no land");
    char text[NOTATION_LAND_SIZE];
    glop_format_write(&land, export->peer, text);
    export->lines++;
    return fprintf(export->stream, "%s %u\n", text, fact.nimber) > 0 ||
           db_dir_failure(error, "write the export", errno);
}

bool exchange_export(Store *store, Peer peer, FILE *stream, uint64_t *lines, Error *error) {
    Export export = {peer, stream, 0};
    (void)fprintf(stream, "%s\n", HEADER);
    bool done = store_each(store, RULES_NORMAL, write_line, &export, error);
    *lines = export.lines;
    return done;
}
