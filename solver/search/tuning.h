/* The constants that order the search, as tuned on starts and on positions from random play. None
 * can change a result. */
#ifndef SPROUTS_SEARCH_TUNING_H
#define SPROUTS_SEARCH_TUNING_H

/* A land's size is moves^MOVES_POWER x lives^LIVES_POWER. */
static const float MOVES_POWER = 1.2F;
static const float LIVES_POWER = 1.0F;

/* A leaf's win costs size / (P(win) + WIN_FLOOR), and its loss LOSS_COST x size / (P(loss) +
 * LOSS_FLOOR). */
static const float WIN_FLOOR = 0.003F;
static const float LOSS_FLOOR = 0.02F;
static const float LOSS_COST = 3.0F;

/* What the nimbers of a sum's smaller lands cost, against a loss of the same land. */
static const float NIMBER_COST = 1.5F;

/* How much likelier a higher nimber must be to be tried first. */
static const float HIGHER_HEAP = 1.5F;

/* The best child is searched until it costs this much more than the second best (the 1 + epsilon
 * trick: Pawlewicz and Lew, 2007). */
static const float PATIENCE = 1.1F;

/* How much likelier a nimber is for being that of the shadow, and how much less likely for being
 * excluded there. */
static const float SHADOW_FOR = 5.0F;
static const float SHADOW_AGAINST = 0.3F;
/* Counts below this have not settled into the period, and are their own shadows. */
static const float SHADOW_FROM = 1.0F;

static const float SHARP = 0.75F;
static const float CHOICE_POWER = 0.4F;
static const float CHOICE_MID = -2.0F;
static const float CHOICE_LEAST = -9.0F;
static const float SHADOW_EASE = 0.0F;
static const float WORK_COST = 20.0F;
static const float WORK_WIN = 1.0F;
static const float HEAP_COST = 0.0F;
static const float SHADOW_MIX = 0.6F;
static const float SHADOW_CHOICE = 0.0F;
static const float DOUBT_POWER = 0.25F;
static const float LOSS_POWER = 0.0F;
#endif
