/* sprouts query: answers from the database and the book, with no search. */
#include "base/clock.h"
#include "book/book.h"
#include "cli/command.h"
#include "cli/io/exchange_output.h"
#include "cli/io/output.h"
#include "store/store.h"

typedef struct {
    const Options *options;
    Store *store; /* NULL if there is only the book */
    bool has_claims;
    Book *book; /* NULL if it cannot be read and was not asked for */
    bool book_loaded;
    Answerer *answerer;
    Error *error;
    bool failed;
} Query;

/* What one source says of a position. */
typedef struct {
    Answer answer;
    uint32_t excluded; /* bit k: the nimber is unknown, and not k */
} Knowledge;

typedef struct {
    Knowledge known;
    bool claimed; /* imports say more than is proved: */
    Answer claim;
    bool in_book; /* the book, which was not asked for, says more */
} Reply;

static Fact look_up(void *context, Key key) {
    Query *query = context;
    Fact fact = {0};
    if (query->store && !query->failed)
        query->failed = !store_get(query->store, query->options->rules, key, &fact, query->error);
    if (query->book_loaded && !fact.exact)
        (void)fact_merge(&fact, book_fact_by_moves(query->book, key));
    return fact;
}

/* Numbers can be excluded only if a single land is open. */
static uint32_t find_excluded(Query *query, const Position *position) {
    unsigned heap = position->heap;
    unsigned open = 0;
    uint32_t of_land = 0;
    for (size_t i = 0; i < position->count; i++) {
        if (i + 1 < position->count && key_equal(position->lands[i], position->lands[i + 1])) {
            i++;
            continue;
        }
        Fact fact = answerer_land_fact(query->answerer, position->lands[i], look_up, query);
        heap ^= fact.nimber;
        open += !fact.exact;
        of_land |= fact.excluded;
    }
    uint32_t excluded = 0;
    for (unsigned k = 0; open == 1 && k < NIMBER_LIMIT; k++)
        excluded |= (of_land >> k & 1U) << (k ^ heap);
    return excluded;
}

static Knowledge ask(Query *query, const Position *position) {
    Knowledge known = {answerer_answer(query->answerer, position, look_up, query), 0};
    if (known.answer.nimber < 0 && !rules_misere(query->options->rules))
        known.excluded = find_excluded(query, position) | (known.answer.outcome == OUTCOME_WIN);
    return known;
}

static bool is_complete(const Options *options, Answer answer) {
    return answer.outcome != OUTCOME_UNKNOWN && (!options->nimber || answer.nimber >= 0);
}

/* Whether `other` says all that `answer` does, and more. */
static bool says_more(Answer other, Answer answer) {
    return answer.outcome == OUTCOME_UNKNOWN
               ? other.outcome != OUTCOME_UNKNOWN
               : other.outcome == answer.outcome && answer.nimber < 0 && other.nimber >= 0;
}

/* The book's lands take a while to load, so its list of results is tried first. */
static void consult_book(Query *query, const Position *position, Reply *reply) {
    const Options *options = query->options;
    Answer listed = book_result(query->book, position);
    if (!options->book) {
        reply->in_book = says_more(listed, reply->known.answer);
        return;
    }
    if (!is_complete(options, listed) && !query->book_loaded && !query->failed) {
        query->book_loaded = book_load(query->book, query->error);
        query->failed = !query->book_loaded;
        reply->known = ask(query, position);
    }
    if (says_more(listed, reply->known.answer))
        reply->known = (Knowledge){listed, listed.nimber < 0 && !rules_misere(options->rules) &&
                                               listed.outcome == OUTCOME_WIN};
}

static Reply reply_to(Query *query, const Position *position) {
    const Options *options = query->options;
    Reply reply = {.known = ask(query, position)};
    if (options->book && !query->failed)
        query->failed = !book_agrees(book_result(query->book, position), reply.known.answer,
                                     position, query->error);
    if (query->book && !query->failed && !is_complete(options, reply.known.answer))
        consult_book(query, position, &reply);
    if (!query->has_claims || reply.known.answer.nimber >= 0)
        return reply;
    store_trust_claims(query->store, true);
    Knowledge trusted = ask(query, position);
    store_trust_claims(query->store, false);
    reply.claimed = says_more(trusted.answer, reply.known.answer);
    reply.claim = trusted.answer;
    if (options->trust_imports && (reply.claimed || reply.known.answer.outcome == OUTCOME_UNKNOWN))
        reply.known = trusted;
    return reply;
}

