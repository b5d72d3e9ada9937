#include "certify/expand.h"

#include <stdlib.h>

#include "certify/guide.h"
#include "certify/resume.h"

enum { GOALS_A_TASK = 16, TASKS_A_THREAD = 64, CHECKED_BYTES = 1 << 20 };

/* Threads pass on what they find as groups of statements, each after a count of its bytes. A group
 * is a reason of a win, or one need of a loss. */
typedef uint32_t GroupSize;

static size_t statement_bytes(size_t key_size) {
    return (sizeof(Statement) + key_size + 3) & ~(size_t)3;
}

static void add_statement(Buffer *buffer, Couple couple, bool loss) {
    static const uint8_t padding[3] = {0};
    Statement says = {(uint16_t)couple.key.size, (uint8_t)couple.heap, loss};
    buffer_add(buffer, &says, sizeof says);
    buffer_add(buffer, couple.key.bytes, couple.key.size);
    buffer_add(buffer, padding, statement_bytes(says.size) - sizeof says - says.size);
}

static void add_lone_group(Buffer *buffer, Couple couple, bool loss) {
    buffer_add(buffer, &(GroupSize){(GroupSize)statement_bytes(couple.key.size)},
               sizeof(GroupSize));
    add_statement(buffer, couple, loss);
}

GoalId expand_goal_of(Proof *proof, Couple couple, bool loss) {
    struct {
        Statement says;
        uint8_t key[KEY_SIZE_MAX];
    } whole;
    whole.says = (Statement){(uint16_t)couple.key.size, (uint8_t)couple.heap, loss};
    memcpy(whole.key, couple.key.bytes, couple.key.size);
    return graph_intern(&proof->graph, (const Statement *)&whole);
}

static unsigned key_lives(Key key) {
    Summand summand;
    return summands_take(&key, &summand) ? summand.lives : 0;
}

size_t expand_last_key(Proof *proof, const Key *keys, size_t count, int *nimbers, size_t *unknown) {
    size_t last = 0;
    *unknown = 0;
    for (size_t i = 0; i < count; i++) {
        nimbers[i] = guide_nimber(proof, keys[i]);
        *unknown += nimbers[i] == NO_NIMBER;
        int order = (nimbers[i] == NO_NIMBER) - (nimbers[last] == NO_NIMBER);
        if (i && !order)
            order = (int)key_lives(keys[i]) - (int)key_lives(keys[last]);
        if (order > 0 || (!order && key_compare(keys[i], keys[last]) > 0))
            last = i;
    }
    return last;
}

bool expand_sum(Proof *proof, const Position *sum, bool loss, Numbers *needs) {
    int *nimbers = alloc_zeroed(sum->count + 1, sizeof *nimbers);
    size_t unknown = 0;
    size_t last = expand_last_key(proof, sum->lands, sum->count, nimbers, &unknown);
    last = loss ? sum->count : last;
    unsigned heap = sum->heap;
    for (size_t i = 0; i < sum->count; i++)
        heap ^= i == last ? 0 : (unsigned)nimbers[i];
    bool holds = unknown <= !loss && (last < sum->count || loss == (heap == 0));
    for (size_t i = 0; holds && i < sum->count; i++) {
        Couple couple = {sum->lands[i], i == last ? heap : (unsigned)nimbers[i]};
        numbers_add(needs, expand_goal_of(proof, couple, i != last));
    }
    free(nimbers);
    return holds;
}

/* ---- On a thread ---- */

typedef struct {
    Proof *proof;
    Couple couple;
    Buffer groups;
    size_t checked; /* their size when the memory was last checked */
    uint32_t place; /* of the first move that was offered */
} Expansion;

static bool is_in_extended_book(const Proof *proof, Couple loss) {
    return proof->extends_book &&
           fact_outcome(book_fact(proof->setup->book, loss.key), loss.heap) == OUTCOME_LOSS;
}

/* Whether a greedy proof needs to do no more for a goal. */
static bool is_at_hand(const Proof *proof, Couple couple, bool loss) {
    if (!proof->greedy)
        return false;
    if (!loss)
        return graph_win_is_in_use(&proof->graph, couple);
    const Goal *goal = graph_loss_in_use(&proof->graph, couple.key);
    return (goal && goal->says.heap == couple.heap) || is_in_extended_book(proof, couple);
}

static void add_need(Expansion *expansion, Couple couple, bool loss) {
    if (!is_at_hand(expansion->proof, couple, loss))
        add_lone_group(&expansion->groups, couple, loss);
}

