/* sprouts_facts(): the database's facts, a page at a time. */
#include "api/handle.h"
#include "store/exchange/listing.h"

enum { FACTS_A_PAGE = 10000 };

_Static_assert(sizeof((SproutsCursor *)NULL)->bytes >= KEY_SIZE_MAX, "a cursor holds a key");

typedef struct {
    Sprouts *solver;
    Listing *listing;
    SproutsCursor last; /* visited; the caller's cursor moves only if the whole call succeeds */
    size_t visited;
} Page;

static bool add_fact(void *context, Key key, Fact fact, Error *error) {
    (void)error;
    Page *page = context;
    page->visited++;
    page->last.size = key.size;
    memcpy(page->last.bytes, key.bytes, key.size);
    ListingRow row;
    if (!listing_row(page->listing, key, fact, &row))
        return true;
    size_t size = strlen(row.position) + 1;
    SproutsFact added = {
        .position = memcpy(handle_keep(page->solver, alloc_zeroed(size, 1)), row.position, size),
        .outcome = (SproutsOutcome)fact_outcome(row.fact, 0),
        .nimber = row.fact.exact ? row.fact.nimber : -1,
        .excluded = row.fact.excluded,
        .lives = row.lives,
        .regions = row.regions,
        .cost = listing_cost(row.fact)};
    buffer_add(&page->solver->made.items, &added, sizeof added);
    return true;
}

static bool fill_page(void *context, Error *error) {
    Page *page = context;
    Sprouts *solver = page->solver;
    const EngineSetup *setup = &solver->setup;
    if (!solver->db)
        return error_set(error, STATUS_USAGE,
                         "facts are listed from a database, and there is none");
    if (!handle_prepare(solver, false, error))
        return false;
    page->listing = listing_create(setup->rules);
    /* An empty page means the end, so one whose keys all lack a name is followed by the next. */
    for (bool more = setup->store; more && !solver->made.items.size; more = page->visited) {
        SproutsCursor after = page->last;
        page->visited = 0;
        if (!store_each_after(setup->store, setup->rules, (Key){after.bytes, after.size},
                              FACTS_A_PAGE, add_fact, page, error))
            return false;
    }
    return true;
}

bool sprouts_facts(Sprouts *solver, SproutsCursor *cursor, const SproutsFact **facts, size_t *count,
                   SproutsError *error) {
    Page page = {.solver = solver, .last = *cursor};
    bool filled = handle_call(solver, CALL_FACTS, NULL, fill_page, &page, error);
    listing_destroy(page.listing);
    if (!filled)
        return false;
    *cursor = page.last;
    *facts = (const SproutsFact *)solver->latest[CALL_FACTS].items.bytes;
    *count = solver->latest[CALL_FACTS].items.size / sizeof **facts;
    return true;
}
