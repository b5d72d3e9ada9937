#include "cluster/master/scheduler.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cluster/master/select.h"
#include "cluster/master/tuning.h"

enum {
    DEPTH_MIN = 2, /* one running and one queued */
    DEPTH_MAX = JOB_SLOTS / 2,
    SHORT_JOB = 40, /* expansions: so short that the master could not keep up one at a time */
};

typedef struct {
    Scheduler *scheduler;
    KeepThreshold floor;
    float width, grain;   /* how many workers the step has room for; see tuning.h */
    uint64_t most_work;   /* a worker that has done more makes way for a rested one */
    unsigned room;        /* how many idle workers may yet be woken */
    size_t starved, next; /* in dealer->hungry */
} Round;

void scheduler_start(Scheduler *scheduler) {
    scheduler->queues = alloc_zeroed(scheduler->workers + 1, sizeof *scheduler->queues);
    scheduler->starved = alloc_zeroed(scheduler->workers, sizeof *scheduler->starved);
    scheduler->depth = DEPTH_MIN;
}

void scheduler_free(Scheduler *scheduler) {
    free(scheduler->queues);
    free(scheduler->starved);
    free(scheduler->record.bytes);
}

static uint32_t budget_of(const Round *round, const WorkerQueue *hand, const MasterNode *leaf) {
    float step = (float)round->scheduler->tree->root->work / round->width;
    float more = (float)leaf->work * BUDGET_OF_LEAF + step * BUDGET_OF_STEP;
    float allowed = fmaxf((float)round->most_work - (float)hand->work, 0);
    return (uint32_t)(BUDGET_LEAST * round->grain + fminf(fminf(more, allowed), BUDGET_MORE_MOST));
}

static void give(Round *round, unsigned worker, MasterNode *leaf, ProofNumbers limit) {
    Scheduler *scheduler = round->scheduler;
    WorkerQueue *hand = &scheduler->queues[worker];
    Job job = {.serial = (uint32_t)scheduler->jobs++,
               .budget = budget_of(round, hand, leaf),
               .limit = limit,
               .limits_after = (uint32_t)(LIMITS_AFTER * round->grain),
               .split_after = (uint32_t)(SPLIT_AFTER * round->grain),
               .floor = round->floor,
               .slot = (uint32_t)__builtin_ctzll(~hand->used),
               .heap = (uint8_t)leaf->couple.heap};
    hand->slots[job.slot] = (struct Slot){.leaf = leaf, .serial = job.serial};
    hand->used |= 1ULL << job.slot;
    round->room -= !hand->count && round->room;
    hand->count++;
    scheduler->out++;
    leaf->busy = true;
    scheduler->record.size = 0;
    buffer_add(&scheduler->record, &job, sizeof job);
    buffer_add(&scheduler->record, leaf->couple.key.bytes, leaf->couple.key.size);
    scheduler->send(scheduler->context, MESSAGE_JOB, worker, scheduler->record.bytes,
                    scheduler->record.size);
}

/* The next hungry worker in turn, or 0 once all are fed. */
static unsigned next_hungry(Round *round) {
    const Scheduler *scheduler = round->scheduler;
    while (round->starved) {
        round->next %= round->starved;
        unsigned count = scheduler->queues[scheduler->starved[round->next]].count;
        if (count ? count < scheduler->depth : round->room)
            return scheduler->starved[round->next];
        scheduler->starved[round->next] = scheduler->starved[--round->starved];
    }
    return 0;
}

static bool take_leaf(void *context, MasterNode *leaf, ProofNumbers limit) {
    Round *round = context;
    const WorkerQueue *owner = &round->scheduler->queues[leaf->owner];
    if (leaf->owner && owner->count < JOB_SLOTS && owner->work <= round->most_work) {
        give(round, leaf->owner, leaf, limit);
    } else {
        give(round, next_hungry(round), leaf, limit);
        round->next++;
    }
    return next_hungry(round);
}

/* Lists the idle workers whose work is in that range, in turn, while there is room. */
static void list_idle(Round *round, uint64_t least_work, uint64_t most_work) {
    Scheduler *scheduler = round->scheduler;
    for (unsigned tried = 0; round->starved < round->room && tried < scheduler->workers; tried++) {
        unsigned worker = scheduler->next_woken++ % scheduler->workers + 1;
        const WorkerQueue *hand = &scheduler->queues[worker];
        if (!hand->count && hand->work >= least_work && hand->work <= most_work)
            scheduler->starved[round->starved++] = worker;
    }
}

/* Lists as many idle workers as the step has room for, the rested first, and then those that run
 * low. */
