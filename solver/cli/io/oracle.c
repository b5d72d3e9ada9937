#include "cli/io/oracle.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cli/io/session.h"

struct Oracle {
    Session session;
    Error failure;
};

Oracle *oracle_open(const Options *options, Rules rules, const char *subject, Error *error) {
    Oracle *oracle = alloc_zeroed(1, sizeof *oracle);
    oracle->session = (Session){.options = options,
                                .rules = rules,
                                .subject = subject,
                                .record = options->solve,
                                .parallel = options->solve};
    if (!session_open(&oracle->session, error)) {
        free(oracle);
        return NULL;
    }
    if (!oracle->session.store && !options->quiet)
        (void)fprintf(stderr, "sprouts: there is no database at %s; --solve finds the answers\n",
                      options->db);
    return oracle;
}

Answer oracle_answer(Oracle *oracle, const Position *position) {
    Session *session = &oracle->session;
    if (!session->record || oracle->failure.status != STATUS_OK)
        return oracle_known(oracle, position);
    EngineTarget target = {.position = position, .nimber = session->options->nimber};
    Error error;
    if (!engine_solve(session->engine, &target, ENGINE_NO_BUDGET, &error))
        oracle->failure = error;
    session->progress.sample.count++;
    session->progress.sample.solved += target.solved;
    progress_clear(&session->progress);
    return target.answer;
}

Answer oracle_known(Oracle *oracle, const Position *position) {
    Answer answer;
    Error error;
    if (!engine_known(oracle->session.engine, position, &answer, &error))
        oracle->failure = error;
    return answer;
}

bool oracle_close(Oracle *oracle, Error *error) {
    *error = oracle->failure;
    bool ok = session_close(&oracle->session, error);
    free(oracle);
    return ok;
}
