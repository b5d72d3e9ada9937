#include "cluster/deal.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cluster/choose.h"
#include "cluster/tuning.h"

enum {
    DEPTH_MIN = 2, /* one running and one queued */
    DEPTH_MAX = JOB_SLOTS / 2,
    SHORT_JOB = 40, /* expansions: so short that the master could not keep up one at a time */
};

typedef struct {
    Dealer *dealer;
    Floor floor;
    float width, grain;  /* how many workers the step has room for; see tuning.h */
    uint64_t most_work;  /* a worker that has done more makes way for a rested one */
    unsigned room;       /* how many idle workers may yet be woken */
    size_t hungry, next; /* in dealer->hungry */
} Round;

void deal_start(Dealer *dealer) {
    dealer->hands = alloc_zeroed(dealer->workers + 1, sizeof *dealer->hands);
    dealer->hungry = alloc_zeroed(dealer->workers, sizeof *dealer->hungry);
    dealer->depth = DEPTH_MIN;
}

void deal_free(Dealer *dealer) {
    free(dealer->hands);
    free(dealer->hungry);
    free(dealer->record.bytes);
}

static uint32_t budget_of(const Round *round, const Hand *hand, const Node *leaf) {
    float step = (float)round->dealer->tree->root->work / round->width;
    float more = (float)leaf->work * BUDGET_OF_LEAF + step * BUDGET_OF_STEP;
    float allowed = fmaxf((float)round->most_work - (float)hand->work, 0);
    return (uint32_t)(BUDGET_LEAST * round->grain + fminf(fminf(more, allowed), BUDGET_MORE_MOST));
}

