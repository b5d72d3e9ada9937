#include "cli/io/session.h"

#include "base/clock.h"
#include "base/text/units.h"
#include "cli/launch.h"
#include "cluster/master/master.h"
#include "cluster/net/stop.h"
#include "engine/memory.h"
#include "game/key_text.h"

/* What a land of the book takes at most beside its key. A small book fits the program's share. */
enum { BOOK_LAND_BYTES = 44, SMALL_BOOK_BYTES = 1 << 20 };

static void tend_snapshots(Session *session) {
    Error error;
    if (!rotation_tend(&session->rotation, &error)) {
        progress_clear(&session->progress);
        (void)fprintf(stderr, "sprouts: warning: no snapshot was made: %s\n", error.message);
    }
    session->progress.sample.snapshot = session->rotation.newest_time;
}

static void name_false_claim(void *context, Key key, Fact claim, Fact fact) {
    char land[NOTATION_LAND_SIZE];
    char texts[2][FACT_TEXT_SIZE];
    (void)key_text(key, land);
    progress_clear(&((Session *)context)->progress);
    (void)fprintf(
        stderr, "sprouts: warning: an imported claim is false: %s is said to have %s, but has %s\n",
        land, fact_text(claim, texts[0]), fact_text(fact, texts[1]));
}

static bool may_go_on(void *context, Error *error) {
    const Session *session = context;
    if (stop_signal())
        return error_set(error, STATUS_STOPPED, "stopped by a signal");
    double limit = session->options->time_limit;
    return limit <= 0 || clock_now() - session->began < limit ||
           error_set(error, STATUS_STOPPED, "stopped at the time limit");
}

bool session_poll(void *context, Error *error) {
    Session *session = context;
    if (session->record && session->engine) {
        tend_snapshots(session);
        progress_tick(&session->progress, session->engine);
    }
    if (session->tick)
        session->tick(session->context);
    return may_go_on(session, error);
}

static bool open_store(Session *session, Error *error) {
    const Options *options = session->options;
    if (!session->record)
        return !store_exists(options->db) ||
               (session->store = store_open(options->db, STORE_READ, error));
    StorePoll poll = {may_go_on, session};
    return rotation_open(&session->rotation, options, poll, error) &&
           (session->store = store_open_to_write(options->db, poll, error));
}

static bool add_land_bytes(void *bytes, Key key, Fact fact, Error *error) {
    (void)fact;
    (void)error;
    *(size_t *)bytes += key.size + BOOK_LAND_BYTES;
    return true;
}

/* The tables get their sizes once, so under --memory the book cannot wait until it is needed. The
 * default bound leaves room for it. */
static bool make_room_for_book(EngineSetup *setup, bool workers, Error *error) {
    size_t bytes = 0;
    if (setup->book && setup->memory &&
        !(book_load(setup->book, error) && book_each(setup->book, add_land_bytes, &bytes, error)))
        return false;
    if (bytes <= SMALL_BOOK_BYTES)
        return true;
    setup->memory = setup->memory > bytes ? setup->memory - bytes : 1;
    if (memory_check(setup->memory, workers, error))
        return true;
    char text[UNITS_TEXT_SIZE];
    Error cause = *error;
    return error_set(error, cause.status, "%s, and %s more for --book", cause.message,
                     units_size_text(bytes, text));
}

/* The ranks meet first: a launcher gives up on a rank that is long in restoring a snapshot. */
static bool open_engine(Session *session, Error *error) {
    EngineSetup *setup = &session->setup;
    setup->rules = session->rules;
    setup->memory = session->memory ? session->memory : setup->memory;
    if (session->options->book && !(setup->book = book_open(NULL, session->rules, error)))
        return false;
    bool workers = session->parallel && launch_has_workers();
    if (!make_room_for_book(setup, workers, error))
        return false;
    Backend *cluster = NULL;
    if (workers && !(cluster = master_create(setup, session->options->link_timeout, error)))
        return false;
    if (!open_store(session, error)) {
        if (cluster)
            cluster->destroy(cluster);
        return false;
    }
    setup->store = session->store;
    setup->record = session->record;
    setup->targets = session->subject;
    setup->poll = session_poll;
    setup->false_claim = name_false_claim;
    setup->context = session;
    session->engine = engine_create(setup, cluster, error);
    return session->engine;
}

static void release(Session *session) {
    session->engine = NULL;
    rotation_close(&session->rotation);
    store_close(session->store);
    book_close(session->setup.book);
    progress_close(&session->progress);
    launch_setup_free(&session->setup);
}

void session_start(Session *session) {
    stop_catch_signals();
    if (session->began == 0)
        session->began = clock_now();
}

bool session_open(Session *session, Error *error) {
    session_start(session);
    Error failure;
    if (launch_setup(session->options, &session->setup, &failure) &&
        progress_open(&session->progress, session->options, &failure) &&
        open_engine(session, &failure)) {
        StatusSample *sample = &session->progress.sample;
        sample->rules = session->rules;
        sample->targets = sample->target = session->subject;
        return true;
    }
    release(session);
    *error = failure;
    return false;
}

void session_add_failure(Error *error, const Error *later) {
    if (error->status == STATUS_OK || error->status == STATUS_STOPPED)
        *error = *later;
}

static const char *final_state(const Session *session, Status status) {
    if (status == STATUS_FAILURE)
        return session->progress.sample.report.lost ? "lost" : "failed";
    return status == STATUS_OK ? "finished" : "stopped";
}

static void save(Session *session, Error *error) {
    Error later;
    if (!engine_commit(session->engine, error->status == STATUS_OK ? JOB_FINISHED : JOB_STOPPED,
                       &later))
        session_add_failure(error, &later);
    StatusSample *sample = &session->progress.sample;
    progress_sample(&session->progress, session->engine);
    engine_destroy(session->engine);
    if (!rotation_save(&session->rotation, sample->report.expansions > 0, &later))
        session_add_failure(error, &later);
    sample->snapshot = session->rotation.newest_time;
    progress_finish(&session->progress, final_state(session, error->status));
    if (error->status == STATUS_STOPPED) {
        later = *error;
        error_set(error, STATUS_STOPPED, "%s; the work is saved, and the same command resumes",
                  later.message);
    }
}

bool session_close(Session *session, Error *error) {
    if (session->record)
        save(session, error);
    else
        engine_destroy(session->engine);
    release(session);
    return error->status == STATUS_OK;
}
