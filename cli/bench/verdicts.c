#include "cli/bench/verdicts.h"

#include <math.h>
#include <string.h>

#include "cli/common/command.h"
#include "cli/common/table.h"
#include "support/json.h"
#include "support/text.h"

enum { NAME, OLD, NEW, RATIO, INTERVAL, VISIBLE, VERDICT, COLUMNS };

typedef struct row_cells {
    char text[COLUMNS][256];
} row_cells;

static const row_cells headings = {{"case", "old", "new", "time ratio", "interval", "can see", "verdict"}};
static const row_cells side_by_side_headings = {{"case", "old", "new", "time ratio", "", "", "tiers"}};

static void format_time(char *text, size_t size, double nanoseconds) {
    const size_t step = nanoseconds >= 999.5e3 ? 2 : nanoseconds >= 999.5;
    const double value = nanoseconds / pow(1000, (double)step);
    if (nanoseconds > 0)
        snprintf(text, size, "%.*f %s", value < 10 ? 2 : value < 100, value,
                 (const char *[]){"ns", "us", "ms"}[step]);
}

static bool has_interval(const compared_row *row) { return row->verdict < VERDICT_NONE; }

static row_cells cells_of(const compared_row *row) {
    row_cells cells = {0};
    const size_t size = sizeof cells.text[0];
    const char *bits = row->loss_allowed     ? ", allowed"
                       : !row->bits_changed  ? ""
                       : row->change_allowed ? ", bits changed (allowed)"
                                             : ", BITS CHANGED";
    snprintf(cells.text[NAME], size, "%s", row->name);
    format_time(cells.text[OLD], size, row->old_time);
    format_time(cells.text[NEW], size, row->new_time);
    if (has_ratio(row))
        snprintf(cells.text[RATIO], size, "%.3f", exp(row->change.middle));
    if (has_interval(row)) {
        snprintf(cells.text[INTERVAL], size, "%.3f to %.3f", exp(row->change.low), exp(row->change.high));
        snprintf(cells.text[VISIBLE], size, "%.1f%%", 100 * expm1(smallest_visible_change(row)));
    }
    if (row->verdict == VERDICT_NONE)
        snprintf(cells.text[VERDICT], size, "%s%s", row->note, bits);
    else
        snprintf(cells.text[VERDICT], size, "%s%s%s%s%s", verdict_name(row->verdict), bits,
                 *row->note ? " (" : "", row->note, *row->note ? ")" : "");
    return cells;
}

static size_t count_verdict(const comparison *result, verdict value) {
    size_t count = 0;
    for (size_t i = 0; i < result->count; i++)
        count += result->rows[i].verdict == value;
    return count;
}

static size_t count_changed_bits(const comparison *result, bool allowed) {
    size_t count = 0;
    for (size_t i = 0; i < result->count; i++)
        count += result->rows[i].bits_changed && result->rows[i].change_allowed == allowed;
    return count;
}

static void print_summary(const comparison *result) {
    for (verdict value = 0; value < VERDICT_COUNT; value++) {
        const size_t count = count_verdict(result, value);
        if (count || (value < VERDICT_NONE && !result->side_by_side))
            printf("%zu %s, ", count, value == VERDICT_NONE ? "side by side" : verdict_name(value));
    }
    printf("%zu with changed bits", count_changed_bits(result, false));
    if (count_changed_bits(result, true))
        printf(" (and %zu allowed)", count_changed_bits(result, true));
    size_t lost = 0;
    for (size_t i = 0; i < result->count; i++)
        lost += is_lost(result, &result->rows[i]) && !result->rows[i].loss_allowed;
    if (lost)
        printf(". NEW has lost %zu; if that is meant, give --allow-lost or --filter", lost);
}

static bool is_notable(const comparison *result, const compared_row *row) {
    return row->bits_changed || (is_lost(result, row) && !row->loss_allowed) ||
           row->verdict == VERDICT_SLOWER || row->verdict == VERDICT_FASTER || row->verdict == VERDICT_BROKEN;
}

static bool has_column(const comparison *result, size_t column) {
    return !result->side_by_side || (column != INTERVAL && column != VISIBLE);
}

static const row_cells *headings_of(const comparison *result) {
    return result->side_by_side ? &side_by_side_headings : &headings;
}

static void add_cells(text_table *table, const comparison *result, const row_cells *cells) {
    for (size_t column = 0; column < COLUMNS; column++) {
        if (has_column(result, column))
            table_cell(table, "%s", cells->text[column]);
    }
}

static void add_rows(text_table *table, const comparison *result, bool notable) {
    for (size_t i = 0; i < result->count; i++) {
        const row_cells cells = cells_of(&result->rows[i]);
        if (is_notable(result, &result->rows[i]) == notable)
            add_cells(table, result, &cells);
    }
}

