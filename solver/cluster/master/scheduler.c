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
    KeepThreshold keep;
    float width, granularity; /* how many workers the step has room for; and see tuning.h */
    uint64_t most_work;   /* a worker that has done more gets no job, as an idle one is behind */
    unsigned room;        /* how many idle workers may yet be woken */
    size_t starved, next; /* how many of `Scheduler.starved` there are, and whose turn it is */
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

static uint32_t budget_of(const Round *round, const WorkerQueue *queue, const MasterNode *leaf) {
    float step = (float)round->scheduler->tree->root->work / round->width;
    float more = (float)leaf->work * BUDGET_OF_LEAF + step * BUDGET_OF_STEP;
    float allowed = fmaxf((float)round->most_work - (float)queue->work, 0);
    return (uint32_t)(BUDGET_LEAST * round->granularity +
                      fminf(fminf(more, allowed), BUDGET_MORE_MOST));
}

static void give(Round *round, unsigned worker, MasterNode *leaf, ProofNumbers threshold) {
    Scheduler *scheduler = round->scheduler;
    WorkerQueue *queue = &scheduler->queues[worker];
    Job job = {.serial = (uint32_t)scheduler->jobs++,
               .budget = budget_of(round, queue, leaf),
               .threshold = threshold,
               .thresholds_after = (uint32_t)(THRESHOLDS_AFTER * round->granularity),
               .split_after = (uint32_t)(SPLIT_AFTER * round->granularity),
               .keep = round->keep,
               .slot = (uint32_t)__builtin_ctzll(~queue->used),
               .heap = (uint8_t)leaf->couple.heap};
    queue->slots[job.slot] = (struct Slot){.leaf = leaf, .serial = job.serial};
    queue->used |= 1ULL << job.slot;
    round->room -= !queue->count && round->room;
    queue->count++;
    scheduler->out++;
    leaf->busy = true;
    scheduler->record.size = 0;
    buffer_add(&scheduler->record, &job, sizeof job);
    buffer_add(&scheduler->record, leaf->couple.key.bytes, leaf->couple.key.size);
    scheduler->send(scheduler->context, MESSAGE_JOB, worker, scheduler->record.bytes,
                    scheduler->record.size);
}

/* The next worker in turn whose queue is short, or 0 if none is. */
static unsigned next_starved(Round *round) {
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

static bool take_leaf(void *context, MasterNode *leaf, ProofNumbers threshold) {
    Round *round = context;
    const WorkerQueue *owner = &round->scheduler->queues[leaf->owner];
    if (leaf->owner && owner->count < JOB_SLOTS && owner->work <= round->most_work) {
        give(round, leaf->owner, leaf, threshold);
    } else {
        give(round, next_starved(round), leaf, threshold);
        round->next++;
    }
    return next_starved(round);
}

/* Lists the idle workers whose work is in that range, in turn, while there is room. */
static void list_idle(Round *round, uint64_t least_work, uint64_t most_work) {
    Scheduler *scheduler = round->scheduler;
    for (unsigned tried = 0; round->starved < round->room && tried < scheduler->workers; tried++) {
        unsigned worker = scheduler->next_woken++ % scheduler->workers + 1;
        const WorkerQueue *queue = &scheduler->queues[worker];
        if (!queue->count && queue->work >= least_work && queue->work <= most_work)
            scheduler->starved[round->starved++] = worker;
    }
}

/* Lists as many idle workers as the step has room for, first those that have done less than the
 * mean, and then the workers whose queues run low. */
static void list_starved(Round *round) {
    Scheduler *scheduler = round->scheduler;
    uint64_t mean = scheduler->work / scheduler->workers;
    unsigned busy = 0;
    bool rested = false;
    for (const WorkerQueue *queue = scheduler->queues + 1;
         queue <= scheduler->queues + scheduler->workers; queue++) {
        busy += queue->count > 0;
        rested |= !queue->count && queue->work <= mean;
    }
    round->room = (unsigned)round->width > busy ? (unsigned)round->width - busy : 0;
    round->most_work = rested ? (uint64_t)((float)mean * LEAD_SHARE + LEAD_WORK) : UINT64_MAX;
    list_idle(round, 0, mean);
    list_idle(round, mean + 1, UINT64_MAX);
    for (unsigned worker = 1; worker <= scheduler->workers; worker++) {
        const WorkerQueue *queue = &scheduler->queues[worker];
        if (queue->count && queue->count <= scheduler->depth / 2 && queue->work <= round->most_work)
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
        WorkerQueue *queue = &scheduler->queues[worker];
        if (queue->count && !queue->asked) {
            scheduler->send(scheduler->context, MESSAGE_SHARE, worker, NULL, 0);
            queue->asked = true;
            asked++;
        }
    }
}

static void cancel(Scheduler *scheduler, bool all) {
    for (unsigned worker = 1; worker <= scheduler->workers; worker++) {
        WorkerQueue *queue = &scheduler->queues[worker];
        for (uint64_t left = queue->used; left; left &= left - 1) {
            struct Slot *slot = &queue->slots[__builtin_ctzll(left)];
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

void scheduler_round(Scheduler *scheduler, KeepThreshold keep, bool full_scan) {
    MasterTree *tree = scheduler->tree;
    tree_collect(tree);
    scheduler->full_scan_due |= full_scan;
    tree_update(tree, tree->root);
    if (tree->pruned)
        cancel(scheduler, false);
    Round round = {.scheduler = scheduler, .keep = keep};
    round.width = fminf(2 + (float)tree->root->work / WORK_A_WORKER, (float)scheduler->workers);
    round.granularity = sqrtf(round.width / 2) * exp2f(scheduler->overload);
    list_starved(&round);
    if (round.starved) {
        /* Not without a pass, as a full tree keeps only what the last full scan has visited. */
        if (scheduler->full_scan_due)
            select_anew(tree);
        scheduler->full_scan_due = false;
        select_leaves(tree, round.granularity, take_leaf, &round);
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
    WorkerQueue *queue = &scheduler->queues[worker];
    const struct Slot *slot = &queue->slots[result.slot];
    queue->used &= ~(1ULL << result.slot);
    queue->count--;
    queue->asked = false;
    scheduler->out--;
    slot->leaf->busy = false;
    if (result.ending == ENDED_UNSTARTED) {
        if (!slot->cancelled)
            slot->leaf->owner = 0;
        tree_return(slot->leaf);
        return slot->leaf;
    }
    slot->leaf->owner = worker;
    queue->work += result.expansions;
    scheduler->work += result.expansions;
    adjust_depth(scheduler, result.expansions);
    tree_report(scheduler->tree, slot->leaf, &result, body);
    return slot->leaf;
}