static void give(Round *round, unsigned worker, Node *leaf, ProofNumbers limit) {
    Dealer *dealer = round->dealer;
    Hand *hand = &dealer->hands[worker];
    Job job = {.serial = (uint32_t)dealer->jobs++,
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
    dealer->out++;
    leaf->busy = true;
    dealer->record.size = 0;
    wire_put(&dealer->record, &job, sizeof job);
    wire_put(&dealer->record, leaf->couple.key.bytes, leaf->couple.key.size);
    dealer->send(dealer->context, RECORD_JOB, worker, dealer->record.bytes, dealer->record.size);
}

/* The next hungry worker in turn, or 0 once all are fed. */
static unsigned next_hungry(Round *round) {
    const Dealer *dealer = round->dealer;
    while (round->hungry) {
        round->next %= round->hungry;
        unsigned count = dealer->hands[dealer->hungry[round->next]].count;
        if (count ? count < dealer->depth : round->room)
            return dealer->hungry[round->next];
        dealer->hungry[round->next] = dealer->hungry[--round->hungry];
    }
    return 0;
}

static bool take_leaf(void *context, Node *leaf, ProofNumbers limit) {
    Round *round = context;
    const Hand *owner = &round->dealer->hands[leaf->owner];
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
    Dealer *dealer = round->dealer;
    for (unsigned tried = 0; round->hungry < round->room && tried < dealer->workers; tried++) {
        unsigned worker = dealer->next_woken++ % dealer->workers + 1;
        const Hand *hand = &dealer->hands[worker];
        if (!hand->count && hand->work >= least_work && hand->work <= most_work)
            dealer->hungry[round->hungry++] = worker;
    }
}

/* Lists as many idle workers as the step has room for, the rested first, and then those that run
 * low. */
static void list_hungry(Round *round) {
    Dealer *dealer = round->dealer;
    uint64_t mean = dealer->work / dealer->workers;
    unsigned busy = 0;
    bool rested = false;
    for (const Hand *hand = dealer->hands + 1; hand <= dealer->hands + dealer->workers; hand++) {
        busy += hand->count > 0;
        rested |= !hand->count && hand->work <= mean;
    }
    round->room = (unsigned)round->width > busy ? (unsigned)round->width - busy : 0;
    round->most_work = rested ? (uint64_t)((float)mean * LEAD_SHARE + LEAD_WORK) : UINT64_MAX;
    list_idle(round, 0, mean);
    list_idle(round, mean + 1, UINT64_MAX);
    for (unsigned worker = 1; worker <= dealer->workers; worker++) {
        const Hand *hand = &dealer->hands[worker];
        if (hand->count && hand->count <= dealer->depth / 2 && hand->work <= round->most_work)
            dealer->hungry[round->hungry++] = worker;
    }
}

/* Has busy workers make work for so many idle ones. */
static void ask_to_share(Dealer *dealer, unsigned idle) {
    unsigned asked = 0;
    for (unsigned worker = 1; worker <= dealer->workers; worker++)
        asked += dealer->hands[worker].asked;
    for (unsigned tried = 0; asked < idle && tried < dealer->workers; tried++) {
        unsigned worker = dealer->next_asked++ % dealer->workers + 1;
        Hand *hand = &dealer->hands[worker];
        if (hand->count && !hand->asked) {
            dealer->send(dealer->context, RECORD_SHARE, worker, NULL, 0);
            hand->asked = true;
            asked++;
        }
    }
}

static void cancel(Dealer *dealer, bool all) {
    for (unsigned worker = 1; worker <= dealer->workers; worker++) {
        Hand *hand = &dealer->hands[worker];
        for (uint64_t left = hand->used; left; left &= left - 1) {
            struct Slot *slot = &hand->slots[__builtin_ctzll(left)];
            if (slot->cancelled || (!all && tree_matters(dealer->tree, slot->leaf)))
                continue;
            slot->cancelled = true;
            dealer->send(dealer->context, RECORD_CANCEL, worker, &slot->serial,
                         sizeof slot->serial);
        }
    }
    dealer->tree->pruned = false;
}

void deal_cancel_all(Dealer *dealer) {
    cancel(dealer, true);
}

void deal_round(Dealer *dealer, Floor floor, bool survey) {
    Tree *tree = dealer->tree;
    tree_collect(tree);
    dealer->survey_due |= survey;
    tree_update(tree, tree->root);
    if (tree->pruned)
        cancel(dealer, false);
    Round round = {.dealer = dealer, .floor = floor};
    round.width = fminf(2 + (float)tree->root->work / WORK_A_WORKER, (float)dealer->workers);
    round.grain = sqrtf(round.width / 2) * exp2f(dealer->strain);
    list_hungry(&round);
    if (round.hungry) {
        /* Not without a pass, as a full tree keeps only what the last survey has visited. */
        if (dealer->survey_due)
            choose_anew(tree);
        dealer->survey_due = false;
        choose_leaves(tree, round.grain, take_leaf, &round);
    }
    if (round.room && tree->root->outcome == OUTCOME_UNKNOWN)
        ask_to_share(dealer, round.room);
}

static void adjust_depth(Dealer *dealer, uint32_t expansions) {
    if (expansions < SHORT_JOB && dealer->depth < DEPTH_MAX)
        dealer->depth++;
    else if (expansions >= 4 * SHORT_JOB)
        dealer->depth = (dealer->depth + DEPTH_MIN) / 2;
}

Node *deal_take_result(Dealer *dealer, unsigned worker, Unpacker body) {
    Result result;
    wire_get(&body, &result, sizeof result);
    Hand *hand = &dealer->hands[worker];
    const struct Slot *slot = &hand->slots[result.slot];
    hand->used &= ~(1ULL << result.slot);
    hand->count--;
    hand->asked = false;
    dealer->out--;
    slot->leaf->busy = false;
    if (result.ending == ENDED_UNSTARTED) {
        if (!slot->cancelled)
            slot->leaf->owner = 0;
        tree_return(slot->leaf);
        return slot->leaf;
    }
    slot->leaf->owner = worker;
    hand->work += result.expansions;
    dealer->work += result.expansions;
    adjust_depth(dealer, result.expansions);
    tree_report(dealer->tree, slot->leaf, &result, body);
    return slot->leaf;
}
