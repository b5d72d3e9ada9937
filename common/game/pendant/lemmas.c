#include "game/pendant/lemmas.h"

#include <stdlib.h>

#include "game/pendant/pendant.h"
#include "game/position/notation.h"

__asm__(".pushsection .rodata\n"
        ".balign 64\n"
        ".globl sprouts_lemmas\n"
        ".hidden sprouts_lemmas\n"
        "sprouts_lemmas:\n"
        ".incbin \"configs/pendants.table\"\n"
        ".popsection\n");

extern const LemmaTable sprouts_lemmas;

const LemmaTable *lemma_table(Rules rules) {
    const LemmaTable *table = &sprouts_lemmas;
    for (unsigned before = 0; before < rules; before++)
        table = (const LemmaTable *)(table->lemmas + table->count);
    return table;
}

static int compare(const void *pendant, const void *lemma) {
    return memcmp(pendant, ((const Lemma *)lemma)->pendant, LEMMA_KEY_SIZE);
}

uint32_t lemma_find(const LemmaTable *table, Key marked) {
    uint8_t padded[LEMMA_KEY_SIZE] = {0};
    if (marked.size > LEMMA_KEY_SIZE)
        return LEMMA_NONE;
    memcpy(padded, marked.bytes, marked.size);
    const Lemma *lemma = bsearch(padded, table->lemmas, table->count, sizeof *lemma, compare);
    return lemma && table->lemmas + lemma->replacement != lemma ? (uint32_t)(lemma - table->lemmas)
                                                                : LEMMA_NONE;
}

size_t lemma_count(Rules rules) {
    return lemma_table(rules)->count;
}

/* Writes a marked land without its marks, each of which is a region such as "0*4.B". */
static void write_pendant(Key key, char *out) {
    Land marked;
    char text[NOTATION_LAND_SIZE];
    char outer[2] = {0};
    (void)key_to_land(key, &marked);
    (void)notation_write_land(&marked, text);
    char *end = out;
    char *rest = text;
    for (unsigned r = 0; r < marked.regions; r++) {
        const char *region = strsep(&rest, "|");
        if (pendant_is_mark(&marked, r))
            outer[marked.untouched[r] - PENDANT_MARK] = region[strlen(region) - 1];
        else
            end = stpcpy(end == out ? end : stpcpy(end, "|"), region);
    }
    for (unsigned i = 0; i < 2 && outer[i]; i++)
        *strchr(out, outer[i]) = (char)('X' + i);
}

LemmaText lemma_text(Rules rules, uint32_t lemma) {
    const LemmaTable *table = lemma_table(rules);
    LemmaText text = {.heap = table->lemmas[lemma].heap};
    write_pendant(lemma_key(table, lemma), text.pendant);
    write_pendant(lemma_key(table, table->lemmas[lemma].replacement), text.replacement);
    return text;
}
