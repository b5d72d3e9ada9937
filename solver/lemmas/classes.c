#include "lemmas/classes.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/dictionary.h"
#include "game/pendant/pendant.h"
#include "game/pendant/simplify.h"
#include "game/position/reduce.h"

enum { MOVEGEN_MEMORY = 64 << 20, PIVOTS = 2, EMPTY = 0 };

static const ClassId DEAD = UINT32_MAX;
static const LemmaTable NO_LEMMAS = {0};

/* A class, as it lies in the dictionary. */
typedef struct {
    ClassId without[PIVOTS]; /* DEAD for a pivot that it does not have */
    ClassId options[];       /* rising */
} Game;

typedef struct {
    uint32_t place; /* of its Game */
    bool win;       /* alone, in misere play */
} Class;

/* A list of classes that grows. */
typedef struct {
    ClassId *items;
    size_t count, capacity;
} List;

struct Classes {
    bool misere;
    Movegen *movegen;
    Rules rules;
    Simplifier *simplifier;
    Dictionary games, sums, lands;
    Class *classes;
    size_t count, capacity;
    List land_places;
};

static void push(List *list, ClassId item) {
    list->items = alloc_reserve(list->items, &list->capacity, list->count + 1, sizeof item);
    list->items[list->count++] = item;
}

/* Valid until the next class is added. */
static const Game *game_of(const Classes *classes, ClassId id) {
    return (const Game *)dictionary_at(&classes->games, classes->classes[id].place)->string;
}

static size_t option_count(const Classes *classes, ClassId id) {
    return dictionary_at(&classes->games, classes->classes[id].place)->size / sizeof id - PIVOTS;
}

static int compare_ids(const void *a, const void *b) {
    return (*(const ClassId *)a > *(const ClassId *)b) -
           (*(const ClassId *)a < *(const ClassId *)b);
}

static bool has_option(const Classes *classes, ClassId id, ClassId option) {
    return bsearch(&option, game_of(classes, id)->options, option_count(classes, id), sizeof id,
                   compare_ids);
}

static bool is_win(const Classes *classes, const Game *game, size_t count) {
    bool win = !count;
    for (size_t i = 0; i < count; i++)
        win |= !classes->classes[game->options[i]].win;
    return win;
}

/* The rule in classes.h. */
static bool equals_simpler(const Classes *classes, const Game *game, size_t count, ClassId id) {
    const Game *simpler = game_of(classes, id);
    if (memcmp(game->without, simpler->without, sizeof game->without) != 0)
        return false;
    size_t own = option_count(classes, id);
    size_t matched = 0;
    for (size_t i = 0; i < count; i++) {
        if (matched < own && simpler->options[matched] == game->options[i])
            matched++;
        else if (!has_option(classes, game->options[i], id))
            return false;
    }
    return matched == own && (own || !classes->misere || is_win(classes, game, count));
}

/* The class of a Game whose options are in any order. Frees the list that holds it. */
static ClassId intern(Classes *classes, List *list) {
    Game *game = (Game *)list->items;
    qsort(game->options, list->count - PIVOTS, sizeof(ClassId), compare_ids);
    size_t count = 0;
    for (size_t i = 0; i < list->count - PIVOTS; i++) {
        if (!count || game->options[count - 1] != game->options[i])
            game->options[count++] = game->options[i];
    }
    size_t size = (PIVOTS + count) * sizeof(ClassId);
    const Definition *known = dictionary_find(&classes->games, game, size);
    ClassId id = known ? known->value : DEAD;
    /* A class comes after its options, so if any option is reversible, the last is. */
    ClassId last = count ? game->options[count - 1] : EMPTY;
    for (size_t i = 0; id == DEAD && count && i < option_count(classes, last); i++) {
        ClassId reply = game_of(classes, last)->options[i];
        id = equals_simpler(classes, game, count, reply) ? reply : DEAD;
    }
    if (id == DEAD) {
        id = (ClassId)classes->count;
        classes->classes =
            alloc_reserve(classes->classes, &classes->capacity, ++classes->count, sizeof(Class));
        classes->classes[id] =
            (Class){dictionary_add(&classes->games, game, size, id), is_win(classes, game, count)};
    }
    free(list->items);
    return id;
}

static List list_without_pivots(void) {
    List list = {0};
    for (unsigned p = 0; p < PIVOTS; p++)
        push(&list, DEAD);
    return list;
}

/* The two have no pivot in common. */
static ClassId sum(Classes *classes, ClassId a, ClassId b) {
    if (a == EMPTY || b == EMPTY)
        return a + b;
    ClassId pair[2] = {a < b ? a : b, a < b ? b : a};
    const Definition *known = dictionary_find(&classes->sums, pair, sizeof pair);
    if (known)
        return known->value;
    List list = list_without_pivots();
    for (unsigned side = 0; side < 2; side++) {
        for (unsigned p = 0; p < PIVOTS; p++) {
            ClassId left = game_of(classes, pair[side])->without[p];
            if (left != DEAD)
                list.items[p] = sum(classes, left, pair[!side]);
        }
        for (size_t i = 0; i < option_count(classes, pair[side]); i++)
            push(&list, sum(classes, game_of(classes, pair[side])->options[i], pair[!side]));
    }
    ClassId id = intern(classes, &list);
    dictionary_add(&classes->sums, pair, sizeof pair, id);
    return id;
}

