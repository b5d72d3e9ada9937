/* Computes the table of lemmas, for `make pendants`: writes it to standard output.
 *
 * Any true lemmas would do. Those worth having are for the pendants that a search meets, so it
 * solves some small starts, and takes the pendants of the children of the lands that those met.
 * Each round allows more lives, and looks only at lands that the lemmas so far leave as they are.
 */
#include <stdio.h>
#include <stdlib.h>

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
} Recipe;

static const Recipe RECIPES[RULES_COUNT] = {
    [RULES_NORMAL] = {26, 30000, 8},
    [RULES_MISERE] = {15, 40000, 12},
    [RULES_BLACK_WHITE] = {10, 5000, 6},
    [RULES_BLACK_WHITE_MISERE] = {9, 5000, 6},
};

/* Strings of bytes, each once, in the order in which they came. */
typedef struct {
    Dictionary keys;
    uint32_t *places;
    size_t count, capacity;
} KeySet;

/* Returns whether the string is new. */
static bool set_add(KeySet *set, Key key) {
    if (dictionary_find(&set->keys, key.bytes, key.size))
        return false;
    set->places = alloc_reserve(set->places, &set->capacity, set->count + 1, sizeof *set->places);
    set->places[set->count++] = dictionary_add(&set->keys, key.bytes, key.size, 0);
    return true;
}

static Key set_key(const KeySet *set, size_t index) {
    const Definition *entry = dictionary_at(&set->keys, set->places[index]);
    return (Key){(const uint8_t *)entry->string, entry->size};
}

static void set_free(KeySet *set) {
    dictionary_free(&set->keys);
    free(set->places);
}

static void take_lands(void *lands, Key key, Fact fact) {
    (void)fact;
    for (Summand summand; summands_take(&key, &summand);) {
        if (summand.lives)
            (void)set_add(lands, summand.key);
    }
}

static bool solve_starts(Rules rules, KeySet *lands, Error *error) {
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
    KeySet children, spellings;
} Harvest;

static bool take_pendant(void *context, const Pendant *pendant) {
    (void)set_add(&((Harvest *)context)->spellings,
                  (Key){pendant->spelling, PENDANT_SPELLING_SIZE});
    return true;
}

static bool take_child(void *context, const MoveResult *result, unsigned heap) {
    (void)heap;
    Harvest *harvest = context;
    Land land;
    for (size_t i = 0; i < result->count; i++) {
        if (set_add(&harvest->children, result->lands[i]) && key_to_land(result->lands[i], &land))
            (void)pendants_each(&land, harvest->lives, take_pendant, harvest);
    }
    return true;
}

/* Adds to `pendants` those that `table` leaves in the children of every so many lands. */
static void harvest(Rules rules, const KeySet *lands, size_t every, const LemmaTable *table,
                    unsigned lives, KeySet *pendants) {
    Harvest found = {.lives = lives};
    Movegen *movegen = movegen_create(rules, MOVEGEN_MEMORY);
    Simplifier *simplifier = simplifier_of_table(table);
    for (size_t i = 0; i < lands->count; i += every) {
        uint8_t bytes[KEY_SIZE_MAX];
        Key land = simplify_land(simplifier, set_key(lands, i)).key;
        land.bytes = memcpy(bytes, land.bytes, land.size);
        (void)simplify_moves(simplifier, movegen, land, 0, take_child, &found);
    }
    Form form;
    for (size_t i = 0; i < found.spellings.count; i++)
        (void)set_add(pendants, pendant_key(set_key(&found.spellings, i).bytes, &form));
    set_free(&found.children);
    set_free(&found.spellings);
    simplifier_destroy(simplifier);
    movegen_destroy(movegen);
}

static LemmaTable *compute(Rules rules, const KeySet *lands) {
    Classes *classes = classes_create(rules);
    LemmaTable *table = alloc_zeroed(1, sizeof *table);
    KeySet pendants = {0};
    unsigned most = RECIPES[rules].lives;
    for (unsigned round = FIRST_LIVES; round <= most + 1; round++) {
        unsigned lives = round < most ? round : most;
        harvest(rules, lands, round > most ? 1 : 8, table, lives, &pendants);
        Key *marked = alloc_zeroed(pendants.count, sizeof *marked);
        for (size_t i = 0; i < pendants.count; i++)
            marked[i] = set_key(&pendants, i);
        LemmaTable *next = choose_lemmas(classes, rules, marked, pendants.count, lives);
        classes_use_lemmas(classes, next);
        free(marked);
        free(table);
        table = next;
        (void)fprintf(stderr, "%s, %u lives: %zu pendants, %u entries\n", rules_name(rules), lives,
                      pendants.count, table->count);
    }
    set_free(&pendants);
    classes_destroy(classes);
    return table;
}

int main(void) {
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        KeySet lands = {0};
        Error error;
        if (!solve_starts(rules, &lands, &error)) {
            (void)fprintf(stderr, "%s\n", error.message);
            return (int)error.status;
        }
        LemmaTable *table = compute(rules, &lands);
        (void)fwrite(table, sizeof *table + table->count * sizeof(Lemma), 1, stdout);
        free(table);
        set_free(&lands);
    }
    return fclose(stdout) == 0 ? STATUS_OK : STATUS_FAILURE;
}
