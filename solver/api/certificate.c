/* sprouts_certify() */
#include "api/handle.h"
#include "base/text/outfile.h"
#include "certify/certify.h"

typedef struct {
    Sprouts *solver;
    const char *const *targets;
    size_t count;
    const char *path;
    Store *guide; /* a reader of its own: the handle's store is opened again to record a search */
    bool searched;
} Job;

static Engine *engine_for_gaps(void *context, Error *error) {
    Job *job = context;
    job->searched = handle_prepare(job->solver, true, error);
    return job->searched ? job->solver->engine : NULL;
}

static bool poll(void *context, const CertifyCounts *counts, Error *error) {
    (void)counts;
    return handle_poll(((Job *)context)->solver, error);
}

static bool write_certificate(void *context, Error *error) {
    Job *job = context;
    Sprouts *solver = job->solver;
    if (!job->count)
        return error_set(error, STATUS_USAGE, "a certificate needs a target");
    for (size_t i = 0; i < job->count; i++) {
        if (!handle_read(solver, job->targets[i], false, error))
            return false;
    }
    if (!outfile_probe(job->path, error) ||
        (solver->db && store_exists(solver->db) &&
         !(job->guide = handle_open_store(solver, STORE_READ, error))))
        return false;
    EngineTarget *targets = handle_keep(solver, alloc_zeroed(job->count, sizeof *targets));
    for (size_t i = 0; i < job->count; i++)
        targets[i] =
            (EngineTarget){.position = &solver->targets.items[i], .nimber = solver->request.nimber};
    CertifySetup setup = {.rules = solver->setup.rules,
                          .memory = solver->setup.memory,
                          .store = job->guide,
                          .book = solver->setup.book,
                          .engine = engine_for_gaps,
                          .poll = poll,
                          .context = job};
    CertifyCounts counts;
    bool written = certify(&setup, targets, job->count, job->path, &counts, error);
    if ((job->searched && !handle_commit(solver, written, written, error)) || !written)
        return false;
    for (size_t i = 0; i < job->count; i++)
        handle_add_answer(solver, targets[i].position, targets[i].answer, targets[i].expansions);
    return true;
}

bool sprouts_certify(Sprouts *solver, const char *const *targets, size_t count, const char *path,
                     const SproutsRequest *request, const SproutsAnswer **answers,
                     SproutsError *error) {
    Job job = {.solver = solver, .targets = targets, .count = count, .path = path};
    bool written = handle_call(solver, CALL_CERTIFY, request, write_certificate, &job, error);
    store_close(job.guide);
    *answers = (const SproutsAnswer *)solver->latest[CALL_CERTIFY].items.bytes;
    return written;
}
