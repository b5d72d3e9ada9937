/* The master's tree against a plain search. The workers here share no facts, answer in a random
 * order, and split every job at once, so that the tree itself concludes nearly everything. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/random.h"
#include "cluster/master/scheduler.h"
#include "cluster/net/children.h"
#include "game/position/notation.h"

enum { WORKERS = 5, KEY_ROOM = 64 };

typedef struct {
    Job job;
    unsigned worker;
    uint8_t key[KEY_ROOM];
    size_t key_size;
    bool cancelled;
} Sent;

typedef struct {
    Search *judge, *workers[WORKERS + 1];
    MasterTree tree;
    Scheduler scheduler;
    Sent sent[WORKERS * JOB_SLOTS];
    size_t sent_count, most_sent;
    unsigned concluded, cancelled;
    size_t children_limit;
    uint32_t expansions; /* that each job claims */
    uint64_t random;
} Rig;

static Search *new_search(void) {
    return search_create(&(SearchSetup){.memory = SEARCH_MEMORY_MIN});
}

static Outcome judge(Rig *rig, Couple couple) {
    ProofNumbers proof;
    Error error;
    assert_true(search_run(rig->judge, couple, UINT64_MAX, &proof, &error));
    return fact_outcome(search_fact(rig->judge, couple.key), couple.heap);
}

static void check_conclusion(void *context, Key key, Fact fact) {
    Rig *rig = context;
    rig->concluded++;
    assert_false(fact_is_empty(fact));
    for (unsigned heap = 0; heap < NIMBER_LIMIT; heap++) {
        if (fact.exact ? heap == fact.nimber : fact.excluded >> heap & 1U)
            assert_int_equal(judge(rig, (Couple){key, heap}), fact_outcome(fact, heap));
    }
}

static void record(void *context, MessageKind kind, unsigned worker, const void *body,
                   size_t size) {
    Rig *rig = context;
    Bytes input = {body, size};
    if (kind == MESSAGE_JOB) {
        Sent *sent = &rig->sent[rig->sent_count++];
        *sent = (Sent){.worker = worker, .key_size = size - sizeof(Job)};
        assert_true(sent->key_size <= KEY_ROOM);
        wire_get(&input, &sent->job, sizeof sent->job);
        wire_get(&input, sent->key, sent->key_size);
    }
    for (size_t i = 0; kind == MESSAGE_CANCEL && i < rig->sent_count; i++)
        rig->sent[i].cancelled |= memcmp(&rig->sent[i].job.serial, body, size) == 0;
}

static void answer(Rig *rig, const Sent *sent) {
    Search *search = rig->workers[sent->worker];
    Couple couple = {{sent->key, sent->key_size}, sent->job.heap};
    JobResult result = {.slot = sent->job.slot, .ending = ENDED_UNSTARTED};
    Children children = {0};
    Error error;
    rig->cancelled += sent->cancelled;
    if (!sent->cancelled && random_below(&rig->random, 10)) {
        assert_true(search_children(search, couple, children_add, &children, &error));
        result.ending = children.count ? ENDED_SPLIT : ENDED_WHOLE;
        if (children.count > rig->children_limit) {
            /* Only a worker that finds out more can end a list that is never complete. */
            children.count = rig->children_limit;
            result.ending = ENDED_SPLIT_SOME;
            assert_true(search_run(search, couple, 20, &result.proof, &error));
        }
        result.expansions = rig->expansions;
        result.fact = search_fact(search, couple.key);
        result.proof = search_proof(search, couple);
        result.prior = search_prior(search, couple);
    }
    Buffer buffer = {0};
    buffer_add(&buffer, &result, sizeof result);
    children_pack(&children, &buffer);
    (void)scheduler_take_result(&rig->scheduler, sent->worker, buffer_bytes(&buffer));
    children_free(&children);
    free(buffer.bytes);
}

