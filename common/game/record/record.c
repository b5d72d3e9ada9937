#include "game/record/record.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

typedef struct {
    const char *text;
    size_t length, at;
    Error *error;
} Reader;

static int peek(const Reader *reader) {
    return reader->at < reader->length ? (unsigned char)reader->text[reader->at] : EOF;
}

static bool take(Reader *reader, const char *word) {
    size_t size = strlen(word);
    if (reader->length - reader->at < size || memcmp(reader->text + reader->at, word, size) != 0)
        return false;
    reader->at += size;
    return true;
}

/* Records are copied from web pages, which bring no-break spaces, en dashes and minus signs. */
static void skip_spaces(Reader *reader) {
    do {
        while (isspace(peek(reader)))
            reader->at++;
    } while (take(reader, "\xC2\xA0"));
}

/* Takes a mark that may have spaces before it; without the mark, leaves the spaces too. */
static bool take_mark(Reader *reader, const char *mark) {
    size_t before = reader->at;
    skip_spaces(reader);
    if (take(reader, mark))
        return true;
    reader->at = before;
    return false;
}

static bool take_dash(Reader *reader) {
    return take_mark(reader, "-") || take_mark(reader, "\xE2\x80\x93") ||
           take_mark(reader, "\xE2\x88\x92");
}

static bool expected(Reader *reader, const char *what) {
    skip_spaces(reader);
    int found = peek(reader);
    size_t column = reader->at + 1;
    if (found == EOF)
        return error_at(reader->error, column, "expected %s, but the record ends", what);
    if (found < ' ' || found > '~')
        return error_at(reader->error, column, "expected %s, not byte 0x%02X", what, found);
    return error_at(reader->error, column, "expected %s, not '%c'", what, found);
}

static bool read_number(Reader *reader, const char *what, unsigned most, unsigned *number) {
    skip_spaces(reader);
    size_t column = reader->at + 1;
    if (!isdigit(peek(reader)))
        return expected(reader, what);
    for (*number = 0; isdigit(peek(reader)) && *number <= most; reader->at++)
        *number = *number * 10 + (unsigned)(peek(reader) - '0');
    if (*number < 1 || *number > most)
        return error_at(reader->error, column, "%s must be from 1 to %u", what, most);
    return true;
}

static bool read_spot(Reader *reader, unsigned *spot) {
    return read_number(reader, "a spot's number", DRAWING_SPOT_LIMIT - 1, spot);
}

static bool read_list(Reader *reader, RecordMove *move) {
    move->has_list = true;
    if (take_mark(reader, "]"))
        return true;
    do {
        unsigned low = 0;
        skip_spaces(reader);
        size_t column = reader->at + 1;
        if (!read_spot(reader, &low))
            return false;
        unsigned high = low;
        if (take_dash(reader) && !read_spot(reader, &high))
            return false;
        if (high < low)
            return error_at(reader->error, column, "the range %u-%u runs backwards", low, high);
        while (low <= high)
            move->listed[low++] = true;
    } while (take_mark(reader, ","));
    return take_mark(reader, "]") || expected(reader, "',' or ']'");
}

static bool read_brackets(Reader *reader, RecordMove *move) {
    if (!take_mark(reader, "("))
        return expected(reader, "'(' and the new spot, as in 1(9)2");
    if (take_mark(reader, ")"))
        return true;
    skip_spaces(reader);
    if (peek(reader) != '@' && !read_spot(reader, &move->created))
        return false;
    if (take_mark(reader, "@") && !read_spot(reader, &move->reaches))
        return false;
    return take_mark(reader, ")") || expected(reader, "')'");
}

static bool read_move(Reader *reader, RecordMove *move) {
    *move = (RecordMove){.offset = reader->at};
    if (!read_spot(reader, &move->from))
        return false;
    move->from_other = take_mark(reader, "!");
    if (!read_brackets(reader, move))
        return false;
    move->to_other = take_mark(reader, "!");
    if (!read_spot(reader, &move->to))
        return false;
    move->list_other = take_mark(reader, "!");
    if (take_mark(reader, "[")) {
        if (!read_list(reader, move))
            return false;
    } else if (move->list_other) {
        return expected(reader, "a list in '[' and ']' after '!'");
    }
    move->length = reader->at - move->offset;
    return true;
}

static bool read_names(Reader *reader, GameRecord *record) {
    if (!take_mark(reader, "("))
        return true;
    size_t column = reader->at;
    for (unsigned depth = 1; depth; reader->at++) {
        if (peek(reader) == EOF)
            return error_at(reader->error, column, "the players' names lack their ')'");
        size_t size = strlen(RECORD_BLACK_WHITE);
        record->black_white |=
            reader->length - reader->at >= size &&
            strncasecmp(reader->text + reader->at, RECORD_BLACK_WHITE, size) == 0;
        depth += peek(reader) == '(';
        depth -= peek(reader) == ')';
    }
    return true;
}