static void list_hungry(Round *round) {
    Scheduler *scheduler = round->scheduler;
    uint64_t mean = scheduler->work / scheduler->workers;
    unsigned busy = 0;
    bool rested = false;
    for (const WorkerQueue *hand = scheduler->queues + 1;
         hand <= scheduler->queues + scheduler->workers; hand++) {
        busy += hand->count > 0;
        rested |= !hand->count && hand->work <= mean;
    }
    round->room = (unsigned)round->width > busy ? (unsigned)round->width - busy : 0;
    round->most_work = rested ? (uint64_t)((float)mean * LEAD_SHARE + LEAD_WORK) : UINT64_MAX;
    list_idle(round, 0, mean);
    list_idle(round, mean + 1, UINT64_MAX);
    for (unsigned worker = 1; worker <= scheduler->workers; worker++) {
        const WorkerQueue *hand = &scheduler->queues[worker];
        if (hand->count && hand->count <= scheduler->depth / 2 && hand->work <= round->most_work)
            scheduler->starved[round->starved++] = worker;
    }
}

/* Has busy workers make work for so many idle ones. */
static void ask_to_share(Scheduler *scheduler, unsigned idle) {
    unsigned asked = 0;
    for (unsigned worker = 1; worker <= scheduler->workers; worker++)
        asked += scheduler->queues[worker].asked;
    for (unsigned tried = 0; asked < idle && tried < scheduler->workers; tried++) {
        unsigned worker = scheduler->next_asked++ % scheduler->workers + 1;
        WorkerQueue *hand = &scheduler->queues[worker];
        if (hand->count && !hand->asked) {
            scheduler->send(scheduler->context, MESSAGE_SHARE, worker, NULL, 0);
            hand->asked = true;
            asked++;
        }
    }
}

static void cancel(Scheduler *scheduler, bool all) {
    for (unsigned worker = 1; worker <= scheduler->workers; worker++) {
        WorkerQueue *hand = &scheduler->queues[worker];
        for (uint64_t left = hand->used; left; left &= left - 1) {
            struct Slot *slot = &hand->slots[__builtin_ctzll(left)];
            if (slot->cancelled || (!all && tree_matters(scheduler->tree, slot->leaf)))
                continue;
            slot->cancelled = true;
            scheduler->send(scheduler->context, MESSAGE_CANCEL, worker, &slot->serial,
                            sizeof slot->serial);
        }
    }
    scheduler->tree->pruned = false;
}

void scheduler_cancel_all(Scheduler *scheduler) {
    cancel(scheduler, true);
}

void scheduler_round(Scheduler *scheduler, KeepThreshold floor, bool survey) {
    MasterTree *tree = scheduler->tree;
    tree_collect(tree);
    scheduler->survey_due |= survey;
    tree_update(tree, tree->root);
    if (tree->pruned)
        cancel(scheduler, false);
    Round round = {.scheduler = scheduler, .floor = floor};
    round.width = fminf(2 + (float)tree->root->work / WORK_A_WORKER, (float)scheduler->workers);
    round.grain = sqrtf(round.width / 2) * exp2f(scheduler->strain);
    list_hungry(&round);
    if (round.starved) {
        /* Not without a pass, as a full tree keeps only what the last survey has visited. */
        if (scheduler->survey_due)
            select_anew(tree);
        scheduler->survey_due = false;
        select_leaves(tree, round.grain, take_leaf, &round);
    }
    if (round.room && tree->root->outcome == OUTCOME_UNKNOWN)
        ask_to_share(scheduler, round.room);
}

static void adjust_depth(Scheduler *scheduler, uint32_t expansions) {
    if (expansions < SHORT_JOB && scheduler->depth < DEPTH_MAX)
        scheduler->depth++;
    else if (expansions >= 4 * SHORT_JOB)
        scheduler->depth = (scheduler->depth + DEPTH_MIN) / 2;
}

MasterNode *scheduler_take_result(Scheduler *scheduler, unsigned worker, Bytes body) {
    JobResult result;
    wire_get(&body, &result, sizeof result);
    WorkerQueue *hand = &scheduler->queues[worker];
    const struct Slot *slot = &hand->slots[result.slot];
    hand->used &= ~(1ULL << result.slot);
    hand->count--;
    hand->asked = false;
    scheduler->out--;
    slot->leaf->busy = false;
    if (result.ending == ENDED_UNSTARTED) {
        if (!slot->cancelled)
            slot->leaf->owner = 0;
        tree_return(slot->leaf);
        return slot->leaf;
    }
    slot->leaf->owner = worker;
    hand->work += result.expansions;
    scheduler->work += result.expansions;
    adjust_depth(scheduler, result.expansions);
    tree_report(scheduler->tree, slot->leaf, &result, body);
    return slot->leaf;
}
