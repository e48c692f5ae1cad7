#include "cli/bench/card.h"

#include <stdarg.h>
#include <string.h>

#include "cli/common/command.h"
#include "cli/common/table.h"
#include "formats/results/card.h"
#include "formats/results/results.h"
#include "support/text.h"

/* Both forms are written through this, since any text of a stored card may be a user's. */
typedef struct card_writer {
    bool markdown;
    text_table table;
    size_t columns, cells;
} card_writer;

PRINTF_LIKE(2) static void line(const card_writer *out, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fputs(out->markdown ? "- " : "", stdout);
    (out->markdown ? text_print_markdown : text_print)(stdout, text);
    putchar('\n');
}

PRINTF_LIKE(2) static void cell(card_writer *out, const char *format, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!out->markdown) {
        table_cell(&out->table, "%s", text);
        return;
    }
    fputs("| ", stdout);
    text_print_markdown(stdout, text);
    fputs(++out->cells % out->columns ? " " : " |\n", stdout);
}

/* Three digits are all that repeat. */
static int decimals(double speed) {
    return speed >= 99.95 ? 0 : speed >= 9.995 ? 1 : speed >= 0.9995 ? 2 : 3;
}

static void ratio_cell(card_writer *out, double ratio) { cell(out, "%.*f", ratio < 0.1 ? 3 : 2, ratio); }

static bool is_true(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static const char *threads_word(const json_t *card) {
    return results_number(card, "threads") == 1 ? "thread" : "threads";
}

static void write_heading(const card_writer *out, const json_t *card) {
    const double threads = results_number(card, "threads"), cpus = results_number(card, "num_cpus");
    char of_cpus[32] = "";
    if (cpus > threads)
        snprintf(of_cpus, sizeof of_cpus, " of %.0f", cpus);
    line(out, "CPU: %s (%s)", results_text(card, "cpu"), results_text(card, "cpu_model"));
    line(out, "Tier: %s, on %.0f%s %s", results_text(card, "tier"), threads, of_cpus,
         cpus > 1 ? "CPUs" : "CPU");
    if (is_true(card, "verified"))
        line(out, "Bits: verified. All %.0f kernels give the published results.",
             results_number(card, "kernels"));
    else
        line(out, "Bits: WRONG in %.0f of %.0f kernels. 'quantkern verify' shows where.",
             results_number(card, "wrong_kernels"), results_number(card, "kernels"));
    const json_t *versus = json_object_get(card, "versus");
    if (versus)
        line(out, "Ratios: to %s, %s, %.0f %s%s%s. Above 1, this one is faster.", results_text(versus, "cpu"),
             results_text(versus, "tier"), results_number(versus, "threads"), threads_word(versus),
             is_true(versus, "disturbed") ? ", DISTURBED" : "",
             is_true(versus, "verified") ? "" : ", WRONG BITS");
}

static void write_column_titles(card_writer *out, const json_t *card, bool ratios) {
    cell(out, "%s", "");
    cell(out, "%s", "");
    cell(out, "limit");
    for (size_t column = 0; column < CARD_COLUMNS; column++) {
        cell(out, "%.0f %s", column ? results_number(card, "threads") : 1,
             column ? threads_word(card) : "thread");
        cell(out, "share");
        if (ratios)
            cell(out, "ratio");
    }
    if (out->markdown)
        puts(ratios ? "|---|---|---|--:|--:|--:|--:|--:|--:|" : "|---|---|---|--:|--:|--:|--:|");
}

static void write_row(card_writer *out, const json_t *row, bool ratios) {
    cell(out, "%s", results_text(row, "title"));
    cell(out, "%s", results_text(row, "unit"));
    cell(out, "%s", results_text(row, "limit"));
    for (size_t column = 0; column < CARD_COLUMNS; column++) {
        const json_t *figures = json_object_get(row, card_columns[column]);
        const double speed = results_number(figures, "speed");
        cell(out, "%.*f", decimals(speed), speed);
        cell(out, "%.0f%%", 100 * results_number(figures, "limit_share"));
        if (ratios)
            ratio_cell(out, results_number(figures, "ratio"));
    }
}

static void write_means(card_writer *out, const json_t *means) {
    cell(out, "Geometric mean");
    for (size_t column = 0; column < CARD_COLUMNS; column++) {
        for (size_t blank = 0; blank < (column ? 2 : 4); blank++)
            cell(out, "%s", "");
        ratio_cell(out, results_number(means, card_columns[column]));
    }
}

static void write_limits(const card_writer *out, const json_t *limits) {
    char text[256] = "";
    for (size_t i = 0, length = 0; i < json_array_size(limits) && length < sizeof text; i++) {
        const json_t *limit = json_array_get(limits, i);
        const double speed = results_number(json_object_get(limit, card_columns[0]), "speed");
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s %.*f %s", i ? ", " : "",
                                   results_text(limit, "name"), decimals(speed), speed,
                                   results_text(limit, "unit"));
    }
    line(out, "A share is of the limit: plain reads, or the tier's arithmetic on registers.");
    line(out, "One thread's limits: %s.", text);
}

static void write_notes(const card_writer *out, const json_t *card) {
    line(out, "ResNet-50 (int8) and the Llamas (q4_K linear layers) count those layers alone.");
    write_limits(out, json_object_get(card, "limits"));
    line(out, "Rows of version %.0f; quantkern %s, commit %s, %s.", results_number(card, "rows_version"),
         results_text(card, "version"), results_text(card, "commit"), results_text(card, "compiler"));
    const json_t *warnings = json_object_get(card, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        line(out, "Warning: %s", json_string_value(json_array_get(warnings, i)));
    warnings = json_object_get(json_object_get(card, "versus"), "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        line(out, "Warning for the other card: %s", json_string_value(json_array_get(warnings, i)));
}

static int write_card(const json_t *card, bool markdown) {
    const json_t *rows = json_object_get(card, "rows");
    const json_t *means = json_object_get(json_object_get(card, "versus"), "geometric_mean");
    const char *alignment = means ? "lllrrrrrr" : "lllrrrr";
    card_writer out = {markdown, table_start(alignment), strlen(alignment), 0};
    write_heading(&out, card);
    putchar('\n');
    write_column_titles(&out, card, means);
    for (size_t i = 0; i < json_array_size(rows); i++)
        write_row(&out, json_array_get(rows, i), means);
    if (means)
        write_means(&out, means);
    const int status = table_print(&out.table);
    putchar('\n');
    write_notes(&out, card);
    return status;
}

int print_card(const json_t *card) { return write_card(card, false); }
int print_card_markdown(const json_t *card) { return write_card(card, true); }
