/* Each game gets a number, and games with one number are equal in every context: see "Lemmas" in
 * docs/certificates.md. */
#include "pendant_game.h"

#include <stdlib.h>

#include "move.h"
#include "reduce.h"

/* A game is a list of numbers. After its LENGTH come: for each pivot, the game that is left when
 * the context uses that pivot, or UNKNOWN if it is dead; whether the game on its own is a misere
 * win; and the games after its moves, in rising order. */
enum { LENGTH, WITHOUT, WINS = WITHOUT + PIVOTS, OPTIONS };

int pendant_marker(const Land *pendant, int corner) {
    int lives = pendant->corners[land_region_start(pendant, corner)].lives;
    return lives > PENDANT_LIVES_MAX ? lives / UNTOUCHED - MARKER_SPOTS : UNKNOWN;
}

static const int *game_at(const PendantGames *games, int number) {
    return games->games.items[number];
}

static bool has_option(const int *game, int option) {
    int at = game[LENGTH];
    while (at >= OPTIONS && game[at] > option)
        at--;
    return at >= OPTIONS && game[at] == option;
}

static int *add_number(int *list, int number) {
    size_t used = list ? (size_t)list[LENGTH] + 1 : 0;
    list = memory_grow(list, used, sizeof *list);
    list[used] = number;
    list[LENGTH] = (int)used;
    return list;
}

/* A game with dead pivots and no options so far. */
static int *begin_game(void) {
    int *game = NULL;
    for (int at = 0; at < OPTIONS; at++)
        game = add_number(game, UNKNOWN);
    return game;
}

/* Whether a game is the simpler one with further moves, each of which can be answered by a move to
 * the simpler one. In misere play an empty game is a win, so what stands for it must be one. */
static bool reverses_to(const PendantGames *games, const int *game, int number) {
    const int *simpler = game_at(games, number);
    bool holds = !games->misere || simpler[LENGTH] >= OPTIONS || game[WINS];
    for (int pivot = 0; pivot < PIVOTS; pivot++)
        holds &= game[WITHOUT + pivot] == simpler[WITHOUT + pivot];
    for (int at = OPTIONS; holds && at <= simpler[LENGTH]; at++)
        holds = has_option(game, simpler[at]);
    for (int at = OPTIONS; holds && at <= game[LENGTH]; at++)
        holds = has_option(simpler, game[at]) || has_option(game_at(games, game[at]), number);
    return holds;
}

/* Frees a game whose options are in any order, and returns its number. */
static int finish_game(PendantGames *games, int *game) {
    int last = game[LENGTH];
    sort_numbers(game + OPTIONS, last + 1 - OPTIONS);
    game[WINS] = last < OPTIONS;
    game[LENGTH] = OPTIONS - 1;
    for (int at = OPTIONS; at <= last; at++) {
        game[WINS] |= !game_at(games, game[at])[WINS];
        if (!has_option(game, game[at]))
            game[++game[LENGTH]] = game[at];
    }
    int number = intern_find_list(&games->games, game);
    for (int at = OPTIONS; number == UNKNOWN && at <= game[LENGTH]; at++) {
        const int *option = game_at(games, game[at]);
        for (int next = OPTIONS; number == UNKNOWN && next <= option[LENGTH]; next++)
            number = reverses_to(games, game, option[next]) ? option[next] : UNKNOWN;
    }
    number = number == UNKNOWN ? intern_list(&games->games, game) : number;
    free(game);
    return number;
}

static int heap_game(PendantGames *games, int heap) {
    int *game = begin_game();
    for (int smaller = 0; smaller < heap; smaller++)
        game = add_number(game, heap_game(games, smaller));
    return finish_game(games, game);
}

/* The sum of two games that have no live pivot in common. */
static int add_games(PendantGames *games, int a, int b) {
    const int pair[] = {2, a < b ? a : b, a < b ? b : a};
    int known = intern_find_list(&games->pairs, pair);
    if (known != UNKNOWN)
        return games->pair_games[known];
    int *sum = begin_game();
    for (int side = 1; side <= 2; side++) {
        const int *game = game_at(games, pair[side]);
        for (int at = WITHOUT; at < WINS; at++) {
            if (game[at] != UNKNOWN)
                sum[at] = add_games(games, game[at], pair[3 - side]);
        }
        for (int at = OPTIONS; at <= game[LENGTH]; at++)
            sum = add_number(sum, add_games(games, game[at], pair[3 - side]));
    }
    int number = finish_game(games, sum);
    games->pair_games = memory_grow(games->pair_games, games->pairs.count, sizeof(int));
    return games->pair_games[intern_list(&games->pairs, pair)] = number;
}

static int land_game(PendantGames *games, const Land *land);

static int sum_game(PendantGames *games, const Sum *sum) {
    int game = sum->count ? land_game(games, sum->lands) : heap_game(games, 0);
    for (int i = 1; i < sum->count; i++)
        game = add_games(games, game, land_game(games, &sum->lands[i]));
    return game;
}

typedef struct {
    PendantGames *games;
    const Land *land;
    Sum *child;
    int *game;
} Expansion;

static bool add_option(void *context, const Move *move) {
    Expansion *expansion = context;
    if (pendant_marker(expansion->land, move->from) == UNKNOWN) {
        move_play(expansion->land, move, expansion->child);
        expansion->game = add_number(expansion->game, sum_game(expansion->games, expansion->child));
    }
    return true;
}

/* What is left of a land when the spot at a corner dies. It is kept out of land_game(), whose
 * recursion has no room for its large frame. */
__attribute__((noinline)) static void use_pivot(const Land *land, int corner, Sum *rest) {
    RawPosition raw;
    raw_begin(&raw, land);
    raw.lives[land_spot(land, corner)] = 0;
    for (int at = 0; at < land->size; at++)
        raw_copy_corner(&raw, land, at, land_spot(land, at));
    reduce_position(&raw, rest);
}

static int land_game(PendantGames *games, const Land *land) {
    int known = intern_find_land(&games->lands, land);
    if (known != UNKNOWN)
        return games->land_games[known];
    Expansion expansion = {games, land, memory_or_exit(malloc(sizeof(Sum))), begin_game()};
    for (int at = 0; at < land->size; at++) {
        int pivot = land->corners[at].lives == 1 ? pendant_marker(land, at) : UNKNOWN;
        if (pivot != UNKNOWN) {
            use_pivot(land, at, expansion.child);
            expansion.game[WITHOUT + pivot] = sum_game(games, expansion.child);
        }
    }
    move_each(land, games->black_white, add_option, &expansion);
    free(expansion.child);
    int number = finish_game(games, expansion.game);
    games->land_games = memory_grow(games->land_games, games->lands.count, sizeof(int));
    return games->land_games[intern_add(&games->lands, land->hash, memory_copy_land(land))] =
               number;
}

bool pendant_equals(PendantGames *games, const Land *pendant, const Land *replacement, int heap) {
    int sum = add_games(games, land_game(games, replacement), heap_game(games, heap));
    return land_game(games, pendant) == sum;
}
