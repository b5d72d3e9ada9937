/* The text of a certificate. */
#include <stdlib.h>

#include "certify/certified.h"
#include "game/position/notation.h"

enum { FORMAT_VERSION = 1 };

/* A certificate numbers the corners in the order of the text, and counts the untouched spots that
 * start a region as one corner. */
static unsigned corner_number(const Land *land, unsigned region, unsigned corner) {
    unsigned before = 0;
    for (unsigned earlier = 0; earlier < region; earlier++)
        before += land->untouched[earlier] > 0;
    if (corner == MOVE_UNTOUCHED)
        return before + land->first_corner[land->first_boundary[region]];
    return before + (land->untouched[region] > 0) + corner;
}

void certify_write_move(FILE *out, const Land *land, const Move *move) {
    unsigned from = corner_number(land, move->region, move->from);
    unsigned to = corner_number(land, move->region, move->to);
    (void)fprintf(out, "%u%c%u", from < to ? from : to, move->new_spot ? '-' : '~',
                  from < to ? to : from);
    if (!move->split)
        return;
    (void)fprintf(out, "/%u", move->enclosed_untouched);
    for (unsigned i = 0; i < move->enclosed_count; i++)
        (void)fprintf(out, ",%u",
                      corner_number(land, move->region, land->first_corner[move->enclosed[i]]));
}

static void write_line(FILE *out, const ProofNode *node) {
    Land land;
    char text[NOTATION_LAND_SIZE];
    (void)key_to_land(node->key, &land);
    notation_write_land(&land, text);
    if (node->exact.uses) {
        (void)fprintf(out, "%s %u\n", text, node->sure.nimber);
        return;
    }
    (void)fprintf(out, "not %s", text);
    for (const Goal *denial = node->denials; denial; denial = denial->next) {
        if (denial->uses) {
            (void)fprintf(out, " %u ", denial->heap);
            certify_write_move(out, &land, denial->chosen->move);
        }
    }
    (void)fputc('\n', out);
}

void certify_write(const Certified *proof, FILE *out) {
    char *target = notation_write(&proof->target);
    (void)fprintf(out, "sprouts-certificate %d\nrules %s\nclaim %s ", FORMAT_VERSION,
                  rules_name(proof->rules), target);
    free(target);
    if (proof->nimber)
        (void)fprintf(out, "nimber %d\n", proof->answer.nimber);
    else
        (void)fprintf(out, "%s\n", outcome_name(proof->answer.outcome));
    if (proof->text)
        (void)fputs(proof->text, out);
    for (size_t i = 0; i < proof->line_count; i++)
        write_line(out, proof->lines[i]);
}
