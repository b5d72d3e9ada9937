/* sprouts list: streams the facts of a database, or counts them. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/io/exchange_output.h"
#include "cli/io/output.h"
#include "store/exchange/listing.h"
#include "store/store.h"

/* The choices of --count-by. */
typedef enum { BY_NOTHING, BY_NIMBER, BY_LIVES, BY_REGIONS, BY_COST } CountBy;
static const char *const COUNTED[] = {NULL, "nimber", "lives", "regions", "cost"};

typedef struct {
    const Options *options;
    Listing *listing;
    uint64_t *counts; /* of the unknown values, and then of 0, 1 and so on */
    size_t size, capacity;
} Lister;

static void print_json(const Options *options, const ListingRow *row) {
    Fact fact = row->fact;
    bool misere = rules_misere(options->rules);
    Jsonl json = jsonl_begin(stdout);
    jsonl_string(&json, "position", row->position);
    jsonl_string(&json, "rules", rules_name(options->rules));
    output_answer(&json, (Answer){fact_outcome(fact, 0), fact.exact && !misere ? fact.nimber : -1});
    if (misere)
        jsonl_count_or_null(&json, "value", fact.exact ? fact.nimber : -1);
    exchange_output_excluded(&json, fact.excluded);
    jsonl_count(&json, "lives", row->lives);
    jsonl_count(&json, "regions", row->regions);
    jsonl_count_or_null(&json, "cost", listing_cost(fact));
    jsonl_end(&json);
}

static const char *value_name(const Options *options) {
    return rules_misere(options->rules) ? "value" : "nimber";
}

static void print_number(int64_t number, char end) {
    if (number < 0)
        (void)printf("unknown%c", end);
    else
        (void)printf("%" PRId64 "%c", number, end);
}

static void print_text(const ListingRow *row) {
    char text[FACT_TEXT_SIZE];
    (void)printf("%s\t%s\t%s\t%u\t%u\t", row->position, outcome_name(fact_outcome(row->fact, 0)),
                 fact_text(row->fact, text) + strlen("nimber "), row->lives, row->regions);
    print_number(listing_cost(row->fact), '\n');
}

static void count_row(Lister *lister, const ListingRow *row) {
    Fact fact = row->fact;
    size_t places[] = {[BY_NIMBER] = fact.exact ? fact.nimber + 1U : 0,
                       [BY_LIVES] = row->lives + 1,
                       [BY_REGIONS] = row->regions + 1,
                       [BY_COST] = listing_cost(fact) < 0 ? 0 : fact.cost + 1U};
    size_t place = places[lister->options->count_by];
    lister->counts = alloc_reserve(lister->counts, &lister->capacity, place + 1, sizeof(uint64_t));
    while (lister->size <= place)
        lister->counts[lister->size++] = 0;
    lister->counts[place]++;
}

static bool take_fact(void *context, Key key, Fact fact, Error *error) {
    Lister *lister = context;
    ListingRow row;
    if (!listing_row(lister->listing, key, fact, &row))
        return true;
    if (lister->options->count_by)
        count_row(lister, &row);
    else if (lister->options->json)
        print_json(lister->options, &row);
    else
        print_text(&row);
    /* main() reports a failed write, unless the reader has merely had enough. */
    return !ferror(stdout) || error_set(error, STATUS_FAILURE, "%s", "");
}

static void print_counts(const Lister *lister) {
    const Options *options = lister->options;
    CountBy by = options->count_by;
    const char *name = by == BY_NIMBER ? value_name(options) : COUNTED[by];
    if (!options->json)
        (void)printf("# %s\tfacts\n", name);
    for (size_t i = 1; i <= lister->size; i++) {
        size_t place = i % lister->size; /* the unknown come last */
        int64_t value = (int64_t)place - 1;
        if (by == BY_COST && place)
            value = listing_cost((Fact){.cost = (uint8_t)value});
        if (lister->counts[place] && options->json) {
            Jsonl json = jsonl_begin(stdout);
            jsonl_count_or_null(&json, name, value);
            jsonl_count(&json, "facts", lister->counts[place]);
            jsonl_end(&json);
        } else if (lister->counts[place]) {
            print_number(value, '\t');
            print_number((int64_t)lister->counts[place], '\n');
        }
    }
}

static bool list(Lister *lister, Error *error) {
    const Options *options = lister->options;
    if (options->where && !listing_add_tests(lister->listing, options->where, error))
        return error_prefix(error, "--where: ");
    listing_set_pattern(lister->listing, options->match);
    Store *store = store_open(options->db, STORE_READ, error);
    if (!store)
        return false;
    store_trust_claims(store, options->trust_imports);
    if (!options->json && !options->count_by)
        (void)printf("# position\toutcome\t%s\tlives\tregions\tcost\n", value_name(options));
    bool done = store_each(store, options->rules, take_fact, lister, error);
    store_close(store);
    if (done && options->count_by)
        print_counts(lister);
    return done;
}

static Status run(const Options *options, Error *error) {
    Lister lister = {.options = options, .listing = listing_create(options->rules)};
    bool done = list(&lister, error);
    listing_destroy(lister.listing);
    free(lister.counts);
    return done ? STATUS_OK : error->status;
}

const Command COMMAND_LIST = {
    .name = "list",
    .summary = "print or count the facts in the database",
    .details =
        "Prints the facts of one rule set as tab-separated columns: the position, its outcome "
        "for the player to move, its nimber or \"not 0, 1\", its lives and regions, and about "
        "how many expansions it took. The first column is valid as targets. In misere play "
        "the nimber's place has the one heap that makes the position a loss.",
    .options = "where match count-by trust-imports",
    .examples = {{"sprouts list --where 'nimber=0,lives<=12'", "the small lands that lose"},
                 {"sprouts list --match '0*%.AB|AB' --json", "what is known of a family"},
                 {"sprouts list --count-by nimber", "how many facts have each nimber"}},
    .run = run,
};
