/* The constants that share out the work. None can change a result. */
#ifndef SPROUTS_CLUSTER_MASTER_TUNING_H
#define SPROUTS_CLUSTER_MASTER_TUNING_H

/* A node is taken for a loss if these add up to more than 0: the log odds of the search's first
 * guess, the log of its proof numbers' ratio, and what its parent needs it to be. A loss's number
 * is a sum over all children and a win's is one child's, so the ratio alone leans towards wins. */
static const float LOSS_BIAS = 2.0F;
static const float PARENT_ODDS = 3.0F;
static const float CHANCE_LEAST = 0.02F;

/* The best child keeps its place until another is this much cheaper: the 1 + epsilon trick. */
static const float EPSILON_FACTOR = 1.25F;

/* The children of a likely loss are searched side by side, so each gets only this part of what the
 * loss may grow by before its parent would turn elsewhere. */
static const float SLACK_SHARE = 0.3F;

/* The more workers, the less of the master's time each can have. So BUDGET_LEAST, THRESHOLDS_AFTER,
 * SPLIT_AFTER and WORK_A_CHILD are for two, and are multiplied by the granularity: the square root
 * of half the number at work, doubled for each unit of the master's overload (throttle.h). */

/* A job's budget is the least, and a part of what its leaf has taken, and of each worker's part of
 * the step. */
static const float BUDGET_LEAST = 200;
static const float BUDGET_OF_LEAF = 0.5F;
static const float BUDGET_OF_STEP = 0.016F;
static const float BUDGET_MORE_MOST = 200000;

/* A job has this many expansions before its thresholds count, and this many before it is split for
 * the sake of idle workers: most are done by then. */
static const float THRESHOLDS_AFTER = 50;
static const float SPLIT_AFTER = 100;

/* Most children of a loss take a few expansions once its hard ones are solved, and a job for each
 * would swamp the master. So a split yields this many jobs, and another for each so many expansions
 * below the node; when those are done, one worker takes the node whole again. */
static const float CHILDREN_A_SPLIT = 6;
static const float WORK_A_CHILD = 300;

/* Workers side by side miss what each other's proofs would have taught them, which wastes most of a
 * small step. So a step starts with two, and gets another for each so many expansions. */
static const float WORK_A_WORKER = 2500;

/* While an idle worker has done less than the mean, a worker gets no job if it has done more than
 * LEAD_SHARE times the mean plus LEAD_WORK expansions. That keeps their shares even. */
static const float LEAD_SHARE = 1.1F;
static const float LEAD_WORK = 100;

#endif
