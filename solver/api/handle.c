#include "api/handle.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text/units.h"
#include "base/text/words.h"
#include "base/version.h"
#include "engine/memory.h"
#include "game/misere/sum_notation.h"
#include "game/position/target.h"

_Static_assert((int)SPROUTS_WIN == OUTCOME_WIN && (int)SPROUTS_LOSS == OUTCOME_LOSS,
               "outcomes are cast");

const char *sprouts_version(void) {
    return SPROUTS_VERSION;
}

static void free_results(Results *results) {
    void **blocks = (void **)results->blocks.bytes;
    for (size_t i = 0; i < results->blocks.size / sizeof *blocks; i++)
        free(blocks[i]);
    free(blocks);
    free(results->items.bytes);
}

static void drop_engine(Sprouts *solver) {
    engine_destroy(solver->engine);
    store_close(solver->setup.store);
    solver->engine = NULL;
    solver->setup.store = NULL;
    solver->setup.record = false;
}

static bool report(const Error *failure, SproutsError *error) {
    error->cause = failure->out_of_memory                                  ? SPROUTS_NO_MEMORY
                   : failure->status == STATUS_USAGE || failure->too_large ? SPROUTS_BAD_INPUT
                   : failure->status == STATUS_STOPPED                     ? SPROUTS_STOPPED
                                                                           : SPROUTS_FAILED;
    (void)snprintf(error->message, sizeof error->message, "%s", failure->message);
    return false;
}

bool handle_call(Sprouts *solver, CallKind kind, const SproutsRequest *request,
                 bool (*work)(void *context, Error *error), void *context, SproutsError *error) {
    solver->request = request ? *request : (SproutsRequest){0};
    solver->began = clock_now();
    Error failure;
    bool done = solver->request.nimber && rules_misere(solver->setup.rules)
                    ? error_set(&failure, STATUS_USAGE, "misere play has no nimbers")
                    : alloc_guard(work, context, &failure);
    position_list_free(&solver->targets);
    position_list_free(&solver->children);
    free_results(&solver->latest[kind]);
    solver->latest[kind] = solver->made;
    solver->made = (Results){0};
    if (done)
        return true;
    report(&failure, error);
    /* With no database, the engine has the only copy of the facts, and it is not what failed. */
    if (error->cause == SPROUTS_NO_MEMORY || (error->cause == SPROUTS_FAILED && solver->db))
        drop_engine(solver);
    return false;
}

bool handle_poll(void *context, Error *error) {
    const Sprouts *solver = context;
    const SproutsRequest *request = &solver->request;
    if (request->stop && *request->stop)
        return error_set(error, STATUS_STOPPED, "stopped by the caller");
    return request->time_limit <= 0 || clock_now() - solver->began < request->time_limit ||
           error_set(error, STATUS_STOPPED, "stopped at the time limit");
}

Store *handle_open_store(Sprouts *solver, StoreMode mode, Error *error) {
    Store *store = mode == STORE_WRITE
                       ? store_open_to_write(solver->db, (StorePoll){handle_poll, solver}, error)
                       : store_open(solver->db, mode, error);
    if (store)
        store_confine_signals(store);
    return store;
}

bool handle_prepare(Sprouts *solver, bool record, Error *error) {
    EngineSetup *setup = &solver->setup;
    record = record && !solver->read_only;
    if (solver->db && (record ? !setup->record
                              : !setup->store && (solver->read_only || store_exists(solver->db)))) {
        drop_engine(solver);
        setup->store = handle_open_store(solver, record ? STORE_WRITE : STORE_READ, error);
        if (!setup->store)
            return false;
        setup->record = record;
    }
    if (solver->engine)
        return true;
    /* An engine that ran out of address space half made would leak its first tables. */
    alloc_unmap(alloc_map(setup->memory), setup->memory);
    return (solver->engine = engine_create(setup, NULL, error));
}

bool handle_commit(Sprouts *solver, bool searched, bool solved, Error *error) {
    bool sound = searched || error->status == STATUS_STOPPED;
    /* A search that ran out of memory may have left half a fact in the queue. */
    if (!searched && error->out_of_memory)
        return false;
    Error later;
    if (engine_commit(solver->engine, solved ? JOB_FINISHED : JOB_STOPPED, &later))
        return sound;
    if (sound || error->too_large)
        *error = later;
    return false;
}

uint64_t handle_budget(const Sprouts *solver) {
    return solver->request.budget ? solver->request.budget : ENGINE_NO_BUDGET;
}