/* What matters comes last, where a terminal leaves it in view. */
int print_verdict_table(const comparison *result) {
    text_table table = table_start(result->side_by_side ? "lrrrl" : "lrrrrrl");
    add_cells(&table, result, headings_of(result));
    add_rows(&table, result, false);
    add_rows(&table, result, true);
    const int status = table_print(&table);
    putchar('\n');
    text_print(stdout, result->note);
    putchar('\n');
    print_summary(result);
    putchar('\n');
    return status;
}

/* A backslash makes any punctuation plain. "@" and "#" would still call people and issues, without a joiner.
 */
static void print_markdown_text(const char *text) {
    for (size_t plain = 0; *text; text += plain) {
        char part[sizeof((comparison *)NULL)->note];
        plain = strcspn(text, "\\`*_[]<>|&~!$@#:");
        if (plain) {
            snprintf(part, sizeof part, "%.*s", (int)plain, text);
            text_print(stdout, part);
        } else {
            printf("\\%c%s", *text, strchr("@#", *text) ? "&zwj;" : "");
            plain = 1;
        }
    }
}

static void print_markdown_row(const comparison *result, const row_cells *cells) {
    for (size_t column = 0; column < COLUMNS; column++) {
        if (has_column(result, column)) {
            fputs("| ", stdout);
            print_markdown_text(cells->text[column]);
            putchar(' ');
        }
    }
    puts("|");
}

/* A comment on a pull request holds 65,536 characters, so in a long run the unchanged rows are only counted.
 */
static bool belongs_in_markdown(const comparison *result, const compared_row *row, bool notable) {
    return is_notable(result, row) == notable &&
           (notable || row->verdict != VERDICT_SAME || result->count <= 200);
}

static void print_markdown_table(const comparison *result, bool notable) {
    size_t count = 0;
    for (size_t i = 0; i < result->count; i++)
        count += belongs_in_markdown(result, &result->rows[i], notable);
    if (!count)
        return;
    if (!notable)
        printf("\n<details><summary>%zu more cases</summary>\n", count);
    putchar('\n');
    print_markdown_row(result, headings_of(result));
    puts(result->side_by_side ? "|---|--:|--:|--:|---|" : "|---|--:|--:|--:|--:|--:|---|");
    for (size_t i = 0; i < result->count; i++) {
        const row_cells cells = cells_of(&result->rows[i]);
        if (belongs_in_markdown(result, &result->rows[i], notable))
            print_markdown_row(result, &cells);
    }
    if (!notable)
        puts("\n</details>");
}

int print_verdict_markdown(const comparison *result) {
    fputs("**", stdout);
    print_summary(result);
    fputs("**\n\n", stdout);
    print_markdown_text(result->note);
    putchar('\n');
    print_markdown_table(result, true);
    print_markdown_table(result, false);
    return CLI_OK;
}

static json_t *row_as_json(const compared_row *row) {
    json_t *object =
        json_pack("{so so ss sb sb sb}", "name", json_text(row->name), "family", json_text(row->family),
                  "verdict", verdict_name(row->verdict), "bits_changed", row->bits_changed, "change_allowed",
                  row->change_allowed, "loss_allowed", row->loss_allowed);
    if (has_ratio(row))
        json_object_update_new(object, json_pack("{sf sf sf}", "old_ns", row->old_time, "new_ns",
                                                 row->new_time, "ratio", exp(row->change.middle)));
    if (has_interval(row))
        json_object_update_new(object,
                               json_pack("{s[oo] so}", "interval", json_finite(exp(row->change.low)),
                                         json_finite(exp(row->change.high)), "smallest_visible_percent",
                                         json_finite(100 * expm1(smallest_visible_change(row)))));
    if (*row->note)
        json_object_set_new(object, "note", json_text(row->note));
    return object;
}

int print_verdict_json(const comparison *result, bool passed) {
    json_t *rows = json_array(), *counts = json_object();
    for (size_t i = 0; i < result->count; i++)
        json_array_append_new(rows, row_as_json(&result->rows[i]));
    for (verdict value = 0; value < VERDICT_COUNT; value++)
        json_object_set_new(counts, verdict_name(value),
                            json_integer((json_int_t)count_verdict(result, value)));
    return cli_print_json(json_pack("{sb sf sb so so so}", "passed", passed, "threshold_percent",
                                    round(1e8 * expm1(result->threshold)) / 1e6, "side_by_side",
                                    result->side_by_side, "note", json_text(result->note), "counts", counts,
                                    "cases", rows));
}
