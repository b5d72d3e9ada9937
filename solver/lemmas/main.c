/* Computes the table of lemmas, for `make pendants`: writes it to standard output.
 *
 * Any true lemmas would do. Those worth having are for the pendants that a search meets, so it
 * solves some small starts, and takes the pendants of the children of the lands that those met.
 * Each round allows more lives, and looks only at lands that the lemmas so far leave as they are.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/dictionary.h"
#include "game/misere/summands.h"
#include "game/pendant/pendant.h"
#include "game/pendant/simplify.h"
#include "lemmas/choose.h"
#include "search/plan.h"

enum { SEARCH_MEMORY = 1 << 30, MOVEGEN_MEMORY = 256 << 20, FIRST_LIVES = 4 };

typedef struct {
    unsigned spots, budget; /* the starts to solve, and the expansions for each */
    unsigned lives;         /* the most of a pendant */
    unsigned met;           /* how many lands must have a pendant, for it to be classified */
} Recipe;

static const Recipe RECIPES[RULES_COUNT] = {
    [RULES_NORMAL] = {26, 30000, 8, 1},
    [RULES_MISERE] = {15, 30000, 8, 1},
    [RULES_BLACK_WHITE] = {10, 5000, 6, 1},
    [RULES_BLACK_WHITE_MISERE] = {9, 5000, 6, 1},
};

/* Strings of bytes, each once, with how often each was added. */
typedef struct {
    Dictionary counts;
    uint32_t *places;
    size_t count, capacity;
} Tally;

/* Returns whether the string is new. */
static bool tally_add(Tally *tally, Key key, uint32_t times) {
    Definition *known = dictionary_find(&tally->counts, key.bytes, key.size);
    if (known) {
        known->value += times;
        return false;
    }
    tally->places =
        alloc_reserve(tally->places, &tally->capacity, tally->count + 1, sizeof *tally->places);
    tally->places[tally->count++] = dictionary_add(&tally->counts, key.bytes, key.size, times);
    return true;
}

static Key tally_key(const Tally *tally, size_t index) {
    const Definition *entry = dictionary_at(&tally->counts, tally->places[index]);
    return (Key){(const uint8_t *)entry->string, entry->size};
}

static uint32_t tally_times(const Tally *tally, size_t index) {
    return dictionary_at(&tally->counts, tally->places[index])->value;
}

static void tally_free(Tally *tally) {
    dictionary_free(&tally->counts);
    free(tally->places);
}

static void take_lands(void *lands, Key key, Fact fact) {
    (void)fact;
    for (Summand summand; summands_take(&key, &summand);) {
        if (summand.lives)
            (void)tally_add(lands, summand.key, 1);
    }
}

static bool solve_starts(Rules rules, Tally *lands, Error *error) {
    Search *search = search_create(&(SearchSetup){
        .rules = rules, .memory = SEARCH_MEMORY, .learned = take_lands, .context = lands});
    bool ok = true;
    for (unsigned spots = 1; ok && spots <= RECIPES[rules].spots; spots++) {
        Position start = position_start(spots);
        Plan *plan = plan_create(search, &start, false);
        ok = plan_run(plan, RECIPES[rules].budget, error);
        plan_destroy(plan);
        position_free(&start);
    }
    search_destroy(search);
    return ok;
}

typedef struct {
    unsigned lives;
    Tally children, spellings;
} Harvest;

static bool take_pendant(void *context, const Pendant *pendant) {
    (void)tally_add(&((Harvest *)context)->spellings,
                    (Key){pendant->spelling, PENDANT_SPELLING_SIZE}, 1);
    return true;
}

static bool take_child(void *context, const MoveResult *result, unsigned heap) {
    (void)heap;
    Harvest *harvest = context;
    Land land;
    for (size_t i = 0; i < result->count; i++) {
        if (tally_add(&harvest->children, result->lands[i], 1) &&
            key_to_land(result->lands[i], &land))
            (void)pendants_each(&land, harvest->lives, take_pendant, harvest);
    }
    return true;
}

/* Adds to `pendants` those that `table` leaves in the children of every so many lands. */
static void harvest(Rules rules, const Tally *lands, size_t every, const LemmaTable *table,
                    unsigned lives, Tally *pendants) {
    Harvest found = {.lives = lives};
    Movegen *movegen = movegen_create(rules, MOVEGEN_MEMORY);
    Simplifier *simplifier = simplifier_of_table(table);
    for (size_t i = 0; i < lands->count; i += every) {
        uint8_t bytes[KEY_SIZE_MAX];
        Key land = simplify_land(simplifier, tally_key(lands, i)).key;
        land.bytes = memcpy(bytes, land.bytes, land.size);
        (void)simplify_moves(simplifier, movegen, land, false, take_child, &found);
    }
    Tally marked = {0};
    Form form;
    for (size_t i = 0; i < found.spellings.count; i++)
        (void)tally_add(&marked, pendant_key(tally_key(&found.spellings, i).bytes, &form),
                        tally_times(&found.spellings, i));
    for (size_t i = 0; i < marked.count; i++) {
        if (tally_times(&marked, i) >= RECIPES[rules].met)
            (void)tally_add(pendants, tally_key(&marked, i), 1);
    }
    tally_free(&marked);
    tally_free(&found.children);
    tally_free(&found.spellings);
    simplifier_destroy(simplifier);
    movegen_destroy(movegen);
}

static LemmaTable *compute(Rules rules, const Tally *lands) {
    Classes *classes = classes_create(rules);
    LemmaTable *table = alloc_zeroed(1, sizeof *table);
    Tally pendants = {0};
    unsigned most = RECIPES[rules].lives;
    for (unsigned round = FIRST_LIVES; round <= most + 1; round++) {
        unsigned lives = round < most ? round : most;
        harvest(rules, lands, round > most ? 1 : 8, table, lives, &pendants);
        Key *marked = alloc_zeroed(pendants.count, sizeof *marked);
        for (size_t i = 0; i < pendants.count; i++)
            marked[i] = tally_key(&pendants, i);
        LemmaTable *next = choose_lemmas(classes, rules, marked, pendants.count, lives);
        classes_use_lemmas(classes, next);
        free(marked);
        free(table);
        table = next;
        (void)fprintf(stderr, "%s, %u lives: %zu pendants, %u entries\n", rules_name(rules), lives,
                      pendants.count, table->count);
    }
    tally_free(&pendants);
    classes_destroy(classes);
    return table;
}

int main(void) {
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        Tally lands = {0};
        Error error;
        if (!solve_starts(rules, &lands, &error)) {
            (void)fprintf(stderr, "%s\n", error.message);
            return (int)error.status;
        }
        LemmaTable *table = compute(rules, &lands);
        (void)fwrite(table, sizeof *table + table->count * sizeof(Lemma), 1, stdout);
        free(table);
        tally_free(&lands);
    }
    return fclose(stdout) == 0 ? STATUS_OK : STATUS_FAILURE;
}