/* The engine leaves a 64th of its memory to its caller. */
WorkLimits handle_limits(Sprouts *solver) {
    return (WorkLimits){solver->setup.memory / 64, handle_poll, solver};
}

const Position *handle_read(Sprouts *solver, const char *target, bool trees, Error *error) {
    Position position;
    if (trees && rules_misere(solver->setup.rules) && strchr(target, '[')
            ? sum_notation_parse(target, &position, error)
            : target_parse_one(target, &position, error)) {
        (void)snprintf(solver->subject, sizeof solver->subject, "%s", target);
        position_list_add(&solver->targets, position);
        return &solver->targets.items[solver->targets.count - 1];
    }
    char excerpt[WORDS_EXCERPT_SIZE];
    words_excerpt(target, strlen(target), excerpt);
    if (error->column)
        error_prefix(error, "target '%s', column %zu: ", excerpt, error->column);
    else
        error_prefix(error, "target '%s': ", excerpt);
    return NULL;
}

void *handle_keep(Sprouts *solver, void *block) {
    buffer_add(&solver->made.blocks, &block, sizeof block);
    return block;
}

void handle_add_answer(Sprouts *solver, const Position *position, Answer answer,
                       uint64_t expansions) {
    SproutsAnswer added = {handle_keep(solver, notation_write(position)),
                           (SproutsOutcome)answer.outcome, answer.nimber, expansions};
    buffer_add(&solver->made.items, &added, sizeof added);
}

/* The program may change its working folder before the database is opened. */
static bool keep_path(Sprouts *solver, const char *db, Error *error) {
    char folder[PATH_MAX] = "";
    if (!*db)
        return error_set(error, STATUS_USAGE, "the database's path is empty");
    if (*db != '/' && !getcwd(folder, sizeof folder))
        return error_set(error, STATUS_FAILURE, "cannot find the working folder: %m");
    size_t size = strlen(folder) + strlen(db) + 2;
    solver->db = alloc_zeroed(size, 1);
    (void)snprintf(solver->db, size, "%s%s%s", folder, *folder ? "/" : "", db);
    return true;
}

static bool read_memory(const char *text, size_t *memory, Error *error) {
    uint64_t bytes = 0;
    if (!units_parse_size(text, &bytes) || bytes < ENGINE_MEMORY_MIN || bytes > SIZE_MAX / 2)
        return error_set(error, STATUS_USAGE,
                         "memory must be a size of at least %dM, such as 512M or 4G, not '%s'",
                         ENGINE_MEMORY_MIN >> 20, text);
    *memory = bytes;
    return true;
}

/* The book is installed beside the library, and not beside the program that has loaded it. */
static Book *open_book(Rules rules, Error *error) {
    Dl_info library = {.dli_fname = ""};
    (void)dladdr(sprouts_version(), &library);
    return book_open_beside(library.dli_fname, rules, error);
}

typedef struct {
    const SproutsOptions *options;
    Sprouts *solver;
} Opening;

static bool open_handle(void *context, Error *error) {
    const SproutsOptions *options = ((Opening *)context)->options;
    Sprouts *solver = ((Opening *)context)->solver = alloc_zeroed(1, sizeof *solver);
    EngineSetup *setup = &solver->setup;
    *setup = (EngineSetup){.memory = memory_default(1, false),
                           .targets = solver->subject,
                           .poll = handle_poll,
                           .context = solver};
    solver->read_only = options->read_only;
    if (options->rules && !rules_from_name(options->rules, &setup->rules))
        return error_set(
            error, STATUS_USAGE,
            "rules must be normal, misere, black-white or black-white-misere, not '%s'",
            options->rules);
    return (!options->memory || read_memory(options->memory, &setup->memory, error)) &&
           (!options->db || keep_path(solver, options->db, error)) &&
           (!options->book || (setup->book = open_book(setup->rules, error))) &&
           handle_prepare(solver, false, error);
}

Sprouts *sprouts_open(const SproutsOptions *options, SproutsError *error) {
    Opening opening = {.options = options ? options : &(SproutsOptions){0}};
    Error failure;
    if (alloc_guard(open_handle, &opening, &failure))
        return opening.solver;
    sprouts_close(opening.solver);
    report(&failure, error);
    return NULL;
}

void sprouts_close(Sprouts *solver) {
    if (!solver)
        return;
    drop_engine(solver);
    book_close(solver->setup.book);
    for (size_t kind = 0; kind < CALL_COUNT; kind++)
        free_results(&solver->latest[kind]);
    free(solver->db);
    free(solver);
}