static void print_json(const Options *options, const Target *target, const Reply *reply,
                       double seconds) {
    Jsonl json = jsonl_begin(stdout);
    output_target(&json, target, options->rules);
    output_answer(&json, reply->known.answer);
    jsonl_count(&json, "expansions", 0);
    jsonl_real(&json, "seconds", seconds);
    exchange_output_excluded(&json, reply->known.excluded);
    jsonl_string(&json, "claimed_outcome",
                 reply->claimed ? outcome_name(reply->claim.outcome) : NULL);
    jsonl_count_or_null(&json, "claimed_nimber", reply->claimed ? reply->claim.nimber : -1);
    jsonl_bool(&json, "in_book", reply->in_book);
    jsonl_end(&json);
}

static void print_claim(const Target *target, Answer claim) {
    bool win = claim.outcome == OUTCOME_WIN;
    if (target->spots)
        (void)printf("; imports claim that the %s player wins", win ? "first" : "second");
    else
        (void)printf("; imports claim that the player to move %s", win ? "wins" : "loses");
    if (claim.nimber >= 0)
        (void)printf(" (nimber %d)", claim.nimber);
}

/* A nimber that nobody asked for is known only by chance, so it would vary by run. */
static void print_text(const Options *options, const Target *target, const Reply *reply) {
    Answer answer = reply->known.answer;
    bool complete = is_complete(options, answer);
    output_sentence(stdout, target, options->rules,
                    (Answer){answer.outcome, options->nimber ? answer.nimber : -1});
    char text[FACT_TEXT_SIZE];
    if (!complete && answer.outcome != OUTCOME_UNKNOWN)
        (void)fputs(" (nimber unknown)", stdout);
    if (!complete && reply->known.excluded)
        (void)printf("; %s", fact_text((Fact){.excluded = reply->known.excluded}, text));
    if (!complete && reply->claimed && !options->trust_imports)
        print_claim(target, reply->claim);
    if (!complete && reply->in_book)
        (void)fputs("; the book has it: add --book", stdout);
    (void)putchar('\n');
}

static Status answer_all(Query *query, Targets *targets) {
    const Options *options = query->options;
    Status status = STATUS_OK;
    while (targets->count && !ferror(stdout)) {
        for (const Target *target = targets->items; target < targets->items + targets->count;
             target++) {
            double start = clock_now();
            Reply reply = reply_to(query, &target->position);
            if (query->failed)
                return query->error->status;
            if (options->json)
                print_json(options, target, &reply, clock_now() - start);
            else
                print_text(options, target, &reply);
            if (!is_complete(options, reply.known.answer))
                status = STATUS_NEGATIVE;
        }
        if (!targets_advance(targets, query->error))
            return query->error->status;
    }
    return status;
}

static bool open_sources(Query *query, const Target *first, Error *error) {
    const Options *options = query->options;
    query->book = book_open(NULL, options->rules, options->book ? error : &(Error){0});
    bool exists = store_exists(options->db);
    if (options->book && (!query->book || !exists))
        return query->book;
    query->store = store_open(options->db, STORE_READ, error);
    if (!exists && query->book &&
        is_complete(options, book_result(query->book, &first->position))) {
        Error cause = *error;
        return error_set(error, cause.status, "%s; the book has the answer: add --book",
                         cause.message);
    }
    StoreSummary summary = {0};
    bool done = query->store && store_summary(query->store, &summary, error);
    query->has_claims = summary.imported && options->rules == RULES_NORMAL;
    return done;
}

static Status run(const Options *options, Error *error) {
    Targets targets;
    if (!targets_open(&targets, options, error))
        return error->status;
    Query query = {.options = options, .answerer = answerer_create(options->rules), .error = error};
    Status status =
        open_sources(&query, targets.items, error) ? answer_all(&query, &targets) : error->status;
    answerer_destroy(query.answerer);
    book_close(query.book);
    store_close(query.store);
    targets_free(&targets);
    return status;
}

const Command COMMAND_QUERY = {
    .name = "query",
    .arguments = "TARGET...",
    .summary = "answer from the database, without searching",
    .details =
        "Answers from what is proved: it never searches and never writes, so it can run "
        "beside a solve. A sum is answered from the nimbers of its lands, except in misere "
        "play. Beside an unknown answer it shows the nimbers that are excluded, what imports "
        "claim, and whether the book has it. The status is 1 if any answer is unknown, and "
        "3 if there is neither a database nor --book.",
    .options = "file nimber trust-imports book",
    .examples = {{"sprouts query 1-20", "what is known of 1 to 20 spots"},
                 {"sprouts query '0*4.A|0*4.A+0*3' --nimber", "a position's nimber"},
                 {"sprouts query --file positions.txt --json", "many positions, as JSON Lines"}},
    .run = run,
};
