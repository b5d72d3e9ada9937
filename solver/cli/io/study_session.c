#include "cli/io/study_session.h"

#include "base/clock.h"
#include "cli/launch.h"
#include "engine/memory.h"

/* From here up, seven eighths are enough for a rank. Below it, the command gets the 64th that the
 * engine leaves for targets. */
enum { DIVIDED_FROM = 64 << 20 };

WorkLimits study_session_start(Session *session) {
    session->began = clock_now();
    size_t memory = session->options->memory;
    size_t own = memory < DIVIDED_FROM ? memory / 64 : memory / 8;
    if (memory >= DIVIDED_FROM)
        session->memory = memory - own;
    return (WorkLimits){memory ? own : memory_default(1, false) / 8, session_poll, session};
}

bool study_session_delegate(const Options *options, const char *input, Error *error) {
    if (!launch_needed((unsigned)options->jobs))
        return false;
    Status status;
    if (launch_run((unsigned)options->jobs, input, &status, error))
        *error = (Error){.status = status};
    return true;
}

uint64_t study_session_budget(const Options *options) {
    return options->budget ? options->budget : ENGINE_NO_BUDGET;
}

bool study_session_close(Session *session, bool ok, size_t open, Error *error) {
    if (ok)
        *error = (Error){0};
    if (ok && open && session->record)
        error_set(error, STATUS_STOPPED, "%zu position%s still open after the budget", open,
                  open == 1 ? " was" : "s were");
    return session_close(session, error) || error->status == STATUS_STOPPED || error->too_large;
}
