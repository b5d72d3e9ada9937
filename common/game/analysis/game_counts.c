#include "game/analysis/game_counts.h"

#include "game/record/record_resolve.h"

static const char OPENINGS_REASON[] =
    "A line joins two of the n spots or loops at one: n(n+1)/2 ways. All joins are alike, and a "
    "loop differs only in how it divides the other n-1 spots, in ceil(n/2) ways.";

GameCounts game_counts(Variant variant, unsigned spots) {
    GameCounts facts = {.openings = spots * (spots + 1) / 2,
                        .distinct_openings = (spots > 1) + (spots + 1) / 2,
                        .shortest = -1,
                        .longest = -1,
                        .openings_reason = OPENINGS_REASON};
    switch (variant) {
    case VARIANT_STANDARD:
        facts.name = "standard";
        facts.shortest = 2 * (int)spots;
        facts.longest = 3 * (int)spots - 1;
        facts.length_reason =
            "There are 3n lives, and a move takes two and gives one. The last new spot keeps its "
            "life, so there are at most 3n-1 moves. At the end each live spot has two dead "
            "neighbours of its own, so after m moves n+m >= 3(3n-m), and m >= 2n.";
        break;
    case VARIANT_FOUR_LINES:
        facts.name = "four-lines";
        facts.length_reason = "A move takes two lives, and its new spot has two. That spot can "
                              "always be joined to itself, so no game ends.";
        break;
    case VARIANT_TWO_SPOTS:
        facts.name = "two-spots";
        facts.length_reason =
            "A move takes two lives, and its two new spots have one each. They are neighbours on "
            "the line and can always be joined, so no game ends.";
        break;
    case VARIANT_BRUSSELS:
        facts.name = "brussels";
        facts.openings = 2 * spots * (4 * spots - 1);
        facts.distinct_openings += spots;
        facts.shortest = facts.longest = 5 * (int)spots - 2;
        facts.openings_reason =
            "A line joins two of the 4n free ends: 2n(4n-1) ways. All joins of two crosses are "
            "alike. A line within one cross divides the other n-1: in n ways between neighbouring "
            "ends, and in ceil(n/2) between opposite ones.";
        facts.length_reason =
            "A move takes two free ends and gives two, one on each side, so there are always 4n "
            "and each region has one or more. The game ends connected, with 4n regions. That takes "
            "n-1 moves that connect and 4n-1 that make a region: 5n-2, however it is played.";
        break;
    }
    return facts;
}

/* Where either side will do, takes the one that a record need not mark. */
static unsigned plain_corner(const Drawing *drawing, unsigned spot, unsigned region) {
    unsigned corner = drawing_corner_in(drawing, spot, region);
    return record_resolve_other_side(drawing, corner) ? drawing_twin(corner) : corner;
}

/* Joins two spots in a region. A split leaves all other boundaries in that region. */
static DrawingMove join(Drawing *drawing, unsigned from, unsigned to, unsigned region) {
    DrawingMove move = {.from = plain_corner(drawing, from, region),
                        .to = plain_corner(drawing, to, region),
                        .new_spot = true};
    drawing_play(drawing, &move);
    return move;
}

void game_counts_remove_spot(Drawing *drawing, unsigned spot, DrawingMove moves[2]) {
    moves[0] = join(drawing, spot, spot, drawing->region[drawing_corner(spot, 0)]);
    moves[1] = join(drawing, spot, drawing->spots, drawing->regions - 1);
}

size_t game_counts_shortest_game(unsigned spots, DrawingMove *moves) {
    Drawing drawing;
    drawing_start(&drawing, spots);
    for (unsigned spot = 1; spot <= spots; spot++)
        game_counts_remove_spot(&drawing, spot, &moves[drawing.moves]);
    return drawing.moves;
}

/* A new spot touches both sides of its line, so the one life left always reaches the next spot. */
size_t game_counts_longest_game(unsigned spots, DrawingMove *moves) {
    Drawing drawing;
    size_t count = 0;
    drawing_start(&drawing, spots);
    for (unsigned spot = 1; spot <= spots; spot++)
        while (drawing_lives(&drawing, spot))
            moves[count++] = join(&drawing, spot, drawing.moves ? drawing.spots : spot, 0);
    return count;
}