static bool goes_on(Expansion *expansion, const KeyChild *child) {
    if (child->count && misere_is(child->keys[0], SUMMANDS_TOO_LONG)) {
        Error error;
        error_too_large(&error, "a sum in the proof is too long for a key");
        return proof_fail(expansion->proof, &error);
    }
    if (expansion->groups.size < expansion->checked + CHECKED_BYTES)
        return !expansion->proof->failed;
    expansion->checked = expansion->groups.size;
    return proof_has_room(expansion->proof, 3 * expansion->checked * expansion->proof->threads);
}

/* A child of a loss is a win: all its lands but the last have nimbers, and that has not theirs. */
static bool need_win(void *context, const KeyChild *child) {
    Expansion *expansion = context;
    unsigned heap = expansion->couple.heap ^ child->heap;
    if (child->count == 0)
        return heap != 0 || proof_refuted(expansion->proof, expansion->couple, true);
    int nimbers[MOVE_LANDS_MAX];
    size_t unknown = 0;
    size_t last = child->count == 1 ? 0
                                    : expand_last_key(expansion->proof, child->keys, child->count,
                                                      nimbers, &unknown);
    if (unknown > 1)
        return false;
    for (size_t i = 0; i < child->count; i++) {
        if (i != last) {
            heap ^= (unsigned)nimbers[i];
            add_need(expansion, (Couple){child->keys[i], (unsigned)nimbers[i]}, true);
        }
    }
    add_need(expansion, (Couple){child->keys[last], heap}, false);
    return goes_on(expansion, child);
}

/* Returns false if it needs nothing, so that no other reason is wanted. */
static bool add_offer(Expansion *expansion, const Couple *losses, size_t count, uint32_t place) {
    bool needed[MOVE_LANDS_MAX];
    GroupSize size = 0;
    for (size_t i = 0; i < count; i++) {
        needed[i] = !is_at_hand(expansion->proof, losses[i], true);
        size += needed[i] ? (GroupSize)statement_bytes(losses[i].key.size) : 0;
    }
    if (!size)
        expansion->groups.size = 0;
    if (!expansion->groups.size)
        expansion->place = place;
    buffer_add(&expansion->groups, &size, sizeof size);
    for (size_t i = 0; i < count; i++) {
        if (needed[i])
            add_statement(&expansion->groups, losses[i], true);
    }
    return size;
}

static bool offer_loss(void *context, const KeyChild *child) {
    Expansion *expansion = context;
    unsigned heap = expansion->couple.heap ^ child->heap;
    Couple losses[MOVE_LANDS_MAX];
    for (size_t i = 0; i < child->count; i++) {
        int nimber = guide_nimber(expansion->proof, child->keys[i]);
        if (nimber == NO_NIMBER)
            return !expansion->proof->failed;
        losses[i] = (Couple){child->keys[i], (unsigned)nimber};
        heap ^= losses[i].heap;
    }
    return (heap || add_offer(expansion, losses, child->count, child->place)) &&
           goes_on(expansion, child);
}

/* Returns false for a gap. */
static bool find_groups(Expansion *expansion, KeyChildren *children, bool loss) {
    Couple couple = expansion->couple;
    if (loss && expansion->proof->greedy && is_in_extended_book(expansion->proof, couple))
        return true;
    if (loss) {
        for (unsigned smaller = 0; smaller < couple.heap; smaller++)
            add_need(expansion, (Couple){couple.key, smaller}, false);
        return key_children_visit(children, couple.key, need_win, expansion);
    }
    /* A larger nimber would rest on this very goal. */
    int own = couple.heap ? guide_nimber(expansion->proof, couple.key) : NO_NIMBER;
    if (own == NO_NIMBER || (unsigned)own >= couple.heap ||
        add_offer(expansion, &(Couple){couple.key, (unsigned)own}, 1, 0))
        (void)key_children_visit(children, couple.key, offer_loss, expansion);
    return expansion->groups.size > 0;
}

static int compare_groups(const void *left, const void *right) {
    const GroupSize *a = *(const GroupSize *const *)left;
    const GroupSize *b = *(const GroupSize *const *)right;
    return *a != *b ? (*a > *b) - (*a < *b) : memcmp(a + 1, b + 1, *a);
}

/* Appends the goal, the place, a count, and the groups. They are sorted so that repeats go, and so
 * that the proof is the same whichever thread finds them. */
