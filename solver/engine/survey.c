/* Looks at the top of the open proof, for `status --tree`. */
#include <math.h>
#include <stdlib.h>

#include "engine/internal.h"

/* It follows the couples that have had the most work: so many below each, so many in all, and none
 * that has had less than this part of the step's. */
enum { BRANCHES = 4, COUPLES_MAX = 24, LEAST_PART = 64 };

typedef struct {
    Couple couple;
    float work;
} Candidate;

typedef struct {
    Engine *engine;
    float least_work;
    size_t couples;
} Survey;

typedef struct {
    size_t count;
    Buffer parts; /* of each child its keys, each with a heap, or NIMBER_LIMIT for the next one */
} OpenChildren;

/* Of a sum, the nimbers of all keys but the last come first. */
static void add_child(void *context, const Child *child) {
    OpenChildren *children = context;
    children->count++;
    uint8_t heap = child->count == 1 ? (uint8_t)child->heap : NIMBER_LIMIT;
    for (size_t i = 0; i < child->count - (child->count > 1); i++) {
        wire_put_key(&children->parts, child->keys[i]);
        buffer_add(&children->parts, &heap, 1);
    }
}

static void rank(Candidate *best, Candidate candidate) {
    for (size_t i = 0; i < BRANCHES; i++) {
        if (best[i].work > 0 && best[i].couple.heap == candidate.couple.heap &&
            key_equal(best[i].couple.key, candidate.couple.key))
            return;
    }
    for (size_t i = 0; i < BRANCHES; i++) {
        if (candidate.work > best[i].work) {
            Candidate displaced = best[i];
            best[i] = candidate;
            candidate = displaced;
        }
    }
}

static void find_best(Search *search, Bytes parts, Candidate *best) {
    while (parts.size) {
        Key key = wire_get_key(&parts);
        uint8_t heap;
        wire_get(&parts, &heap, 1);
        Couple couple = {key,
                         heap < NIMBER_LIMIT ? heap : fact_next_heap(search_fact(search, key))};
        rank(best, (Candidate){couple, search_prior(search, couple).work});
    }
}

static bool is_listed(const TargetView *view, Couple couple) {
    OpenCouple listed;
    Key key;
    for (Bytes left = buffer_bytes(&view->couples); view_next(&left, &listed, &key);) {
        if (listed.heap == couple.heap && key_equal(key, couple.key))
            return true;
    }
    return false;
}

/* The first branch's part of the work of those that are to be shown. */
static float part_of_first(const Survey *survey, const Candidate *branches, size_t count) {
    float total = 0;
    for (size_t i = 0; i < count && branches[i].work >= survey->least_work; i++)
        total += branches[i].work;
    return branches->work / total;
}

/* `room` is for this couple and those below it. The branches share it by their work, so that a
 * long line that has taken most of the work is shown to its end. */
static void visit(Survey *survey, Candidate node, uint32_t depth, size_t room) {
    Engine *engine = survey->engine;
    TargetView *view = &engine->view;
    OpenChildren children = {0};
    Error ignored; /* the search will meet it too */
    if (!is_listed(view, node.couple) &&
        search_children(engine->search, node.couple, add_child, &children, &ignored) &&
        children.count) {
        OpenCouple couple = {history_note_children(engine->history, &view->record, node.couple.key,
                                                   node.couple.heap, children.count),
                             (uint64_t)node.work, depth, node.couple.heap};
        size_t end = survey->couples++ + room;
        Candidate best[BRANCHES] = {0};
        if (view_add_couple(view, &couple, node.couple.key))
            find_best(engine->search, buffer_bytes(&children.parts), best);
        for (size_t i = 0; i < BRANCHES && best[i].work >= survey->least_work; i++) {
            size_t left = end - survey->couples;
            size_t share =
                (size_t)ceilf((float)left * part_of_first(survey, best + i, BRANCHES - i));
            best[i].work = fminf(best[i].work, node.work); /* it is rounded, and may be shared */
            if (share)
                visit(survey, best[i], depth + 1, share);
        }
    }
    free(children.parts.bytes);
}

void survey_proof(Engine *engine, Couple couple) {
    float work = (float)engine->view.record.step_expansions;
    Survey survey = {engine, 1 + work / LEAST_PART, 0};
    Buffer earlier = engine->view.couples;
    engine->view.couples = (Buffer){0};
    uint64_t before = search_expansions(engine->search);
    engine->surveying = true;
    visit(&survey, (Candidate){couple, work}, 0, COUPLES_MAX);
    engine->surveying = false;
    engine->survey_expansions += search_expansions(engine->search) - before;
    if (!survey.couples) /* a stop cut a long expansion short */
        buffer_set(&engine->view.couples, earlier.bytes, earlier.size);
    free(earlier.bytes);
}
