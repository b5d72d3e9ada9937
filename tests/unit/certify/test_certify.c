/* The builder of proofs as a library: false facts, stops and limits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "certify/certify.h"
#include "certify/import.h"

enum { PATH_SIZE = 96, SPOTS = 12 };

typedef struct {
    char folder[PATH_SIZE / 2], out[PATH_SIZE], resume[PATH_SIZE];
    Engine *engine;
    CertifySetup setup;
    CertifyCounts counts;
    Position start;
    EngineTarget target;
    Error error;
    uint64_t stop_at; /* expansions */
} Fixture;

static Engine *engine_of(void *context, Error *error) {
    (void)error;
    return ((Fixture *)context)->engine;
}

static bool stop_late(void *context, const CertifyCounts *counts, Error *error) {
    return counts->expansions < ((Fixture *)context)->stop_at ||
           error_set(error, STATUS_STOPPED, "stopped");
}

static void new_engine(Fixture *fixture, Rules rules) {
    engine_destroy(fixture->engine);
    fixture->setup.rules = rules;
    fixture->engine = engine_create(&(EngineSetup){.rules = rules, .memory = 2 * ENGINE_MEMORY_MIN},
                                    NULL, &fixture->error);
    assert_non_null(fixture->engine);
}

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(mkdtemp(strcpy(fixture->folder, "/tmp/sprouts-certify-XXXXXX")));
    (void)snprintf(fixture->out, PATH_SIZE, "%s/proof", fixture->folder);
    (void)snprintf(fixture->resume, PATH_SIZE, "%s/proof.resume", fixture->folder);
    fixture->setup = (CertifySetup){.engine = engine_of, .poll = stop_late, .context = fixture};
    fixture->stop_at = UINT64_MAX;
    new_engine(fixture, RULES_NORMAL);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    engine_destroy(fixture->engine);
    position_free(&fixture->start);
    (void)unlink(fixture->out);
    (void)unlink(fixture->resume);
    int status = rmdir(fixture->folder);
    free(fixture);
    return status;
}

static bool certifies(Fixture *fixture, unsigned spots) {
    position_free(&fixture->start);
    fixture->start = position_start(spots);
    fixture->target = (EngineTarget){.position = &fixture->start};
    return certify(&fixture->setup, &fixture->target, 1, fixture->out, &fixture->counts,
                   &fixture->error);
}

static void a_false_fact_is_found_out(void **state) {
    static const struct {
        Rules rules;
        unsigned spots;
        Fact lie;
    } lies[] = {{RULES_NORMAL, 5, {.exact = true}},
                {RULES_NORMAL, 6, {.excluded = 1}},
                {RULES_MISERE, 6, {.exact = true}},
                {RULES_MISERE, 7, {.excluded = 1}}};
    Fixture *fixture = *state;
    for (size_t i = 0; i < sizeof lies / sizeof *lies; i++) {
        new_engine(fixture, lies[i].rules);
        Position start = position_start(lies[i].spots);
        assert_true(search_add_fact(engine_search(fixture->engine), start.lands[0], lies[i].lie,
                                    &fixture->error));
        position_free(&start);
        assert_false(certifies(fixture, lies[i].spots));
        assert_int_equal(fixture->error.status, STATUS_NEGATIVE);
        assert_int_not_equal(access(fixture->out, F_OK), 0);
        assert_int_not_equal(access(fixture->resume, F_OK), 0);
    }
}

static void runs_that_are_stopped_add_up_to_a_proof(void **state) {
    Fixture *fixture = *state;
    assert_true(certifies(fixture, SPOTS));
    CertifyCounts whole = fixture->counts;
    assert_int_equal(unlink(fixture->out), 0);
    fixture->stop_at = whole.winning / 4;
    uint64_t resumed = 0;
    for (unsigned runs = 0; !certifies(fixture, SPOTS); runs++) {
        assert_int_equal(fixture->error.status, STATUS_STOPPED);
        assert_int_not_equal(access(fixture->out, F_OK), 0);
        assert_true(runs < 30 && (runs == 0 || fixture->counts.resumed > resumed));
        resumed = fixture->counts.resumed;
    }
    assert_true(resumed > 0 && fixture->counts.resumed >= whole.winning);
    assert_int_equal(fixture->target.answer.outcome, OUTCOME_LOSS);
    assert_int_not_equal(access(fixture->resume, F_OK), 0);
}