static ClassId heap_class(Classes *classes, unsigned heap) {
    List list = list_without_pivots();
    for (unsigned lower = 0; lower < heap; lower++)
        push(&list, heap_class(classes, lower));
    return intern(classes, &list);
}

ClassId classes_add_heap(Classes *classes, ClassId game, unsigned heap) {
    return heap ? sum(classes, game, heap_class(classes, heap)) : game;
}

Classes *classes_create(Rules rules) {
    Classes *classes = alloc_zeroed(1, sizeof *classes);
    classes->rules = rules;
    classes->misere = rules_misere(rules);
    classes_use_lemmas(classes, &NO_LEMMAS);
    (void)heap_class(classes, EMPTY);
    return classes;
}

void classes_use_lemmas(Classes *classes, const LemmaTable *table) {
    movegen_destroy(classes->movegen);
    simplifier_destroy(classes->simplifier);
    classes->movegen = movegen_create(classes->rules, MOVEGEN_MEMORY);
    classes->simplifier = simplifier_of_table(table);
}

void classes_destroy(Classes *classes) {
    movegen_destroy(classes->movegen);
    simplifier_destroy(classes->simplifier);
    dictionary_free(&classes->games);
    dictionary_free(&classes->sums);
    dictionary_free(&classes->lands);
    free(classes->classes);
    free(classes->land_places.items);
    free(classes);
}

/* Positions that wait to be classified: each land as its size and its key, then 0 and the heap. */
typedef struct {
    const Land *parent;
    Buffer bytes;
} Waiting;

static void add_byte(Waiting *waiting, size_t value) {
    buffer_add(&waiting->bytes, &(uint8_t){(uint8_t)value}, 1);
}

static void add_key(Waiting *waiting, Key land) {
    add_byte(waiting, land.size);
    buffer_add(&waiting->bytes, land.bytes, land.size);
}

static void end_position(Waiting *waiting, unsigned heap) {
    add_byte(waiting, 0);
    add_byte(waiting, heap);
}

static bool add_option(void *context, const MoveResult *result, unsigned heap) {
    Waiting *waiting = context;
    if (pendant_is_mark(waiting->parent, result->move.region))
        return true;
    for (size_t i = 0; i < result->count; i++)
        add_key(waiting, result->lands[i]);
    end_position(waiting, heap);
    return true;
}

static void add_land(void *waiting, const Land *land) {
    Form form;
    add_key(waiting, canon_key(land, &form));
}

/* Adds what is left of the parent when the spot at `corner` dies. */
static void add_without(Waiting *waiting, unsigned corner) {
    const Land *land = waiting->parent;
    Land raw = *land;
    unsigned kept = 0;
    for (unsigned b = 0; b < land_boundaries(land); b++) {
        for (unsigned c = land->first_corner[b]; c < land->first_corner[b + 1]; c++) {
            if (c != corner &&
                (land->corner[c] < CORNER_LETTER || land->corner[c] != land->corner[corner]))
                raw.corner[kept++] = land->corner[c];
        }
        raw.first_corner[b + 1] = (uint16_t)kept;
    }
    land_reduce(&raw, add_land, waiting);
    end_position(waiting, 0);
}

/* The class of the position at `*at`, which moves past it. */
static ClassId take_position(Classes *classes, const uint8_t **at) {
    ClassId id = EMPTY;
    for (size_t size; (size = *(*at)++); *at += size)
        id = sum(classes, id, classes_of_land(classes, (Key){*at, size}));
    return classes_add_heap(classes, id, *(*at)++);
}

ClassId classes_of_land(Classes *classes, Key key) {
    const Definition *known = dictionary_find(&classes->lands, key.bytes, key.size);
    if (known)
        return known->value;
    Land land;
    (void)key_to_land(key, &land);
    Waiting waiting = {.parent = &land};
    List list = list_without_pivots();
    for (unsigned r = 0; r < land.regions; r++) {
        if (!pendant_is_mark(&land, r) || land.first_boundary[r] == land.first_boundary[r + 1])
            continue;
        waiting.bytes.size = 0;
        add_without(&waiting, land.first_corner[land.first_boundary[r]]);
        list.items[land.untouched[r] - PENDANT_MARK] =
            take_position(classes, &(const uint8_t *){waiting.bytes.bytes});
    }
    waiting.bytes.size = 0;
    (void)simplify_moves(classes->simplifier, classes->movegen, key, 0, add_option, &waiting);
    for (const uint8_t *at = waiting.bytes.bytes;
         at && at < waiting.bytes.bytes + waiting.bytes.size;)
        push(&list, take_position(classes, &at));
    free(waiting.bytes.bytes);
    ClassId id = intern(classes, &list);
    push(&classes->land_places, dictionary_add(&classes->lands, key.bytes, key.size, id));
    return id;
}

size_t classes_land_count(const Classes *classes) {
    return classes->land_places.count;
}

Key classes_land(const Classes *classes, size_t index) {
    const Definition *entry = dictionary_at(&classes->lands, classes->land_places.items[index]);
    return (Key){(const uint8_t *)entry->string, entry->size};
}