static bool read_heading(Reader *reader, GameRecord *record) {
    if (!read_number(reader, "the number of spots", SPOTS_MAX, &record->spots))
        return false;
    Reader ahead = *reader;
    if (take(&ahead, "(") && (isdigit(peek(&ahead)) || peek(&ahead) == ')'))
        return error_at(reader->error, 1, "a record begins with its spots, as in 8+ 1(9)2");
    if (take_mark(reader, "+"))
        record->sign = '+';
    else if (take_dash(reader))
        record->sign = '-';
    return read_names(reader, record);
}

static bool read_moves(Reader *reader, GameRecord *record) {
    size_t capacity = 0;
    for (skip_spaces(reader); peek(reader) != EOF; skip_spaces(reader)) {
        if (take(reader, "I")) {
            record->winner = take(reader, "I") ? 2 : 1;
            skip_spaces(reader);
            return peek(reader) == EOF || expected(reader, "nothing after the winner");
        }
        if (record->count &&
            (take(reader, "N") || take(reader, "P") || take(reader, ",") || take(reader, ";")))
            continue;
        if (!isdigit(peek(reader)))
            return expected(reader, "a move such as 1(9)2");
        if (record->count == DRAWING_MOVES_MAX)
            return error_at(reader->error, reader->at + 1, "no game has over %d moves",
                            DRAWING_MOVES_MAX);
        record->moves =
            alloc_reserve(record->moves, &capacity, record->count + 1, sizeof *record->moves);
        if (!read_move(reader, &record->moves[record->count++]))
            return false;
    }
    return true;
}

bool record_recognize(const char *text, size_t length) {
    Reader reader = {.text = text, .length = length};
    skip_spaces(&reader);
    if (!isdigit(peek(&reader)))
        return false;
    /* In a position, a bracket follows a letter. */
    for (size_t i = reader.at + 1; i < length; i++)
        if (text[i] == '(' && !isalpha((unsigned char)text[i - 1]))
            return true;
    while (isdigit(peek(&reader)))
        reader.at++;
    bool sign = take_mark(&reader, "+") || take_dash(&reader);
    skip_spaces(&reader);
    return sign && peek(&reader) == EOF;
}

bool record_parse(const char *text, size_t length, GameRecord *record, Error *error) {
    Reader reader = {.text = text, .length = length, .error = error};
    *record = (GameRecord){0};
    if (length > RECORD_LENGTH_MAX)
        return error_at(error, RECORD_LENGTH_MAX + 1, "a record has at most %d characters",
                        RECORD_LENGTH_MAX);
    if (read_heading(&reader, record) && read_moves(&reader, record))
        return true;
    record_free(record);
    return false;
}

void record_free(GameRecord *record) {
    free(record->moves);
    *record = (GameRecord){0};
}

Rules record_rules(const GameRecord *record) {
    bool misere = record->sign == '-';
    bool black_white = record->black_white;
    for (size_t i = 0; i < record->count; i++)
        black_white |= !record->moves[i].created;
    if (black_white)
        return misere ? RULES_BLACK_WHITE_MISERE : RULES_BLACK_WHITE;
    return misere ? RULES_MISERE : RULES_NORMAL;
}

/* Writes runs of three or more as ranges, and returns the new end. */
static char *write_list(char *end, const bool listed[DRAWING_SPOT_LIMIT]) {
    const char *separator = "";
    for (unsigned low = 1; low < DRAWING_SPOT_LIMIT; low++) {
        if (!listed[low])
            continue;
        unsigned high = low;
        while (high + 1 < DRAWING_SPOT_LIMIT && listed[high + 1])
            high++;
        end += sprintf(end, "%s%u", separator, low);
        if (high > low)
            end += sprintf(end, "%c%u", high > low + 1 ? '-' : ',', high);
        separator = ",";
        low = high;
    }
    return end;
}

char *record_move_text(const RecordMove *move) {
    char text[(DRAWING_SPOT_LIMIT + 8) * sizeof "1000"];
    char *end = text + sprintf(text, "%u%s(", move->from, move->from_other ? "!" : "");
    if (move->created)
        end += sprintf(end, "%u", move->created);
    if (move->reaches)
        end += sprintf(end, "@%u", move->reaches);
    end += sprintf(end, ")%s%u", move->to_other ? "!" : "", move->to);
    if (move->has_list) {
        end += sprintf(end, "%s[", move->list_other ? "!" : "");
        end = write_list(end, move->listed);
        *end++ = ']';
    }
    size_t length = (size_t)(end - text);
    return memcpy(alloc_zeroed(length + 1, 1), text, length);
}
