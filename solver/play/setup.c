/* A position lists its live spots alone. The curves and dead spots between them are made up here.
 *
 * Each corner of the position is a curve end at its spot. A walk along a boundary leaves a corner
 * by the end of its mate, and comes to the next corner by that corner's own end. Following this
 * from end to end gives cycles, and the ends of each cycle become the leaves of one tree, whose
 * inner nodes are dead spots. Each land but the first then lies in a loop of dead spots. */
#include "play/setup.h"

#include "game/analysis/planar.h"
#include "game/position/links.h"

/* A plane graph. The curve ends of a spot are drawing_corner(spot, 0) and on, clockwise. */
typedef struct {
    unsigned spots, regions;
    uint8_t ends[DRAWING_SPOT_LIMIT];
    uint16_t far_end[DRAWING_CORNER_LIMIT];
    uint16_t region[DRAWING_CORNER_LIMIT]; /* of the angle clockwise from an end */
    bool new_spot[DRAWING_CORNER_LIMIT];   /* whether the curve from an end has a spot on it */
} Graph;

/* A land while it is added to the graph. */
typedef struct {
    Land land;
    Links links;
    bool reversed[LINKS_MAX]; /* of a boundary: whether it is read backwards */
    bool oriented[LINKS_MAX];
    uint16_t end[LINKS_MAX]; /* of a corner; 0 until it has one */
    bool joined[LINKS_MAX];  /* of a corner: whether its end is in a tree */
} LandPlan;

/* Returns the first end of a new spot, all of whose angles are in `region`. */
static unsigned add_spot(Graph *graph, unsigned ends, unsigned region) {
    unsigned first = drawing_corner(++graph->spots, 0);
    graph->ends[graph->spots] = (uint8_t)ends;
    for (unsigned k = 0; k < 3; k++)
        graph->region[first + k] = (uint16_t)region;
    return first;
}

static void add_curve(Graph *graph, unsigned from, unsigned to) {
    graph->far_end[from] = (uint16_t)to;
    graph->far_end[to] = (uint16_t)from;
}

/* A dead spot with a loop between two regions. Returns its free end. */
static unsigned add_loop(Graph *graph, unsigned outer, unsigned inner, bool new_spot) {
    unsigned stem = add_spot(graph, 3, outer);
    graph->region[stem + 1] = (uint16_t)inner;
    graph->new_spot[stem + 1] = new_spot;
    add_curve(graph, stem + 1, stem + 2);
    return stem;
}

/* The boundaries of a region must all run one way, and those that letters link turn together.
 * Regions and linked boundaries form a tree, so the two demands never conflict. */
static void orient(LandPlan *plan, unsigned boundary, bool turn) {
    if (plan->oriented[boundary])
        return;
    plan->oriented[boundary] = true;
    plan->reversed[boundary] ^= turn;
    const Land *land = &plan->land;
    for (unsigned c = land->first_corner[boundary]; c < land->first_corner[boundary + 1]; c++)
        orient(plan, plan->links.boundary[plan->links.mate[c]], turn);
    unsigned region = plan->links.region[boundary];
    for (unsigned b = land->first_boundary[region]; b < land->first_boundary[region + 1]; b++)
        orient(plan, b, plan->reversed[b] != plan->reversed[boundary]);
}

/* The corner whose end is the next leaf of the same tree. */
static unsigned next_leaf(const LandPlan *plan, unsigned corner) {
    unsigned mate = plan->links.mate[corner];
    unsigned boundary = plan->links.boundary[mate];
    unsigned first = plan->land.first_corner[boundary];
    unsigned size = plan->land.first_corner[boundary + 1] - first;
    return first + (mate - first + (plan->reversed[boundary] ? size - 1 : 1)) % size;
}

/* Adds the spot of a corner, and gives the corner its end. */
static void add_corner(Graph *graph, LandPlan *plan, unsigned corner, unsigned region) {
    unsigned mate = plan->links.mate[corner];
    unsigned end = 0;
    if (mate < corner) {
        end = plan->end[mate] + 1U;
        graph->region[end] = (uint16_t)region;
    } else if (plan->land.corner[corner] != CORNER_TWO) {
        end = add_spot(graph, mate == corner ? 1 : 2, region);
    } else if (next_leaf(plan, corner) != corner) {
        end = add_loop(graph, region, graph->regions++, true);
    } else { /* a lone 2 is a spot with an empty loop */
        end = add_spot(graph, 2, region);
        graph->region[end] = (uint16_t)graph->regions++;
        add_curve(graph, end, end + 1);
        plan->joined[corner] = true;
    }
    plan->end[corner] = (uint16_t)end;
}

/* Joins the leaves of a cycle, in order, to a path of dead spots. */
static void add_tree(Graph *graph, LandPlan *plan, unsigned first) {
    unsigned tail = plan->end[first];
    unsigned region = graph->region[tail];
    unsigned leaf = next_leaf(plan, first);
    for (unsigned next = 0; (next = next_leaf(plan, leaf)) != first; leaf = next) {
        unsigned fork = add_spot(graph, 3, region);
        graph->region[fork] = graph->region[plan->end[leaf]];
        graph->region[fork + 1] = graph->region[plan->end[next]];
        add_curve(graph, tail, fork);
        add_curve(graph, fork + 1, plan->end[leaf]);
        plan->joined[leaf] = true;
        tail = fork + 2;
    }
    plan->joined[leaf] = true;
    add_curve(graph, tail,
              leaf == first ? add_loop(graph, region, graph->regions++, false) : plan->end[leaf]);
}

