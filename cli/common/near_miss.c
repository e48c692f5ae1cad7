#include "cli/common/near_miss.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

typedef struct word {
    const char *letters;
    size_t length;
} word;

static word without_dashes(const char *text, size_t length) {
    const size_t dashes = qnt_min_size(strspn(text, "-"), length);
    return (word){text + dashes, length - dashes};
}

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Insertions, deletions, changes and swaps of neighbours. */
static size_t count_edits(word a, word b) {
    size_t edits[NEAR_MISS_LONGEST + 1][NEAR_MISS_LONGEST + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0)
                least = qnt_min_size(qnt_min_size(edits[i - 1][j], edits[i][j - 1]) + 1,
                                     edits[i - 1][j - 1] + !same_letter(a.letters[i - 1], b.letters[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.letters[i - 1], b.letters[j - 2]) &&
                same_letter(a.letters[i - 2], b.letters[j - 1]))
                least = qnt_min_size(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    }
    return edits[a.length][b.length];
}

void near_miss_consider(near_miss *miss, const char *name, size_t length) {
    if (miss->length > NEAR_MISS_LONGEST || length > NEAR_MISS_LONGEST)
        return;
    const word typed = without_dashes(miss->word, miss->length), known = without_dashes(name, length);
    const size_t edits = count_edits(typed, known), shorter = qnt_min_size(typed.length, known.length);
    const bool starts_alike = shorter >= 3 && strncasecmp(typed.letters, known.letters, shorter) == 0;
    if ((starts_alike || edits <= shorter / 3) && (!miss->advice[0] || edits < miss->best_edits)) {
        miss->best_edits = edits;
        snprintf(miss->advice, sizeof miss->advice, "; did you mean '%.*s'?", (int)length, name);
    }
}
