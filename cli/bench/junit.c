/* A comparison as JUnit XML: a test for each row, which fails as the row does. */
#include <string.h>

#include "cli/bench/verdict_cells.h"
#include "cli/bench/verdicts.h"
#include "support/text.h"

typedef enum test_outcome { TEST_PASSED, TEST_FAILED, TEST_SKIPPED, TEST_OUTCOMES } test_outcome;

static test_outcome outcome_of(const comparison *result, const compared_row *row) {
    if (row_fails(result, row))
        return TEST_FAILED;
    return row->verdict == VERDICT_SAME || row->verdict == VERDICT_FASTER ? TEST_PASSED : TEST_SKIPPED;
}

/* XML cannot hold controls, stray bytes, U+FFFE or U+FFFF, even as references. */
static void write_escaped(FILE *stream, const char *text) {
    for (size_t size = strlen(text), length = 0; size; text += length, size -= length) {
        uint32_t character = 0;
        length = utf8_decode(text, size, &character);
        if (!length || character < ' ' || (character | 1) == 0xFFFF)
            fputs("&#xFFFD;", stream);
        else if (character >= 0x7F || strchr("<>&\"'", *text))
            fprintf(stream, "&#x%X;", (unsigned)character);
        else
            fputc(*text, stream);
        length += !length;
    }
}

static void write_attribute(FILE *stream, const char *name, const char *value) {
    fprintf(stream, " %s=\"", name);
    write_escaped(stream, value);
    fputc('"', stream);
}

static void write_test(FILE *stream, const comparison *result, const compared_row *row) {
    const row_cells headings = heading_cells(result), cells = cells_of(result, row);
    const test_outcome outcome = outcome_of(result, row);
    const char *element = (const char *[]){"system-out", "failure", "skipped"}[outcome];
    fputs("    <testcase", stream);
    write_attribute(stream, "classname", *row->family ? row->family : "all");
    write_attribute(stream, "name", row->name);
    fprintf(stream, " time=\"%.9f\">\n      <%s", corrected_new_time(row) / 1e9, element);
    if (outcome != TEST_PASSED)
        write_attribute(stream, "message", cells.text[CELL_VERDICT]);
    fputc('>', stream);
    for (size_t column = CELL_OLD; column < CELL_COUNT; column++) {
        if (!*cells.text[column])
            continue;
        fprintf(stream, "%s: ", headings.text[column]);
        write_escaped(stream, cells.text[column]);
        fputs(column + 1 < CELL_COUNT ? "; " : "", stream);
    }
    fprintf(stream, "</%s>\n    </testcase>\n", element);
}

void write_verdict_junit(FILE *stream, const comparison *result) {
    size_t counts[TEST_OUTCOMES] = {0};
    for (size_t i = 0; i < result->count; i++)
        counts[outcome_of(result, &result->rows[i])]++;
    fprintf(
        stream,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"quantkern compare\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
        result->count, counts[TEST_FAILED], counts[TEST_SKIPPED]);
    for (size_t i = 0; i < result->count; i++)
        write_test(stream, result, &result->rows[i]);
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
