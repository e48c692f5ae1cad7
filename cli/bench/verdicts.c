#include "cli/bench/verdicts.h"

#include <math.h>
#include <string.h>

#include "cli/bench/verdict_cells.h"
#include "cli/common/command.h"
#include "cli/common/table.h"
#include "support/json.h"
#include "support/text.h"

/* A comment on a pull request holds 65,536 characters. */
enum { SCREEN_ROWS = 14, MARKDOWN_ROWS = 200 };

/* Of sorted rows: all if they fit, and otherwise the worst of those that are not simply the same. */
static size_t count_shown(const comparison *result, size_t most) {
    size_t count = 0;
    while (count < result->count && count < most &&
           (result->count <= most || result->rows[count].verdict != VERDICT_SAME ||
            result->rows[count].bits_changed))
        count++;
    return count;
}

static bool has_column(size_t column, bool intervals) {
    return intervals || (column != CELL_INTERVAL && column != CELL_VISIBLE);
}

static void add_cells(text_table *table, row_cells cells, bool intervals) {
    for (size_t column = 0; column < CELL_COUNT; column++) {
        if (has_column(column, intervals))
            table_cell(table, "%s", cells.text[column]);
    }
}

int print_verdict_table(comparison *result, bool passed, bool verbose) {
    sort_worst_first(result);
    const size_t shown = verbose ? result->count : count_shown(result, SCREEN_ROWS);
    const bool intervals = verbose && !result->side_by_side;
    text_table table = table_start(intervals ? "lrrrrrl" : "lrrrl");
    if (shown)
        add_cells(&table, heading_cells(result), intervals);
    for (size_t i = 0; i < shown; i++)
        add_cells(&table, cells_of(result, &result->rows[i]), intervals);
    const int status = table_print(&table);
    if (shown < result->count)
        printf("%zu %scases are not shown; --verbose lists them.\n", result->count - shown,
               shown ? "more " : "unchanged ");
    putchar('\n');
    text_print(stdout, result->note);
    printf("\n%s\n", summarise(result, passed).text);
    return status;
}

/* A backslash makes any punctuation plain. "@" and "#" would still call people and issues, without a joiner.
 */
static void print_markdown_row(const comparison *result, row_cells cells) {
    for (size_t column = 0; column < CELL_COUNT; column++) {
        if (has_column(column, !result->side_by_side)) {
            fputs("| ", stdout);
            text_print_markdown(stdout, cells.text[column]);
            putchar(' ');
        }
    }
    puts("|");
}

static void print_markdown_table(const comparison *result, size_t begin, size_t end) {
    putchar('\n');
    print_markdown_row(result, heading_cells(result));
    puts(result->side_by_side ? "|---|--:|--:|--:|---|" : "|---|--:|--:|--:|--:|--:|---|");
    for (size_t i = begin; i < end; i++)
        print_markdown_row(result, cells_of(result, &result->rows[i]));
}

static bool is_notable(const comparison *result, const compared_row *row) {
    return row->bits_changed || row->verdict == VERDICT_FASTER || row_fails(result, row);
}

int print_verdict_markdown(comparison *result, bool passed) {
    sort_worst_first(result);
    printf("**%s**\n\n", summarise(result, passed).text);
    text_print_markdown(stdout, result->note);
    putchar('\n');
    const size_t shown = count_shown(result, MARKDOWN_ROWS);
    size_t notable = shown;
    while (notable && !is_notable(result, &result->rows[notable - 1]))
        notable--;
    if (notable)
        print_markdown_table(result, 0, notable);
    if (notable < shown) {
        printf("\n<details><summary>Other cases: %zu</summary>\n", shown - notable);
        print_markdown_table(result, notable, shown);
        puts("\n</details>");
    }
    if (shown < result->count)
        printf("\n%zu cases are not shown.\n", result->count - shown);
    return CLI_OK;
}

static json_t *outputs_as_json(const output_change *change) {
    return json_pack("{sI sI so* so*}", "outputs", (json_int_t)change->outputs, "changed_outputs",
                     (json_int_t)change->changed, "largest_change_steps",
                     change->most_steps ? json_real(change->most_steps) : NULL, "largest_change",
                     change->has_reals ? json_finite(change->most_difference) : NULL);
}

static json_t *row_as_json(const comparison *result, const compared_row *row) {
    json_t *object =
        json_pack("{so so ss sb sb sb}", "name", json_text(row->name), "family", json_text(row->family),
                  "verdict", verdict_name(row->verdict), "bits_changed", row->bits_changed, "change_allowed",
                  row->change_allowed, "loss_allowed", row->loss_allowed);
    if (has_ratio(row))
        json_object_update_new(object, json_pack("{sf sf sf}", "old_ns", row->old_time, "new_ns",
                                                 row->new_time, "ratio", exp(row->change.middle)));
    if (has_interval(row) && result->stored)
        json_object_set_new(object, "corrected_new_ns", json_finite(corrected_new_time(row)));
    if (row->outputs.changed)
        json_object_update_new(object, outputs_as_json(&row->outputs));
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
        json_array_append_new(rows, row_as_json(result, &result->rows[i]));
    for (verdict value = 0; value < VERDICT_COUNT; value++)
        json_object_set_new(counts, verdict_name(value),
                            json_integer((json_int_t)count_verdict(result, value)));
    const size_t changed = count_changed_bits(result, false) + count_changed_bits(result, true);
    json_object_set_new(counts, "bits changed", json_integer((json_int_t)changed));
    return cli_print_json(json_pack("{sb sf sb so so so}", "passed", passed, "threshold_percent",
                                    round(1e8 * expm1(result->threshold)) / 1e6, "side_by_side",
                                    result->side_by_side, "note", json_text(result->note), "counts", counts,
                                    "cases", rows));
}