/* `home` is the region of the graph that becomes the land's first. */
static bool add_land(Graph *graph, Key key, unsigned home, Error *error) {
    LandPlan plan = {0};
    if (!planar_land(key, plan.reversed, error))
        return error_prefix(error, "this position cannot be drawn: ");
    const Land *land = &plan.land;
    key_to_land(key, &plan.land);
    links_find(land, &plan.links);
    for (unsigned b = 0; b < land_boundaries(land); b++)
        orient(&plan, b, false);
    for (unsigned r = 0, c = 0; r < land->regions; r++) {
        unsigned region = r ? graph->regions++ : home;
        for (; c < land->first_corner[land->first_boundary[r + 1]]; c++)
            add_corner(graph, &plan, c, region);
        for (unsigned i = 0; i < land->untouched[r]; i++)
            add_spot(graph, 0, region);
    }
    for (unsigned c = 0; c < land_corners(land); c++)
        if (!plan.joined[c])
            add_tree(graph, &plan, c);
    return true;
}

/* Lands after the first go two by two into the loops of a dumbbell. The empty position is an empty
 * dumbbell. */
static bool add_position(Graph *graph, const Position *position, Error *error) {
    size_t dumbbells = position->count ? position->count / 2 : 1;
    graph->regions = 1 + 2 * (unsigned)dumbbells;
    for (unsigned inner = 1; inner < graph->regions; inner += 2) {
        unsigned stem = add_loop(graph, 0, inner, false);
        add_curve(graph, stem, add_loop(graph, 0, inner + 1, false));
    }
    for (unsigned i = 0; i < position->count; i++)
        if (!add_land(graph, position->lands[i], i, error))
            return false;
    return true;
}

/* Which curve ends are drawn so far. */
typedef struct {
    uint8_t count[DRAWING_SPOT_LIMIT];
    uint8_t rank[DRAWING_CORNER_LIMIT]; /* from 1 in the order drawn at the spot; 0 if not drawn */
} DrawnEnds;

/* The corner of the drawing so far that an end will lie in. */
static unsigned corner_for(const DrawnEnds *drawn, unsigned end) {
    unsigned first = end - end % 3;
    unsigned rank = drawn->rank[first + (end + 2) % 3];
    rank = rank ? rank : drawn->rank[first + (end + 1) % 3];
    return first + (rank ? rank - 1 : 0);
}

/* Makes each curve a move, breadth first, so that the drawing grows from where it is. `starts` gets
 * the end that each move starts from. */
static void order_curves(const Graph *graph, BoardGame *game, uint16_t *starts) {
    DrawnEnds drawn = {0};
    uint16_t queue[DRAWING_CORNER_LIMIT];
    for (unsigned root = 1; root <= graph->spots; root++) {
        unsigned queued = 1;
        queue[0] = (uint16_t)root;
        for (unsigned i = 0; i < queued; i++)
            for (unsigned k = 0; k < graph->ends[queue[i]]; k++) {
                unsigned from = drawing_corner(queue[i], k);
                unsigned to = graph->far_end[from];
                if (drawn.rank[from])
                    continue;
                starts[game->count] = (uint16_t)from;
                game->moves[game->count++] = (DrawingMove){.from = corner_for(&drawn, from),
                                                           .to = corner_for(&drawn, to),
                                                           .new_spot = graph->new_spot[from]};
                drawn.rank[from] = ++drawn.count[drawing_spot(from)];
                drawn.rank[to] = ++drawn.count[drawing_spot(to)];
                queue[queued++] = (uint16_t)drawing_spot(to);
            }
    }
}

/* Takes the curves away again, the last first, which merges the regions on their two sides. A
 * curve encloses what is on its right just before it goes. */
static void mark_enclosed(const Graph *graph, BoardGame *game, const uint16_t *starts) {
    uint16_t merged[DRAWING_REGION_LIMIT];
    for (unsigned r = 0; r < graph->regions; r++)
        merged[r] = (uint16_t)r;
    for (size_t i = game->count; i-- > 0;) {
        unsigned right = links_root(merged, graph->region[starts[i]]);
        unsigned left = links_root(merged, graph->region[graph->far_end[starts[i]]]);
        for (unsigned spot = 1; left != right && spot <= graph->spots; spot++)
            for (unsigned k = 0; k == 0 || k < graph->ends[spot]; k++)
                game->moves[i].enclosed[spot] |=
                    links_root(merged, graph->region[drawing_corner(spot, k)]) == right;
        merged[right] = (uint16_t)left;
    }
}

bool setup_game(const Position *position, BoardGame *game, Error *error) {
    Graph graph = {0};
    if (!game_check_lives(position, error) || !add_position(&graph, position, error))
        return false;
    if (graph.spots > SPOTS_MAX)
        return error_set(error, STATUS_USAGE,
                         "this position takes %u spots to draw, with the dead ones, and the board "
                         "has room for %d",
                         graph.spots, SPOTS_MAX);
    uint16_t starts[DRAWING_MOVES_MAX];
    game->spots = graph.spots;
    game->count = 0;
    order_curves(&graph, game, starts);
    mark_enclosed(&graph, game, starts);
    game->setup = game->count;
    game_drawing_after(game, game->count, &game->drawing);
    return true;
}
