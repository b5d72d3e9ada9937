#include "base/text/words.h"

#include <ctype.h>
#include <string.h>

int words_index(const char *list, const char *word) {
    size_t length = strlen(word);
    for (int index = 0; *(list += strspn(list, " |")); index++) {
        size_t listed = strcspn(list, " |");
        if (listed == length && memcmp(list, word, length) == 0)
            return index;
        list += listed;
    }
    return -1;
}

static bool within_edits(const char *typed, size_t length, const char *word, unsigned edits) {
    for (; length && *word && tolower((unsigned char)*typed) == *word; length--) {
        typed++;
        word++;
    }
    if (!length || !*word)
        return length + strlen(word) <= edits;
    if (!edits)
        return false;
    bool swapped = length > 1 && word[1] && typed[0] == word[1] && typed[1] == word[0];
    return (swapped && within_edits(typed + 2, length - 2, word + 2, edits - 1)) ||
           within_edits(typed + 1, length - 1, word + 1, edits - 1) ||
           within_edits(typed + 1, length - 1, word, edits - 1) ||
           within_edits(typed, length, word + 1, edits - 1);
}

bool words_near(const char *typed, size_t length, const char *word) {
    return (length >= 3 && strncmp(typed, word, length) == 0) ||
           within_edits(typed, length, word, length < 7 ? 1 : 2);
}

const char *words_excerpt(const char *text, size_t length, char excerpt[WORDS_EXCERPT_SIZE]) {
    size_t kept = length;
    if (length >= WORDS_EXCERPT_SIZE) {
        kept = WORDS_EXCERPT_SIZE - sizeof "...";
        while (kept && (text[kept] & 0xC0) == 0x80) /* not inside a UTF-8 character */
            kept--;
    }
    for (size_t i = 0; i < kept; i++)
        excerpt[i] = iscntrl((unsigned char)text[i]) ? '?' : text[i];
    const char *tail = kept < length ? "..." : "";
    memcpy(excerpt + kept, tail, strlen(tail) + 1);
    return excerpt;
}

void words_print_wrapped(const char *text, size_t indent, FILE *stream) {
    enum { WIDTH = 80 };
    for (size_t column = indent; *text; text += strspn(text, " \n")) {
        size_t length = strcspn(text, " \n");
        bool paragraph = column > indent && text[-1] == '\n';
        if (paragraph || (column > indent && column + 1 + length > WIDTH)) {
            (void)fprintf(stream, "%s\n%*s", paragraph ? "\n" : "", (int)indent, "");
            column = indent;
        }
        (void)fprintf(stream, "%s%.*s", column > indent ? " " : "", (int)length, text);
        column += (column > indent) + length;
        text += length;
    }
    (void)fputc('\n', stream);
}