static size_t read_proof(const Fixture *fixture, char **text) {
    FILE *file = fopen(fixture->out, "r");
    size_t capacity = 0;
    ssize_t size = getdelim(text, &capacity, '\0', file);
    assert_true(size > 0);
    assert_int_equal(fclose(file), 0);
    return (size_t)size;
}

static bool count_fact(void *context, Key key, Fact fact, Error *error) {
    (void)key, (void)error;
    *(uint64_t *)context += fact.exact;
    return true;
}

/* An import derives the proof again, and would add any loss that is missing. */
static uint64_t losses_imported(Fixture *fixture) {
    Lines *lines = lines_open(fixture->out, &fixture->error);
    Line first;
    Rules rules;
    uint64_t losses = 0;
    assert_int_equal(lines_next_item(lines, &first, &fixture->error), LINES_READ);
    assert_true(certify_import(lines, &first, &rules, count_fact, &losses, &fixture->error));
    lines_close(lines);
    return losses;
}

static void a_greedy_proof_is_whole_and_the_same_after_stops(void **state) {
    Fixture *fixture = *state;
    fixture->setup.thorough = 50;
    for (Rules rules = RULES_NORMAL; rules <= RULES_MISERE; rules++) {
        new_engine(fixture, rules);
        fixture->stop_at = UINT64_MAX;
        /* The first fills the engine's table, so that the others have one guide. */
        assert_true(certifies(fixture, SPOTS - 1) && certifies(fixture, SPOTS - 1));
        assert_int_equal(losses_imported(fixture), fixture->counts.losing);
        char *texts[2] = {NULL, NULL};
        size_t size = read_proof(fixture, &texts[0]);
        fixture->stop_at = fixture->counts.expansions / 5;
        while (!certifies(fixture, SPOTS - 1))
            assert_int_equal(fixture->error.status, STATUS_STOPPED);
        assert_true(fixture->counts.resumed > fixture->setup.thorough);
        assert_int_equal(read_proof(fixture, &texts[1]), size);
        assert_memory_equal(texts[0], texts[1], size);
        free(texts[0]);
        free(texts[1]);
    }
}

static void a_damaged_or_foreign_file_is_not_resumed_from(void **state) {
    Fixture *fixture = *state;
    for (int foreign = 0; foreign < 2; foreign++) {
        fixture->stop_at = 20;
        assert_false(certifies(fixture, SPOTS));
        FILE *file = fopen(fixture->resume, "r+");
        assert_int_equal(fseek(file, 100, SEEK_SET), 0);
        assert_true(foreign || fputs("damage", file) >= 0);
        assert_int_equal(fclose(file), 0);
        if (foreign)
            new_engine(fixture, RULES_MISERE);
        fixture->stop_at = UINT64_MAX;
        assert_true(certifies(fixture, 7));
        assert_int_equal(fixture->counts.resumed, 0);
    }
}

static void a_proof_past_the_memory_is_refused(void **state) {
    Fixture *fixture = *state;
    fixture->setup.memory = (8 << 20) + (64 << 10); /* one thread, and a few hundred goals */
    assert_false(certifies(fixture, SPOTS));
    assert_non_null(strstr(fixture->error.message, "--memory"));
    fixture->setup.memory = CERTIFY_MEMORY_MIN;
    assert_true(certifies(fixture, SPOTS));
    assert_int_equal(fixture->target.answer.outcome, OUTCOME_LOSS);
    assert_true(fixture->counts.resumed > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_false_fact_is_found_out, set_up, tear_down),
        cmocka_unit_test_setup_teardown(runs_that_are_stopped_add_up_to_a_proof, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_greedy_proof_is_whole_and_the_same_after_stops, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_damaged_or_foreign_file_is_not_resumed_from, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_proof_past_the_memory_is_refused, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
