/* The constants that order the search, tuned on starts and on positions from random play. None can
 * change a result. */
#ifndef SPROUTS_SEARCH_TUNING_H
#define SPROUTS_SEARCH_TUNING_H

/* A land's size is moves^MOVES_POWER x lives^LIVES_POWER x (1 + its largest count / CROWD). */
static const float MOVES_POWER = 1.4F;
static const float LIVES_POWER = 1.3F;
static const float CROWD = 4.0F;

/* A leaf's win costs size / (P(win) + WIN_FLOOR), and its loss LOSS_COST x size / (P(loss) +
 * LOSS_FLOOR). The net is too sure of itself on new lands, so its logits are scaled by TRUST. */
static const float WIN_FLOOR = 0.003F;
static const float LOSS_FLOOR = 0.02F;
static const float LOSS_COST = 3.0F;
static const float TRUST = 0.6F;

/* A loss costs half as much for each 1 / CHOICE_POWER by which the logit that a proof would move
 * there is above CHOICE_USUAL. The logit is held between the last two. */
static const float CHOICE_POWER = 0.65F;
static const float CHOICE_USUAL = -2.0F;
static const float CHOICE_LEAST = -9.0F;
static const float CHOICE_MOST = 2.0F;

/* How much of a leaf's first guess stays in its loss number once it is expanded. Without it, a
 * hopeless couple and a promising one would look alike from then on. */
static const float DOUBT_POWER = 0.25F;

/* Each expansion spent on a couple adds this much of its size to both numbers. Effort is
 * heavy-tailed, and this turns the search away from a land that is small but chaotic. */
static const float WORK_COST = 0.004F;

/* What the nimbers of a sum's smaller lands cost, against a loss of the same land. */
static const float NIMBER_COST = 1.1F;

/* How much likelier a higher nimber must be to be tried first. */
static const float HIGHER_HEAP = 1.5F;

/* The best child is searched until it costs this much more than the second best (the 1 + epsilon
 * trick: Pawlewicz and Lew, 2007). */
static const float PATIENCE = 1.25F;

/* The shadow's nimber has its odds multiplied by SHADOW_FOR, then a share of SHADOW_MIX whatever
 * the net says, and a choice logit of at least SHADOW_CHOICE. A nimber that the shadow does not
 * have has its odds multiplied by SHADOW_AGAINST. */
static const float SHADOW_FOR = 5.0F;
static const float SHADOW_MIX = 0.6F;
static const float SHADOW_CHOICE = -3.0F;
static const float SHADOW_AGAINST = 0.3F;

/* A start's ladder has the starts of up to this share of its spots. */
static const float LADDER_SHARE = 0.56F;

#endif
