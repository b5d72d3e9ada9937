/* The constants that order the search, tuned together on positions from random play and on hard
 * lands that the net had not seen. None can change a result. */
#ifndef SPROUTS_SEARCH_TUNING_H
#define SPROUTS_SEARCH_TUNING_H

/* A land's size is moves^MOVES_POWER x lives^LIVES_POWER x (1 + most / CROWD)^CROWD_POWER, where
 * `most` is its largest count of untouched spots. It doubles MOST_COST times for each of those,
 * SLOT_COST times for each region that has any, and REGION_COST times for each region past four. */
static const float MOVES_POWER = 1.7F;
static const float LIVES_POWER = 1.4F;
static const float CROWD = 4.0F;
static const float CROWD_POWER = 2.0F;
static const float MOST_COST = 0.033F;
static const float SLOT_COST = -0.22F;
static const float REGION_COST = -0.13F;

/* Lands with high or uncertain nimbers are chaotic, and cost far more than their size says. A size
 * doubles so often for each life, times the chance of a nimber of 2 or 3, and of a higher one; and
 * UNSURE_COST times the chance that two draws of its nimber would differ. */
static const float MIDDLE_COST = 0.042F;
static const float HIGH_COST = 0.11F;
static const float UNSURE_COST = 0.83F;

/* A leaf's win costs size / (P(win) + WIN_FLOOR), and its loss LOSS_COST x size / (P(loss) +
 * LOSS_FLOOR)^CHANCE_POWER. The win doubles WIN_LEAF times for each doubling above USUAL_SIZE. */
static const float CHANCE_POWER = 1.32F;
static const float WIN_LEAF = -0.076F;
static const float WIN_FLOOR = 0.002F;
static const float LOSS_FLOOR = 0.009F;
static const float LOSS_COST = 4.0F;

/* The net is too sure of itself on new lands, so its logits are scaled by TRUST. It also leans to
 * high nimbers, which few facts exclude: the odds of 4 and 5, and of 6 and 7, are scaled too. */
static const float TRUST = 0.48F;
static const float HIGH_ODDS = 0.3F;
static const float HIGHEST_ODDS = 0.1F;

/* A couple's ease is CHOICE_POWER times the height above CHOICE_USUAL of the net's logit for moving
 * there, which is held between the next two. Each unit of ease halves the cost of a loss, and
 * doubles that of a win WIN_EASE times. */
static const float CHOICE_POWER = 0.59F;
static const float CHOICE_USUAL = -2.0F;
static const float CHOICE_LEAST = -8.5F;
static const float CHOICE_MOST = 2.4F;
static const float WIN_EASE = 0.18F;

/* pn_backup.h has the form of an expanded couple's numbers. A number whose brood is the usual one
 * is the size, doubled SHIFT times, and SLOPE times more for each doubling of the size above
 * USUAL_SIZE. The usual brood's least loss number is the size doubled USUAL_WIN times, and its sum
 * of win numbers USUAL_LOSS times; it gives no relief at USUAL_RELIEF. */
static const float USUAL_SIZE = 18.0F;
static const float USUAL_WIN = 3.0F;
static const float USUAL_LOSS = 4.0F;
static const float USUAL_RELIEF = 7.5F;
static const float WIN_SHIFT = 2.67F;
static const float WIN_SLOPE = 0.024F;
static const float LOSS_SHIFT = 3.23F;
static const float LOSS_SLOPE = -0.24F;

/* A sum over children counts each transposition anew, so undamped it grows with depth until every
 * untried rival looks cheaper. Where the net is unsure the children know best, and the loss
 * number's power rises by up to UNSURE_DAMP. */
static const float WIN_DAMP = 0.75F;
static const float LOSS_DAMP = 0.82F;
static const float UNSURE_DAMP = 0.33F;

/* A couple with no child that looks like a cheap loss is the likelier to be a loss itself. */
static const float RELIEF = 0.35F;

/* The powers of its ease and of its chance that stay in an expanded couple's loss number. */
static const float DOUBT_EASE = 0.47F;
static const float DOUBT_CHANCE = 0.59F;

/* Effort is heavy-tailed, so work turns the search away. What foretells the rest of a proof's cost
 * is the work in the children that are still open, which multiplies a number by (1 + work /
 * DRAG_WORK)^DRAG. All of its work counts for less, as TIRE, and each expansion adds WORK_TOLL. */
static const float WIN_DRAG = 0.086F;
static const float WIN_DRAG_WORK = 180.0F;
static const float LOSS_DRAG = 0.46F;
static const float LOSS_DRAG_WORK = 0.68F;
static const float LOSS_TIRE = 0.2F;
static const float TIRE_WORK = 90.0F;
static const float WORK_TOLL = 20.0F;

/* A couple looks at its children again whenever its work has grown by this share. */
static const float REVIEW_SHARE = 0.15F;

/* The best child is searched until it costs this much more than the second best (the 1 + epsilon
 * trick: Pawlewicz and Lew, 2007). A likely loss needs all its children, and has more patience. */
static const float WIN_PATIENCE = 1.16F;
static const float LOSS_PATIENCE = 2.33F;

/* A couple that has been worked on, but must be expanded again, as after a resume, has these times
 * its limits. It would otherwise leave before the way down to its open leaves was rebuilt. */
static const float COLD_WIN = 2.0F;
static const float COLD_LOSS = 4.0F;

/* Misere play has no trained net to lean on, and does better to persist: its numbers are those of
 * the brood, and each expansion adds MISERE_TOLL times the size. */
static const float MISERE_TOLL = 0.004F;
static const float MISERE_WIN_PATIENCE = 1.3F;
static const float MISERE_LOSS_PATIENCE = 2.9F;

/* The shadow's nimber has its odds multiplied by SHADOW_FOR, then a share of SHADOW_MIX whatever
 * the net says, and a choice logit of at least SHADOW_CHOICE, less SHADOW_TOLL for each doubling of
 * what the shadow cost. A nimber that the shadow does not have has its odds multiplied by
 * SHADOW_AGAINST. */
static const float SHADOW_FOR = 3.3F;
static const float SHADOW_MIX = 0.5F;
static const float SHADOW_CHOICE = -3.33F;
static const float SHADOW_TOLL = 0.17F;
static const float SHADOW_AGAINST = 0.6F;

/* A start's ladder has the starts of up to this share of its spots. */
static const float LADDER_SHARE = 0.56F;

/* A rung that the target does not need is given up after RUNG_LEAST expansions and RUNG_SHARE
 * times the work before it. */
enum { RUNG_LEAST = 5000 };
static const float RUNG_SHARE = 0.25F;

#endif
