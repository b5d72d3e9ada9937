/* The calls of sprouts.h that answer a target. Each passes its arguments in a Call to a function
 * that handle_call() runs. */
#include "api/handle.h"
#include "game/movegen/children.h"
#include "study/move_answers.h"

typedef struct {
    Sprouts *solver;
    const char *target;
    bool search;
} Call;

static bool query_or_solve(void *context, Error *error) {
    const Call *call = context;
    Sprouts *solver = call->solver;
    EngineTarget target = {.position = handle_read(solver, call->target, true, error),
                           .nimber = solver->request.nimber};
    if (!target.position || !handle_prepare(solver, false, error) ||
        !engine_known(solver->engine, target.position, &target.answer, error))
        return false;
    bool known = target.nimber ? target.answer.nimber >= 0 : target.answer.outcome;
    if (call->search && !known) {
        if (!handle_prepare(solver, true, error))
            return false;
        bool searched = engine_solve(solver->engine, &target, handle_budget(solver), error);
        if (!handle_commit(solver, searched, target.solved, error))
            return false;
    }
    handle_add_answer(solver, target.position, target.answer, target.expansions);
    return true;
}

static bool call_for_answer(Call call, const SproutsRequest *request, SproutsAnswer *answer,
                            SproutsError *error) {
    CallKind kind = call.search ? CALL_SOLVE : CALL_QUERY;
    if (!handle_call(call.solver, kind, request, query_or_solve, &call, error))
        return false;
    memcpy(answer, call.solver->latest[kind].items.bytes, sizeof *answer);
    return true;
}

bool sprouts_query(Sprouts *solver, const char *target, SproutsAnswer *answer,
                   SproutsError *error) {
    return call_for_answer((Call){.solver = solver, .target = target}, NULL, answer, error);
}

bool sprouts_solve(Sprouts *solver, const char *target, const SproutsRequest *request,
                   SproutsAnswer *answer, SproutsError *error) {
    return call_for_answer((Call){.solver = solver, .target = target, .search = true}, request,
                           answer, error);
}

static bool write_canonical(void *context, Error *error) {
    const Call *call = context;
    const Position *position = handle_read(call->solver, call->target, true, error);
    if (position)
        handle_add_answer(call->solver, position, (Answer){OUTCOME_UNKNOWN, -1}, 0);
    return position;
}

const char *sprouts_canonical(Sprouts *solver, const char *target, SproutsError *error) {
    Call call = {.solver = solver, .target = target};
    if (!handle_call(solver, CALL_CANONICAL, NULL, write_canonical, &call, error))
        return NULL;
    return ((const SproutsAnswer *)solver->latest[CALL_CANONICAL].items.bytes)->position;
}

static bool list_moves(void *context, Error *error) {
    static const Outcome ORDER[] = {OUTCOME_LOSS, OUTCOME_UNKNOWN, OUTCOME_WIN};
    const Call *call = context;
    Sprouts *solver = call->solver;
    const SproutsRequest *request = &solver->request;
    MoveAnswers moves = {.position = handle_read(solver, call->target, false, error),
                         .children = &solver->children,
                         .nimber = request->nimber,
                         .budget = call->search ? handle_budget(solver) : 0,
                         .rounds = request->budget || request->time_limit > 0};
    WorkLimits limits = handle_limits(solver);
    if (!moves.position ||
        !children_list(moves.position, solver->setup.rules, &limits, &solver->children, error) ||
        !handle_prepare(solver, call->search, error))
        return false;
    bool searched = move_answers_find(solver->engine, &moves, error);
    handle_keep(solver, moves.answers);
    if (call->search ? !handle_commit(solver, searched, !moves.open, error)
                     : !searched && error->status != STATUS_STOPPED)
        return false;
    for (size_t group = 0; group < sizeof ORDER / sizeof *ORDER; group++) {
        for (size_t i = 0; i < solver->children.count; i++) {
            if (moves.answers[i].outcome == ORDER[group])
                handle_add_answer(solver, &solver->children.items[i], moves.answers[i], 0);
        }
    }
    return true;
}

bool sprouts_moves(Sprouts *solver, const char *target, bool solve, const SproutsRequest *request,
                   const SproutsAnswer **moves, size_t *count, SproutsError *error) {
    Call call = {.solver = solver, .target = target, .search = solve};
    if (!handle_call(solver, CALL_MOVES, request, list_moves, &call, error))
        return false;
    *moves = (const SproutsAnswer *)solver->latest[CALL_MOVES].items.bytes;
    *count = solver->latest[CALL_MOVES].items.size / sizeof **moves;
    return true;
}
