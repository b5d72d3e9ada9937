#include "cli/io/weights.h"

#include "cli/launch.h"

bool weights_from_options(const Options *options, Weights **weights, Error *error) {
    EngineSetup setup;
    *weights = NULL;
    if (!options->weights)
        return true;
    if (!launch_setup(&(Options){.weights = options->weights}, &setup, error))
        return false;
    *weights = weights_load(setup.weights.bytes, setup.weights.size, error);
    launch_setup_free(&setup);
    return *weights;
}