static void pass_on(Buffer *out, GoalId id, const Expansion *expansion) {
    const Buffer *groups = &expansion->groups;
    const GroupSize **sorted =
        alloc_resize(NULL, groups->size / sizeof(GroupSize) + 1, sizeof *sorted);
    size_t count = 0;
    for (size_t at = 0; at < groups->size; at += sizeof(GroupSize) + *sorted[count++])
        sorted[count] = (const GroupSize *)(groups->bytes + at);
    qsort(sorted, count, sizeof *sorted, compare_groups);
    uint32_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (!distinct || compare_groups(&sorted[distinct - 1], &sorted[i]))
            sorted[distinct++] = sorted[i];
    }
    buffer_add(out, (uint32_t[]){id, expansion->place, distinct}, 3 * sizeof(uint32_t));
    for (size_t i = 0; i < distinct; i++)
        buffer_add(out, sorted[i], sizeof(GroupSize) + *sorted[i]);
    free(sorted);
}

typedef struct {
    Proof *proof;
    const GoalId *goals;
    size_t count;
    Buffer *found; /* by each task */
} Batch;

static void expand_some(void *context, unsigned thread, size_t task) {
    const Batch *batch = context;
    Proof *proof = batch->proof;
    Expansion expansion = {.proof = proof};
    for (size_t i = task * GOALS_A_TASK; i < (task + 1) * GOALS_A_TASK && i < batch->count; i++) {
        const Goal *goal = graph_goal(&proof->graph, batch->goals[i]);
        expansion.couple = (Couple){statement_key(&goal->says), goal->says.heap};
        expansion.groups.size = expansion.checked = 0;
        expansion.place = 0;
        if (!goal->expansion &&
            find_groups(&expansion, proof_children(proof, thread), goal->says.loss) &&
            !proof->failed)
            pass_on(&batch->found[task], batch->goals[i], &expansion);
    }
    free(expansion.groups.bytes);
}

/* ---- Back on the caller's thread ---- */

/* Takes what pass_on() wrote for one goal, and returns where that ends. */
static const uint32_t *add_expansion(Graph *graph, const uint32_t *at) {
    GoalId id = *at++;
    uint32_t place = *at++;
    uint32_t groups = *at++;
    bool loss = graph_goal(graph, id)->says.loss;
    Numbers *all = &graph->expansions;
    size_t start = all->count;
    numbers_add(all, id);
    numbers_add(all, 0);
    numbers_add(all, place);
    size_t reason = all->count;
    if (loss)
        numbers_add(all, 0);
    for (uint32_t group = 0; group < groups; group++) {
        const uint32_t *end = at + 1 + *at / sizeof *at;
        if (!loss && group < WIN_REASONS_MAX) {
            reason = all->count;
            numbers_add(all, 0);
        }
        for (at++; at < end; at += statement_bytes(((const Statement *)at)->size) / sizeof *at) {
            if (loss || group < WIN_REASONS_MAX) {
                numbers_add(all, graph_intern(graph, (const Statement *)at));
                all->at[reason]++;
            }
        }
    }
    all->at[start + EXPANSION_LENGTH] = (uint32_t)(all->count - start);
    graph_goal(graph, id)->expansion = (uint32_t)start;
    return at;
}

bool expand_goals(Proof *proof, const Numbers *goals) {
    size_t most = (size_t)proof->threads * TASKS_A_THREAD * GOALS_A_TASK;
    Batch batch = {.proof = proof, .found = alloc_zeroed(most / GOALS_A_TASK, sizeof(Buffer))};
    for (size_t first = 0; first < goals->count && !proof->failed; first += batch.count) {
        batch.goals = goals->at + first;
        batch.count = goals->count - first < most ? goals->count - first : most;
        size_t tasks = (batch.count + GOALS_A_TASK - 1) / GOALS_A_TASK;
        bool done = guide_tend(proof) && proof_in_parallel(proof, tasks, expand_some, &batch);
        for (Buffer *found = batch.found; found < batch.found + tasks; found++) {
            const uint32_t *at = (const uint32_t *)found->bytes;
            for (; done && found->size && (const uint8_t *)at < found->bytes + found->size;
                 proof->counts.expansions++)
                at = add_expansion(&proof->graph, at);
            free(found->bytes);
            *found = (Buffer){0};
        }
        resume_tend(proof);
    }
    free(batch.found);
    return !proof->failed;
}
