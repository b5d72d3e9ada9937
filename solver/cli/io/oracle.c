#include "cli/io/oracle.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cli/io/progress.h"
#include "cli/launch.h"

struct Oracle {
    const Options *options;
    Rules rules;
    Store *store; /* NULL if there is no database */
    Error failure;
    /* With --solve: */
    EngineSetup setup;
    Engine *engine;
    Progress progress;
};

static Fact know_nothing(void *context, Key key) {
    (void)context;
    (void)key;
    return (Fact){0};
}

static void tick(void *context) {
    Oracle *oracle = context;
    progress_tick(&oracle->progress, oracle->engine);
}

static bool open_reader(Oracle *oracle, Error *error) {
    const Options *options = oracle->options;
    if (store_exists(options->db))
        return (oracle->store = store_open(options->db, STORE_READ, error)) != NULL;
    if (!options->quiet)
        (void)fprintf(stderr, "sprouts: there is no database at %s; --solve finds the answers\n",
                      options->db);
    return true;
}

static bool open_solver(Oracle *oracle, const char *subject, Error *error) {
    const Options *options = oracle->options;
    EngineSetup *setup = &oracle->setup;
    if (!launch_setup(options, setup, error) || !progress_open(&oracle->progress, options, error))
        return false;
    oracle->store = store_open(options->db, STORE_WRITE, error);
    if (!oracle->store)
        return false;
    if (store_warning(oracle->store))
        (void)fprintf(stderr, "sprouts: warning: %s\n", store_warning(oracle->store));
    Sample *sample = &oracle->progress.sample;
    sample->rules = setup->rules = oracle->rules;
    sample->targets = sample->target = setup->targets = subject;
    setup->store = oracle->store;
    setup->record = true;
    setup->tick = tick;
    setup->context = oracle;
    oracle->engine = engine_create(setup, error);
    return oracle->engine != NULL;
}

static void release(Oracle *oracle) {
    store_close(oracle->store);
    progress_close(&oracle->progress);
    launch_setup_free(&oracle->setup);
    free(oracle);
}

Oracle *oracle_open(const Options *options, Rules rules, const char *subject, Error *error) {
    Oracle *oracle = alloc_zeroed(1, sizeof *oracle);
    oracle->options = options;
    oracle->rules = rules;
    if (options->solve ? open_solver(oracle, subject, error) : open_reader(oracle, error))
        return oracle;
    release(oracle);
    return NULL;
}

/* Of two failures, the first is told, unless it was only a stop. */
static void note_failure(Oracle *oracle, const Error *error) {
    if (oracle->failure.status == STATUS_OK || oracle->failure.status == STATUS_STOPPED)
        oracle->failure = *error;
}

Answer oracle_answer(Oracle *oracle, const Position *position) {
    Answer answer = answer_position(position, oracle->rules, know_nothing, NULL);
    Error error;
    if (oracle->engine) {
        bool solved =
            engine_solve(oracle->engine, position, oracle->options->nimber, &answer, &error);
        oracle->progress.sample.count++;
        oracle->progress.sample.solved += solved;
        progress_clear(&oracle->progress);
        if (!solved)
            note_failure(oracle, &error);
    } else if (oracle->store && oracle->failure.status == STATUS_OK &&
               !store_answer(oracle->store, oracle->rules, position, &answer, &error)) {
        note_failure(oracle, &error);
        answer = (Answer){OUTCOME_UNKNOWN, -1};
    }
    return answer;
}

static Fact know_searched(void *search, Key key) {
    return search_fact(search, key);
}

Answer oracle_known(Oracle *oracle, const Position *position) {
    if (!oracle->engine)
        return oracle_answer(oracle, position);
    return answer_position(position, oracle->rules, know_searched, engine_search(oracle->engine));
}

bool oracle_close(Oracle *oracle, Error *error) {
    if (oracle->engine) {
        Error later;
        bool solved = oracle->failure.status == STATUS_OK;
        if (!engine_finish(oracle->engine, solved ? JOB_FINISHED : JOB_STOPPED, &later))
            note_failure(oracle, &later);
        progress_sample(&oracle->progress, oracle->engine);
        engine_destroy(oracle->engine);
        Status status = oracle->failure.status;
        progress_finish(&oracle->progress, status == STATUS_OK        ? "finished"
                                           : status == STATUS_STOPPED ? "stopped"
                                                                      : "failed");
    }
    bool sound = oracle->failure.status == STATUS_OK;
    if (oracle->failure.status == STATUS_STOPPED)
        error_set(error, STATUS_STOPPED, "%s; the work is saved, and the same command resumes",
                  oracle->failure.message);
    else if (!sound)
        *error = oracle->failure;
    release(oracle);
    return sound;
}
