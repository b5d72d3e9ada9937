#include "cli/record/review.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "cli/record/game_moves.h"
#include "study/move_answers.h"

/* After a stop, the winning moves that are known already are looked for so long. */
static const double AFTER_STOP_SECONDS = 0.3;

size_t review_begin(Review *review, RecordedGame *game) {
    Replay *replay = &game->replay;
    size_t size = strlen(game->text) + 1;
    game->text = memcpy(alloc_zeroed(size, 1), game->text, size);
    record_free(&game->record);
    free(replay->moves);
    free(replay->ending);
    replay->moves = NULL;
    replay->ending = NULL;
    *review = (Review){*game, alloc_zeroed(replay->played + 1, sizeof(Verdict))};
    for (size_t played = 0; played <= replay->played; played++) {
        for (size_t i = 0; i < replay->after[played].count; i++)
            size += position_bytes(&replay->after[played].positions[i]);
    }
    return size + sizeof *review;
}

RecordedGame review_game(const Review *review) {
    RecordedGame game = review->game;
    Error error;
    if (!record_parse(game.text, strlen(game.text), &game.record, &error))
        abort(); /* it was read before */
    return game;
}

/* Takes the answers to the game's readings from `results`, and returns the place after them. */
static const EngineTarget *judge(Review *review, const EngineTarget *results) {
    const Replay *replay = &review->game.replay;
    for (size_t played = 0; played <= replay->played; played++) {
        Verdict *verdict = &review->verdicts[played];
        bool seen[OUTCOME_LOSS + 1] = {false};
        for (size_t i = 0; i < replay->after[played].count; i++) {
            verdict->outcome = results++->answer.outcome;
            seen[verdict->outcome] = true;
        }
        verdict->divided = seen[OUTCOME_WIN] && seen[OUTCOME_LOSS];
        if (verdict->divided || seen[OUTCOME_UNKNOWN])
            verdict->outcome = OUTCOME_UNKNOWN;
        verdict->mistake =
            played && verdict[-1].outcome == OUTCOME_WIN && verdict->outcome == OUTCOME_WIN;
    }
    return results;
}

static bool judge_all(Engine *engine, Rules rules, Review *reviews, size_t count, bool rounds,
                      Error *error) {
    EngineBatch batch = {.budget = ENGINE_NO_BUDGET, .rounds = rounds};
    size_t capacity = 0;
    for (const Review *review = reviews; review < reviews + count; review++) {
        const Replay *replay = &review->game.replay;
        for (size_t played = 0; review->game.rules == rules && played <= replay->played; played++) {
            const Readings *readings = &replay->after[played];
            batch.targets = alloc_reserve(batch.targets, &capacity, batch.count + readings->count,
                                          sizeof *batch.targets);
            for (size_t i = 0; i < readings->count; i++)
                batch.targets[batch.count++] = (EngineTarget){.position = &readings->positions[i]};
        }
    }
    bool ok = engine_solve_all(engine, &batch, error);
    const EngineTarget *results = batch.targets;
    for (size_t i = 0; results && i < count; i++)
        results = reviews[i].game.rules == rules ? judge(&reviews[i], results) : results;
    free(batch.targets);
    return ok;
}

/* Finds a winning move in place of move `played`. One that is past a limit goes without. */
static bool find_better(Engine *engine, Review *review, size_t played, const WorkLimits *limits,
                        Error *error) {
    Verdict *verdict = &review->verdicts[played];
    NamedMoves moves;
    if (!verdict->mistake || review->game.replay.after[played - 1].count > 1)
        return true;
    RecordedGame game = review_game(review);
    bool listed = game_moves_list(&game, played - 1, limits, &moves, error);
    record_free(&game.record);
    if (!listed)
        return error->status == STATUS_USAGE;
    size_t win;
    bool ok = move_answers_find_win(engine, &moves.children, ENGINE_NO_BUDGET, &win, error);
    if (win < moves.children.count) {
        verdict->better = moves.names[win].text;
        verdict->better_ambiguous = moves.names[win].ambiguous;
        moves.names[win].text = NULL;
    }
    game_moves_free(&moves);
    return ok;
}

static bool poll_after_stop(void *deadline, Error *error) {
    return clock_now() < *(double *)deadline || error_set(error, STATUS_STOPPED, "stopped");
}

bool review_games(Engine *engine, Rules rules, Review *reviews, size_t count, bool rounds,
                  const WorkLimits *limits, Error *error) {
    bool ok = judge_all(engine, rules, reviews, count, rounds, error);
    double deadline = clock_now() + AFTER_STOP_SECONDS;
    WorkLimits after_stop = {limits->memory, poll_after_stop, &deadline};
    for (Review *review = reviews; review < reviews + count; review++) {
        /* From the end backwards, as the late positions are cheap. */
        for (size_t played = review->game.replay.played; review->game.rules == rules && played;
             played--) {
            Error later;
            if (find_better(engine, review, played, ok ? limits : &after_stop, &later))
                continue;
            if (ok)
                deadline = clock_now() + AFTER_STOP_SECONDS;
            if (ok || (error->status == STATUS_STOPPED && later.status != STATUS_STOPPED))
                *error = later;
            ok = false;
        }
    }
    return ok;
}

void review_free(Review *review) {
    for (size_t i = 0; i <= review->game.replay.played; i++)
        free(review->verdicts[i].better);
    free(review->verdicts);
    free((char *)review->game.text);
    game_free(&review->game);
}
