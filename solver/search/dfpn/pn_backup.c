#include "search/dfpn/pn_backup.h"

#include "search/tuning.h"

/* The logarithms between which open numbers stay, well apart from 0 and PN_INFINITY. */
static const float LOG_LEAST = -30;
static const float LOG_MOST = 90;

/* Rounding must not leave a limit just short of the number that would reach it. */
static const float LIMIT_MARGIN = 1.001F;

PnBackup pn_backup_of(Rules rules, const Estimate *estimate, Fact fact, unsigned heap) {
    if (rules_misere(rules))
        return (PnBackup){.damp = {1, 1},
                          .toll = MISERE_TOLL * estimate->size,
                          .patience = {MISERE_WIN_PATIENCE, MISERE_LOSS_PATIENCE}};
    float size = rough_log2(estimate->size);
    ProofNumbers damp = {WIN_DAMP, LOSS_DAMP + UNSURE_DAMP * estimate_unsureness(estimate)};
    /* The net knows only normal play. */
    float doubt = rules == RULES_NORMAL ? estimate_doubt(estimate, fact, heap) : 0;
    ProofNumbers usual = {size + WIN_SHIFT + WIN_SLOPE * (size - USUAL_SIZE),
                          size + LOSS_SHIFT + LOSS_SLOPE * (size - USUAL_SIZE) + doubt};
    return (PnBackup){
        .damp = damp,
        .shift = {usual.win - damp.win * (size + USUAL_WIN),
                  usual.loss - damp.loss * (size + USUAL_LOSS) + RELIEF * (size + USUAL_RELIEF)},
        .drag = {WIN_DRAG, LOSS_DRAG},
        .relief = RELIEF,
        .tire = LOSS_TIRE,
        .toll = WORK_TOLL,
        .patience = {WIN_PATIENCE, LOSS_PATIENCE},
    };
}

static ProofNumbers shift_of(const PnBackup *backup, ChildTotals totals, float work) {
    ProofNumbers shift = backup->shift;
    shift.win += backup->drag.win * rough_log2(1 + totals.work / WIN_DRAG_WORK);
    shift.loss += backup->drag.loss * rough_log2(1 + totals.work / LOSS_DRAG_WORK);
    shift.loss -= backup->relief * rough_log2(1 + totals.proof.win);
    shift.loss += backup->tire * rough_log2(1 + work / TIRE_WORK);
    return shift;
}

static float open_number(float log) {
    return rough_exp2(log < LOG_LEAST ? LOG_LEAST : log > LOG_MOST ? LOG_MOST : log);
}

ProofNumbers pn_backup(const PnBackup *backup, ChildTotals totals, float work) {
    ProofNumbers shift = shift_of(backup, totals, work);
    ProofNumbers children = totals.proof;
    float toll = backup->toll * work;
    return (ProofNumbers){
        open_number(backup->damp.win * rough_log2(children.win) + shift.win) + toll,
        open_number(backup->damp.loss * rough_log2(children.loss) + shift.loss) + toll};
}

static float undamp(float limit, float shift, float damp) {
    if (limit <= 0)
        return 0;
    float log = (rough_log2(limit) - shift) / damp;
    return log >= LOG_MOST || rough_log2(limit) >= LOG_MOST ? PN_INFINITY
                                                            : open_number(log) * LIMIT_MARGIN;
}

ProofNumbers pn_backup_thresholds(const PnBackup *backup, ProofNumbers limit, ChildTotals totals,
                                  float work) {
    ProofNumbers shift = shift_of(backup, totals, work);
    float toll = backup->toll * work;
    return (ProofNumbers){undamp(limit.win - toll, shift.win, backup->damp.win),
                          undamp(limit.loss - toll, shift.loss, backup->damp.loss)};
}
