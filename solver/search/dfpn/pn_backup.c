#include "search/dfpn/pn_backup.h"

/* The logarithms between which open numbers stay, well apart from 0 and PN_INFINITY. */
static const float LOG_LEAST = -30;
static const float LOG_MOST = 90;

/* Rounding must not leave a threshold just short of the number that would reach it. */
static const float THRESHOLD_MARGIN = 1.001F;

PnBackup pn_backup_of(const SearchParams *params, const Estimate *estimate, Fact fact,
                      unsigned heap) {
    float size = rough_log2(estimate->size);
    ProofNumbers exponent = {params->win_exponent,
                             params->loss_exponent + params->loss_exponent_uncertainty *
                                                         estimate_uncertainty(estimate)};
    ProofNumbers usual = {
        size + params->win_bias + params->win_slope * (size - params->size_baseline),
        size + params->loss_bias + params->loss_slope * (size - params->size_baseline) +
            estimate_prior_penalty(params, estimate, fact, heap)};
    return (PnBackup){
        .exponent = exponent,
        .bias = {usual.win - exponent.win * (size + params->win_baseline),
                 usual.loss - exponent.loss * (size + params->loss_baseline) +
                     params->min_child_discount * (size + params->min_child_baseline)},
        .open_work = {params->win_open_work, params->loss_open_work},
        .open_work_unit = {params->win_open_work_unit, params->loss_open_work_unit},
        .total_work = params->loss_total_work,
        .total_work_unit = params->loss_total_work_unit,
        .min_child_discount = params->min_child_discount,
        .expansion_cost = params->expansion_cost,
    };
}

static ProofNumbers bias_of(const PnBackup *backup, ChildTotals totals, float work) {
    ProofNumbers bias = backup->bias;
    bias.win += backup->open_work.win * rough_log2(1 + totals.work / backup->open_work_unit.win);
    bias.loss += backup->open_work.loss * rough_log2(1 + totals.work / backup->open_work_unit.loss);
    bias.loss -= backup->min_child_discount * rough_log2(1 + totals.proof.win);
    bias.loss += backup->total_work * rough_log2(1 + work / backup->total_work_unit);
    return bias;
}

static float open_number(float log) {
    return rough_exp2(log < LOG_LEAST ? LOG_LEAST : log > LOG_MOST ? LOG_MOST : log);
}

ProofNumbers pn_backup(const PnBackup *backup, ChildTotals totals, float work) {
    ProofNumbers bias = bias_of(backup, totals, work);
    ProofNumbers children = totals.proof;
    float cost = backup->expansion_cost * work;
    return (ProofNumbers){
        open_number(backup->exponent.win * rough_log2(children.win) + bias.win) + cost,
        open_number(backup->exponent.loss * rough_log2(children.loss) + bias.loss) + cost};
}

static float invert(float threshold, float bias, float exponent) {
    if (threshold <= 0)
        return 0;
    float log = (rough_log2(threshold) - bias) / exponent;
    return log >= LOG_MOST || rough_log2(threshold) >= LOG_MOST
               ? PN_INFINITY
               : open_number(log) * THRESHOLD_MARGIN;
}

ProofNumbers pn_backup_thresholds(const PnBackup *backup, ProofNumbers threshold,
                                  ChildTotals totals, float work) {
    ProofNumbers bias = bias_of(backup, totals, work);
    float cost = backup->expansion_cost * work;
    return (ProofNumbers){invert(threshold.win - cost, bias.win, backup->exponent.win),
                          invert(threshold.loss - cost, bias.loss, backup->exponent.loss)};
}
