#include "game/misere/sum_notation.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "game/misere/summands.h"

static const char DIGITS[] = "0123456789abcdef";

/* Only the code that the search would make of a tree is taken, so a slip is refused. */
static bool is_code(Key code) {
    Summand summand;
    Key rest = code;
    if (!summands_take(&rest, &summand) || rest.size || code.bytes[0] > CODE_NODES_MAX)
        return false;
    RctPool pool = rct_pool_create();
    uint8_t again[CODE_SIZE_MAX];
    RctId tree = summands_decode(&pool, code);
    size_t size = tree % 2 ? 0 : summands_encode(&pool, tree, CODE_NODES_MAX, again);
    rct_pool_destroy(&pool);
    return key_equal(code, (Key){again, size});
}

static bool add_tree(const char *text, size_t length, Position *position) {
    uint8_t code[CODE_SIZE_MAX];
    size_t digits = strspn(text + 1, DIGITS);
    if (digits + 2 != length || text[length - 1] != ']' || digits % 2 || digits / 2 > sizeof code)
        return false;
    for (size_t i = 0; i < digits / 2; i++)
        code[i] = (uint8_t)(16 * (strchr(DIGITS, text[1 + 2 * i]) - DIGITS) +
                            (strchr(DIGITS, text[2 + 2 * i]) - DIGITS));
    if (position->count == NOTATION_LANDS_MAX || !is_code((Key){code, digits / 2}))
        return false;
    position_add(position, (Key){code, digits / 2});
    return true;
}

bool sum_notation_parse(const char *text, Position *position, Error *error) {
    *position = (Position){0};
    Position trees = {0};
    Buffer lands = {0};
    bool done = true;
    for (const char *part = text; done; part++) {
        size_t length = strcspn(part, "+");
        size_t column = (size_t)(part - text) + 1;
        if (*part == '[') {
            done = add_tree(part, length, &trees) ||
                   error_at(error, column, "not the code of a tree, as `sprouts list` gives it");
        } else {
            done = (length && strcspn(part, " \t") >= length) ||
                   error_at(error, column, "expected a land or a tree, with no blank in it");
            buffer_add(&lands, "+", lands.size > 0);
            buffer_add(&lands, part, length);
        }
        if (!*(part += length))
            break;
    }
    if (done && lands.size &&
        !notation_parse_sum((char *)lands.bytes, lands.size, position, error)) {
        error->column = 0; /* it would not count the trees */
        done = false;
    }
    for (size_t i = 0; done && i < trees.count; i++)
        position_add(position, trees.lands[i]);
    position_free(&trees);
    free(lands.bytes);
    return done;
}

bool sum_notation_split(Key key, Position *position) {
    Land land;
    if (key.size == 1 && key.bytes[0] == SUMMANDS_NONE)
        return true;
    for (Summand summand; summands_take(&key, &summand);) {
        if (summand.key.bytes[0] > CODE_NODES_MAX && !key_to_land(summand.key, &land))
            return false;
        position_add(position, summand.key);
    }
    return !key.size;
}
