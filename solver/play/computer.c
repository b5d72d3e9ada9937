#include "play/computer.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"

/* The costliest facts of the database, which save the most search. */
enum { PRELOAD_FACTS = 500000 };

#define GRACE_SECONDS 0.5

struct Computer {
    pthread_mutex_t turn;
    Store *store;
    Book *books[RULES_COUNT];
    size_t memory;
    Rules rules;
    Engine *engine; /* for `rules`; NULL until needed */
    bool loaded;    /* whether the engine has read the book and the database */
    bool book_failed;
    TimeLimit limit;
    Error failure; /* of this turn; STATUS_OK if there is none */
};

Computer *computer_create(Store *store, Book *const books[RULES_COUNT], size_t memory) {
    Computer *computer = alloc_zeroed(1, sizeof *computer);
    pthread_mutex_init(&computer->turn, NULL);
    computer->store = store;
    memcpy(computer->books, books, sizeof computer->books);
    computer->memory = memory < ENGINE_MEMORY_MIN ? ENGINE_MEMORY_MIN : memory;
    return computer;
}

static void stop_engine(Computer *computer) {
    engine_destroy(computer->engine);
    computer->engine = NULL;
    computer->loaded = false;
}

void computer_destroy(Computer *computer) {
    stop_engine(computer);
    store_close(computer->store);
    for (Rules rules = 0; rules < RULES_COUNT; rules++)
        book_close(computer->books[rules]);
    pthread_mutex_destroy(&computer->turn);
    free(computer);
}

static bool lasts(const TimeLimit *limit) {
    return clock_now() < limit->deadline && !(limit->gone && limit->gone(limit->context));
}

bool time_limit_poll(void *limit, Error *error) {
    return lasts(limit) || error_set(error, STATUS_STOPPED, "the time is up");
}

bool computer_has_time(const Computer *computer) {
    return lasts(&computer->limit);
}

void computer_hurry(Computer *computer, double seconds) {
    computer->limit.deadline = fmin(computer->limit.deadline, clock_now() + seconds);
}

bool computer_is_overdue(const Computer *computer) {
    return clock_now() > computer->limit.deadline + GRACE_SECONDS;
}

static bool start_engine(Computer *computer, Rules rules, Error *error) {
    stop_engine(computer);
    computer->rules = rules;
    EngineSetup setup = {.rules = rules,
                         .memory = computer->memory,
                         .store = computer->store,
                         .book = computer->books[rules],
                         .preload = PRELOAD_FACTS,
                         .poll = time_limit_poll,
                         .context = &computer->limit};
    return (computer->engine = engine_create(&setup, NULL, error)) != NULL;
}

/* Running out of time is no failure, and a position that is too large only ends the time. */
static void note_error(Computer *computer, const Error *error) {
    if (error->status == STATUS_STOPPED)
        return;
    computer_hurry(computer, 0);
    if (!error->too_large && computer->failure.status == STATUS_OK)
        computer->failure = *error;
}

/* Loading is not thinking, so the turn's clock stops for it: a move that the book holds is played
 * however little time there is. The engine loads when it is first asked what it does not know. */
static void load(Computer *computer) {
    double left = computer->limit.deadline - clock_now();
    computer->limit.deadline = INFINITY;
    Book *book = computer->books[computer->rules];
    Position unknown = position_start(SPOTS_MAX);
    Error error;
    computer->book_failed = book && !book_load(book, &error);
    computer->loaded =
        !computer->book_failed &&
        engine_solve(computer->engine, &(EngineTarget){.position = &unknown}, 0, &error);
    position_free(&unknown);
    computer->limit.deadline = clock_now() + left;
    if (!computer->loaded)
        note_error(computer, &error);
}

bool computer_begin(Computer *computer, Rules rules, TimeLimit limit, Error *error) {
    while (pthread_mutex_trylock(&computer->turn) != 0) {
        if (!lasts(&limit))
            return error_set(error, STATUS_STOPPED, "the computer is busy with another game");
        clock_sleep(0.005);
    }
    computer->limit = limit;
    computer->failure = (Error){0};
    if ((!computer->engine || rules != computer->rules) && !start_engine(computer, rules, error)) {
        pthread_mutex_unlock(&computer->turn);
        return false;
    }
    if (!computer->loaded)
        load(computer);
    return true;
}

bool computer_end(Computer *computer, Error *error) {
    bool failed = computer->failure.status != STATUS_OK;
    if (failed) {
        bool book = computer->book_failed || !computer->store;
        error_set(error, STATUS_FAILURE, "%s; play goes on without the %s",
                  computer->failure.message, book ? "book" : "database");
        stop_engine(computer);
        if (book) {
            book_close(computer->books[computer->rules]);
            computer->books[computer->rules] = NULL;
        } else {
            store_close(computer->store);
            computer->store = NULL;
        }
    }
    pthread_mutex_unlock(&computer->turn);
    return !failed;
}

Outcome computer_solve(Computer *computer, const Position *position, uint64_t budget) {
    EngineTarget target = {.position = position};
    Error error;
    if (!engine_solve(computer->engine, &target, budget, &error))
        note_error(computer, &error);
    return target.answer.outcome;
}

void computer_solve_all(Computer *computer, EngineTarget *targets, size_t count, uint64_t budget) {
    EngineBatch batch = {.targets = targets, .count = count, .budget = budget, .rounds = true};
    Error error;
    if (!engine_solve_all(computer->engine, &batch, &error))
        note_error(computer, &error);
}

static Fact book_or_table_fact(void *context, Key key) {
    Computer *computer = context;
    Book *book = computer->books[computer->rules];
    Fact fact = book ? book_fact(book, key) : (Fact){0};
    return fact.exact ? fact : search_fact(engine_search(computer->engine), key);
}

Outcome computer_look_up(Computer *computer, const Position *position) {
    Answerer *answerer = search_answerer(engine_search(computer->engine));
    return answerer_answer(answerer, position, book_or_table_fact, computer).outcome;
}

/* The largest open key is weighed against the heap that the others are known or guessed to be. */
double computer_loss_chance(Computer *computer, const Position *position) {
    Search *search = engine_search(computer->engine);
    Position keys = answerer_keys(search_answerer(search), position);
    const Key *largest = NULL;
    for (const Key *key = keys.lands; key < keys.lands + keys.count; key++)
        if (!search_fact(search, *key).exact && (!largest || key->size > largest->size))
            largest = key;
    unsigned heap = keys.heap;
    for (const Key *key = keys.lands; key < keys.lands + keys.count; key++)
        if (key != largest)
            heap ^= search_nimber_guess(search, *key);
    double chance = heap == 0;
    if (largest) {
        ProofNumbers proof = search_proof(search, (Couple){*largest, heap});
        chance = proof.win / (proof.win + proof.loss);
    }
    position_free(&keys);
    return chance;
}
