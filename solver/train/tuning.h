/* The constants of training. */
#ifndef SPROUTS_TRAIN_TUNING_H
#define SPROUTS_TRAIN_TUNING_H

/* The net is too small to learn every fact, so an epoch shows most often those on which most work
 * rests. A nimber of the proof comes LOSS_REPEATS x stake^FACT_STAKE times, and another fact of the
 * proof likewise by WIN_REPEATS. One outside it, mostly from an attempt that led nowhere, comes
 * SIDE_REPEATS x work^FACT_STAKE times, and twice that if it is a nimber. */
static const float LOSS_REPEATS = 1.0F;
static const float WIN_REPEATS = 0.4F;
static const float SIDE_REPEATS = 0.04F;
static const float MISERE_SIDE_REPEATS = 0.15F; /* its values are less regular */
static const float FACT_STAKE = 0.3F;

/* Of the facts that would come less often, a sample comes this often, which saves memory. */
static const float REPEATS_LEAST = 0.2F;

/* The decisions that choose one child come this many times the root of its stake, in all. */
static const float DECISION_REPEATS = 0.6F;

/* The weight of an exact nimber against an excluded one, and of a chosen child's fact. */
static const float EXACT_WEIGHT = 1.5F;
static const float CHOSEN_FACT = 0.5F;
static const float SMOOTH = 0.05F;

/* A child's cost is its size over e^logit, and over its chance of being a loss plus CHANCE_FLOOR.
 * Decisions only compare logits, so a weak pull keeps the chosen ones near the usual. */
static const float CHANCE_FLOOR = 0.02F;
static const float POLICY_PULL = 0.02F;

/* The heads for costs learn how far the logarithm of a goal's share lies from the usual one, which
 * is a line in the size. */
static const float COST_WEIGHT = 0.1F;
static const float COST_SIZE = 18;
static const float WIN_COST = 1.2F;
static const float WIN_COST_SLOPE = 0.2F;
static const float LOSS_COST = 6.5F;
static const float LOSS_COST_SLOPE = 0.6F;

/* Most samples are soon known. A smaller error than this is corrected only now and then, in a step
 * that is so much longer. */
static const float ERROR_LEAST = 0.15F;

/* Trained weights are adjusted gently, so that they keep what the new facts do not show, and more
 * gently still by an epoch of fewer tasks than this. */
static const float REFINE_RATE = 0.3F;
static const float REFINE_TASKS = 200000;

static const float ROW_RATE = 0.1F;
static const float LAYER_RATE = 0.003F;

#endif
