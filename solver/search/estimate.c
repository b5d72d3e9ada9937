static float ease_of(const Estimate *estimate, unsigned heap) {
    return (float)estimate->ease[heap < GUESSES ? heap : GUESSES - 1] / EASE_UNIT;
}

Proof estimate_proof(const Estimate *estimate, unsigned heap, float chance) {
    float loss = LOSS_COST * rough_exp2(-ease_of(estimate, heap)) * estimate->size;
    return (Proof){estimate->size / (1 - chance + WIN_FLOOR), loss / (chance + LOSS_FLOOR)};
}

float estimate_chance(const Estimate *estimate, Fact fact, unsigned heap) {
    float chances[GUESSES];
    estimate_chances(estimate, fact, chances);
    return heap < GUESSES ? chances[heap] : 0;
}

float estimate_doubt(const Estimate *estimate, Fact fact, unsigned heap) {
    float chance = estimate_chance(estimate, fact, heap);
    return rough_exp2(-DOUBT_POWER * (ease_of(estimate, heap) + rough_log2(chance + LOSS_FLOOR)));
}
