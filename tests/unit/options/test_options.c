#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "game/position/rules.h"
#include "options/config.h"
#include "support/scratch_file.h"

typedef struct {
    Options options;
    Error error;
    char words[256];
    char *argv[32];
} Fixture;

static int create(void **state) {
    *state = calloc(1, sizeof(Fixture));
    return unsetenv("SPROUTS_DB") || setenv("HOME", "/home/me", 1);
}

static int destroy(void **state) {
    options_free(&((Fixture *)*state)->options);
    free(*state);
    return 0;
}

static bool parse(Fixture *f, const char *line) {
    options_free(&f->options);
    (void)snprintf(f->words, sizeof f->words, "sprouts %s", line);
    int argc = 0;
    for (char *word = strtok(f->words, " "); word; word = strtok(NULL, " "))
        f->argv[argc++] = word;
    return options_parse(&f->options, argc, f->argv, &f->error);
}

/* Loads a config as `solve` would beside `query`. An error's message is left without the path. */
static bool load(Fixture *f, const char *line, const char *config) {
    ScratchFile file = scratch_file_create(config, strlen(config));
    assert_true(parse(f, line));
    f->options.config = file.path;
    bool loaded = config_load(&f->options, "db rules file jobs memory json", "query", &f->error);
    char *rest = f->error.message + strlen(file.path);
    if (!loaded)
        memmove(f->error.message, rest, strlen(rest) + 1);
    scratch_file_close(&file);
    return loaded;
}

static void options_and_arguments_mix_in_any_order(void **state) {
    Fixture *f = *state;
    assert_true(parse(f, "--jobs 3 solve --memory=4G 11 --file - --file b -q -- --json"));
    assert_int_equal(f->options.jobs, 3);
    assert_int_equal(f->options.memory, 4ULL << 30);
    assert_int_equal(f->options.file.count, 2);
    assert_true(f->options.quiet);
    assert_false(f->options.json);
    assert_int_equal(f->options.arguments.count, 3);
    assert_string_equal(f->options.arguments.items[2], "--json");
}

static void the_table_and_the_game_agree_on_the_rule_sets(void **state) {
    Fixture *f = *state;
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        assert_true(options_set(&f->options, OPTION_rules, rules_name(rules), 0, &f->error));
        assert_int_equal(f->options.rules, rules);
    }
}

static void bad_options_are_named(void **state) {
    static const char *const CASES[][2] = {
        {"--jbos 2", "unknown option 'jbos'; did you mean 'jobs'?"},
        {"--jobs", "--jobs needs a value: N"},
        {"--db --json", "--db needs a value: DIR"},
        {"--db=", "--db takes a value, not ''"},
        {"--jobs 0", "--jobs takes a whole number from 1 to 4096, not '0'"},
        {"--jobs -1", "--jobs takes a whole number from 1 to 4096, not '-1'"},
        {"--json=maybe", "--json takes true or false, not 'maybe'"},
        {"--no-db", "unknown option 'no-db'"},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_false(parse(f, CASES[i][0]));
        assert_int_equal(f->error.status, STATUS_USAGE);
        assert_string_equal(f->error.message, CASES[i][1]);
    }
}

static void options_beat_the_config_which_beats_the_environment(void **state) {
    Fixture *f = *state;
    assert_true(load(f, "", ""));
    assert_string_equal(f->options.db, "sprouts.db");
    assert_int_equal(setenv("SPROUTS_DB", "environment", 1), 0);
    assert_true(load(f, "", ""));
    assert_string_equal(f->options.db, "environment");
    assert_true(load(f, "--no-json --file a", "db = config\njson = yes\nfile = b"));
    assert_string_equal(f->options.db, "config");
    assert_false(f->options.json);
    assert_int_equal(f->options.file.count, 1);
    assert_true(load(f, "--db option", "db = config"));
    assert_string_equal(f->options.db, "option");
}

static void a_config_reads_as_people_type_it(void **state) {
    Fixture *f = *state;
    assert_true(load(f, "",
                     "\uFEFF; note\r\n[Sprouts]\r\nJobs: 4 # cores\r\n    --memory=1 GB ; each\r\n"
                     "\trules = Black_White\r\ndb = \"~/my #1; db\"  # quoted"));
    assert_int_equal(f->options.jobs, 4);
    assert_int_equal(f->options.memory, 1 << 30);
    assert_int_equal(f->options.rules, RULES_BLACK_WHITE);
    assert_string_equal(f->options.db, "/home/me/my #1; db");
}

static void a_path_in_a_config_takes_the_environment(void **state) {
    Fixture *f = *state;
    assert_int_equal(setenv("HOME", "/home/a b", 1) | setenv("JOB_1", "7", 1) | unsetenv("NO"), 0);
    assert_true(load(
        f, "", "db = $HOME/x${JOB_1}y.db\nfile = \"$JOB_1\"\nfile = '$NO'\nfile = ~\nout = $NO"));
    assert_string_equal(f->options.db, "/home/a b/x7y.db");
    assert_string_equal(f->options.file.items[0], "7");
    assert_string_equal(f->options.file.items[1], "$NO");
    assert_string_equal(f->options.file.items[2], "/home/a b");
    assert_true(load(f, "--db given", "db = $NO/x"));
    assert_false(load(f, "", "db = $NO/x"));
    assert_non_null(strstr(f->error.message, "$NO has no value"));
    assert_false(load(f, "", "db = $(pwd)/x"));
    assert_false(load(f, "", "db = `pwd`/x"));
    assert_false(load(f, "", "db = ${JOB_1:-a}/x"));
}

static void a_long_path_in_a_config_stays_whole(void **state) {
    Fixture *f = *state;
    char config[1100];
    (void)snprintf(config, sizeof config, "db = %01000d\njobs = 2", 7);
    assert_true(load(f, "", config));
    assert_int_equal(strlen(f->options.db), 1000);
    assert_int_equal(f->options.jobs, 2);
}

static void settings_for_other_commands_are_passed_over(void **state) {
    Fixture *f = *state;
    assert_true(load(f, "", "nimber = yes\n[solve]\njobs = 2\n[Query]\njobs = 3\njson = on"));
    assert_false(f->options.nimber);
    assert_false(f->options.json);
    assert_int_equal(f->options.jobs, 2);
}

static void faults_in_a_config_have_line_and_column(void **state) {
    static const char *const CASES[][2] = {
        {"\n  memroy = 1G", ":2:3: unknown option 'memroy'; did you mean 'memory'?"},
        {"[query]\njobs = two", ":2:8: jobs takes a whole number from 1 to 4096, not 'two'"},
        {"db = # none", ":1:6: db takes a value, not ''"},
        {"jobs 2\nbad = 1", ":1:1: expected 'name = value', '[section]' or a comment"},
        {"jobs = 2\n[solve", ":2:1: expected 'name = value', '[section]' or a comment"},
        {"config = other.ini", ":1:1: config is for the command line only"},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_false(load(f, "", CASES[i][0]));
        assert_string_equal(f->error.message, CASES[i][1]);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create, destroy)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(options_and_arguments_mix_in_any_order),
        TEST(the_table_and_the_game_agree_on_the_rule_sets),
        TEST(bad_options_are_named),
        TEST(options_beat_the_config_which_beats_the_environment),
        TEST(a_config_reads_as_people_type_it),
        TEST(a_path_in_a_config_takes_the_environment),
        TEST(a_long_path_in_a_config_stays_whole),
        TEST(settings_for_other_commands_are_passed_over),
        TEST(faults_in_a_config_have_line_and_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
