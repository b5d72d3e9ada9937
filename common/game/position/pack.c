#include "game/position/pack.h"

enum { LETTERS_MAX = LAND_LIVES_MAX };

size_t pack_skeleton(const uint16_t *symbols, unsigned count, uint8_t *bytes) {
    uint8_t halves[2 * KEY_SIZE_MAX];
    uint16_t open[LETTERS_MAX + LAND_SLACK]; /* open[oldest..newest) are met once so far */
    unsigned oldest = 0;
    unsigned newest = 0;
    size_t used = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned symbol = symbols[i];
        open[newest] = (uint16_t)i;
        newest += symbol == SYMBOL_PIVOT;
        if (symbol < SYMBOL_MET) {
            halves[used++] = (uint8_t)(symbol < SYMBOL_COUNTED ? symbol : SYMBOL_SLOT);
            continue;
        }
        unsigned rank = 0;
        for (uint16_t carried = open[oldest]; carried != symbol - SYMBOL_MET;) {
            uint16_t next = open[oldest + ++rank];
            open[oldest + rank] = carried;
            carried = next;
        }
        oldest++;
        if (SYMBOL_AGAIN + rank < SYMBOL_FAR) {
            halves[used++] = (uint8_t)(SYMBOL_AGAIN + rank);
        } else {
            halves[used++] = SYMBOL_FAR;
            for (int shift = 8; shift >= 0; shift -= 4)
                halves[used++] = rank >> shift & 15U;
        }
    }
    halves[used] = halves[used + 1] = SYMBOL_END;
    size_t size = used / 2 + 1;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(halves[2 * i] << 4 | halves[2 * i + 1]);
    return size;
}

typedef struct {
    Key key;
    size_t at; /* in half bytes */
} Reader;

static unsigned read_half(Reader *reader) {
    size_t at = reader->at++;
    if (at / 2 >= reader->key.size)
        return SYMBOL_END;
    return (unsigned)reader->key.bytes[at / 2] >> (at % 2 ? 0 : 4) & 15U;
}

static unsigned read_rank(Reader *reader, unsigned symbol) {
    if (symbol != SYMBOL_FAR)
        return symbol - SYMBOL_AGAIN;
    unsigned rank = 0;
    for (int i = 0; i < 3; i++)
        rank = rank << 4 | read_half(reader);
    return rank;
}

size_t pack_skeleton_size(Key key) {
    Reader reader = {key, 0};
    for (unsigned symbol; (symbol = read_half(&reader)) != SYMBOL_END;)
        reader.at += symbol == SYMBOL_FAR ? 3 : 0;
    return (reader.at + 1) / 2;
}

typedef struct {
    Land *land;
    unsigned boundaries, corners, letters;
    unsigned depth, waiting;
    unsigned older; /* how many of the waiting pivots are from earlier regions */
    uint16_t brackets[LETTERS_MAX + 2]; /* 0, and then the open letters */
    uint16_t pivots[LETTERS_MAX + 1];
} Unpacker;

static bool end_boundary(Unpacker *unpacker) {
    if (unpacker->corners > unpacker->land->first_corner[unpacker->boundaries])
        unpacker->land->first_corner[++unpacker->boundaries] = (uint16_t)unpacker->corners;
    unpacker->land->first_boundary[unpacker->land->regions] = (uint16_t)unpacker->boundaries;
    return unpacker->depth == 0;
}

/* The corner that a symbol up to SYMBOL_PIVOT stands for, or 0 if it cannot stand here. These
 * symbols come in no predictable order, so there is no branch on them. */
static uint16_t read_plain(Unpacker *unpacker, unsigned symbol) {
    uint16_t letter = (uint16_t)(CORNER_LETTER + unpacker->letters);
    uint16_t corners[] = {[SYMBOL_ONE] = CORNER_ONE,
                          [SYMBOL_TWO] = CORNER_TWO,
                          [SYMBOL_OPEN] = letter,
                          [SYMBOL_CLOSE] = unpacker->brackets[unpacker->depth],
                          [SYMBOL_PIVOT] = letter};
    unpacker->brackets[unpacker->depth + 1] = unpacker->pivots[unpacker->waiting] = letter;
    unpacker->depth += (unsigned)((symbol == SYMBOL_OPEN) - (symbol == SYMBOL_CLOSE));
    unpacker->waiting += symbol == SYMBOL_PIVOT;
    unpacker->letters += (symbol == SYMBOL_OPEN) | (symbol == SYMBOL_PIVOT);
    return unpacker->letters > LETTERS_MAX ? 0 : corners[symbol];
}

/* The same for a pivot that is met again. */
static uint16_t read_again(Unpacker *unpacker, Reader *reader, unsigned symbol) {
    unsigned rank = read_rank(reader, symbol);
    if (rank >= unpacker->older)
        return 0;
    uint16_t letter = unpacker->pivots[rank];
    unpacker->older--;
    unpacker->waiting--;
    for (; rank < unpacker->waiting; rank++)
        unpacker->pivots[rank] = unpacker->pivots[rank + 1];
    return letter;
}

static bool read_skeleton(Unpacker *unpacker, Reader *reader) {
    Land *land = unpacker->land;
    for (unsigned symbol; (symbol = read_half(reader)) != SYMBOL_END;) {
        if (symbol == SYMBOL_REGION || symbol == SYMBOL_SLOT) {
            if (!end_boundary(unpacker) || land->regions == LAND_REGIONS_MAX)
                return false;
            land->untouched[land->regions++] = symbol == SYMBOL_SLOT;
            unpacker->older = unpacker->waiting;
        } else if (!land->regions || unpacker->corners == LAND_CORNERS_MAX) {
            return false;
        } else if (symbol == SYMBOL_BOUNDARY) {
            if (!end_boundary(unpacker))
                return false;
        } else {
            uint16_t corner = symbol <= SYMBOL_PIVOT ? read_plain(unpacker, symbol)
                                                     : read_again(unpacker, reader, symbol);
            if (!corner)
                return false;
            land->corner[unpacker->corners++] = corner;
        }
    }
    return end_boundary(unpacker) && land->regions && !unpacker->waiting;
}

bool pack_unpack(Key key, Land *land) {
    Reader reader = {key, 0};
    Unpacker unpacker;
    unpacker.land = land;
    unpacker.boundaries = unpacker.corners = unpacker.letters = 0;
    unpacker.depth = unpacker.waiting = unpacker.older = unpacker.brackets[0] = 0;
    land->regions = land->first_boundary[0] = land->first_corner[0] = 0;
    if (!read_skeleton(&unpacker, &reader))
        return false;
    size_t at = (reader.at + 1) / 2;
    for (unsigned r = 0; r < land->regions; r++) {
        if (!land->untouched[r])
            continue;
        if (at >= key.size || !key.bytes[at])
            return false;
        land->untouched[r] = key.bytes[at++];
    }
    return at == key.size;
}

bool key_to_land(Key key, Land *land) {
    return pack_unpack(key, land) && land_lives(land) <= LAND_LIVES_MAX;
}
