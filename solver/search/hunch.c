#include "search/hunch.h"

#include <math.h>
#include <stdlib.h>

#include "search/features.h"

struct Hunches {
    Grove *grove;
};

Hunches *hunches_create(const SearchSetup *setup, Table *table, Skeletons *skeletons, Grove *grove,
                        size_t memory) {
    (void)setup, (void)table, (void)skeletons, (void)memory;
    Hunches *hunches = alloc_zeroed(1, sizeof *hunches);
    hunches->grove = grove;
    return hunches;
}

void hunches_destroy(Hunches *hunches) {
    free(hunches);
}

Estimate hunches_estimate(Hunches *hunches, Key key) {
    float moves = 1;
    unsigned lives = 1;
    for (Summand summand; summands_take(&key, &summand);) {
        Land land;
        Features features;
        lives += summand.lives;
        if (summand.key.bytes[0] <= CODE_NODES_MAX) {
            Tree tree = grove_tree(hunches->grove, summand.key);
            moves += (float)forest_options(&hunches->grove->forest, tree).count;
            lives += hunches->grove->forest.trunks[tree].height;
        } else if (key_to_land(summand.key, &land)) {
            features_of_skeleton(&land, &features);
            for (unsigned r = 0; r < land.regions; r++)
                moves += features.regions[r].moves +
                         features.regions[r].moves_per_spot * (float)land.untouched[r];
        }
    }
    Estimate estimate = {.size = powf(moves, 1.2F) * (float)lives};
    for (unsigned k = 0; k < GUESSES; k++)
        estimate.chance[k] = CHANCE_SURE / GUESSES;
    return estimate;
}

void hunches_note(Hunches *hunches, Key key, Fact fact) {
    (void)hunches, (void)key, (void)fact;
}