static void prove(Rig *rig, Couple couple) {
    tree_set_root(&rig->tree, couple);
    for (;;) {
        scheduler_round(&rig->scheduler, (KeepThreshold){0},
                        !rig->sent_count || !random_below(&rig->random, 20));
        if (rig->tree.root->outcome != OUTCOME_UNKNOWN)
            break;
        if (rig->most_sent < rig->sent_count)
            rig->most_sent = rig->sent_count;
        if (rig->sent_count) {
            Sent *sent = &rig->sent[random_below(&rig->random, (unsigned)rig->sent_count)];
            answer(rig, sent);
            *sent = rig->sent[--rig->sent_count];
        }
    }
    assert_int_equal(rig->tree.root->outcome, judge(rig, couple));
}

static Rig *prove_all(size_t tree_memory, size_t children_limit, uint32_t expansions) {
    static const char *const LANDS[] = {"0*3",         "0*4", "0*5",        "0*2.AB|0*2.AB",
                                        "0*2.A|0.1.A", "0*6", "0*2.A|0*3.A"};
    Rig *rig = calloc(1, sizeof *rig);
    rig->random = tree_memory + children_limit;
    rig->children_limit = children_limit;
    rig->expansions = expansions;
    rig->judge = new_search();
    for (unsigned i = 0; i <= WORKERS; i++)
        rig->workers[i] = new_search();
    rig->tree = (MasterTree){.search = rig->workers[0],
                             .memory = tree_memory,
                             .learned = check_conclusion,
                             .context = rig};
    rig->scheduler =
        (Scheduler){.tree = &rig->tree, .workers = WORKERS, .send = record, .context = rig};
    scheduler_start(&rig->scheduler);
    for (size_t i = 0; i < sizeof LANDS / sizeof *LANDS; i++) {
        Position position;
        Error error;
        assert_true(notation_parse(LANDS[i], strlen(LANDS[i]), &position, &error));
        for (unsigned heap = 0; heap < 3; heap++)
            prove(rig, (Couple){position.lands[0], heap});
        position_free(&position);
    }
    assert_true(rig->concluded > 10);
    return rig;
}

static void take_down(Rig *rig) {
    scheduler_free(&rig->scheduler);
    tree_free(&rig->tree);
    assert_int_equal(rig->tree.bytes, 0);
    for (unsigned i = 0; i <= WORKERS; i++)
        search_destroy(rig->workers[i]);
    search_destroy(rig->judge);
    free(rig);
}

static void prove_on_all_workers(size_t tree_memory, size_t children_limit) {
    Rig *rig = prove_all(tree_memory, children_limit, 1000);
    assert_true(rig->most_sent >= WORKERS);
    /* With few children side by side, whether any job is cancelled depends on the weights. */
    assert_true(rig->cancelled > 0 || children_limit != SIZE_MAX);
    take_down(rig);
}

static void all_that_the_tree_concludes_is_true(void **state) {
    (void)state;
    prove_on_all_workers(1 << 30, SIZE_MAX);
}

static void it_stays_true_when_nodes_are_collected(void **state) {
    (void)state;
    prove_on_all_workers(200 << 10, SIZE_MAX);
}

static void some_of_the_children_prove_no_loss(void **state) {
    (void)state;
    prove_on_all_workers(1 << 30, 3);
}

static void workers_take_turns_at_steps_that_have_room_for_few(void **state) {
    (void)state;
    Rig *rig = prove_all(1 << 30, SIZE_MAX, 10);
    uint64_t mean = rig->scheduler.work / WORKERS;
    for (unsigned worker = 1; worker <= WORKERS; worker++)
        assert_in_range(rig->scheduler.queues[worker].work, mean / 2, mean * 3 / 2);
    take_down(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_that_the_tree_concludes_is_true),
        cmocka_unit_test(it_stays_true_when_nodes_are_collected),
        cmocka_unit_test(some_of_the_children_prove_no_loss),
        cmocka_unit_test(workers_take_turns_at_steps_that_have_room_for_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
