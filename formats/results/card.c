#include "formats/results/card.h"

#include <math.h>
#include <string.h>

#include "formats/results/fields.h"
#include "formats/results/results.h"
#include "support/input.h"

const char *const card_columns[CARD_COLUMNS] = {"one_thread", "all_cores"};

enum { MOST_ROWS = 100 };

static bool is_flag(const json_t *value) { return json_is_boolean(value); }
static bool is_string(const json_t *value) { return json_is_string(value); }
static bool is_count(const json_t *value) {
    return json_is_integer(value) && json_integer_value(value) >= 0 && json_integer_value(value) < 1000000;
}
static bool is_table(const json_t *value) {
    return json_array_size(value) && json_array_size(value) <= MOST_ROWS;
}
static bool is_column(const json_t *value) {
    return field_is_figure(json_object_get(value, "speed")) &&
           field_is_figure(json_object_get(value, "limit_share"));
}

static const char text[] = "some text", count[] = "a count", flag[] = "true or false",
                  table[] = "a list of 1 to 100 rows", column[] = "a positive \"speed\" and \"limit_share\"";
static const field_rule card_rules[] = {
    {"rows_version", is_count, count, false},
    {"cpu", is_string, text, false},
    {"tier", field_is_text, text, false},
    {"threads", is_count, count, false},
    {"verified", is_flag, flag, false},
    {"kernels", is_count, count, false},
    {"wrong_kernels", is_count, count, false},
    {"disturbed", is_flag, flag, false},
    {"warnings", field_is_texts, "a list of texts", false},
    {"rows", is_table, table, false},
    {"limits", is_table, table, false},
    {0},
};
static const field_rule row_rules[] = {
    {"name", field_is_text, text, false},
    {"title", field_is_text, text, false},
    {"unit", field_is_text, text, false},
    {"limit", field_is_text, text, false},
    {"one_thread", is_column, column, false},
    {"all_cores", is_column, column, false},
    {0},
};

static json_t *find_row(const json_t *rows, const char *name) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (strcmp(results_text(json_array_get(rows, i), "name"), name) == 0)
            return json_array_get(rows, i);
    }
    return NULL;
}

static bool check_rows(const json_t *rows, failure *why) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *name = results_text(row, "name");
        if (!fields_check(row, row_rules, why) ||
            (find_row(rows, name) != row && !failed(why, "an earlier row has the same name")))
            return failed_in(why, "row %zu (%s)", i + 1, name);
    }
    return true;
}

static bool check_card(const json_t *card, failure *why) {
    if (strcmp(results_text(card, "format"), CARD_FORMAT) != 0)
        return failed(why, "not a card of 'quantkern score', nor a results file that holds one");
    return fields_check_version(card, CARD_VERSION, why) &&
           ((fields_check(card, card_rules, why) && check_rows(json_object_get(card, "rows"), why) &&
             check_rows(json_object_get(card, "limits"), why)) ||
            failed_in(why, "damaged card"));
}

static void drop_comparison(json_t *card) {
    const json_t *rows = json_object_get(card, "rows");
    json_object_del(card, "versus");
    for (size_t i = 0; i < json_array_size(rows) * CARD_COLUMNS; i++)
        json_object_del(
            json_object_get(json_array_get(rows, i / CARD_COLUMNS), card_columns[i % CARD_COLUMNS]), "ratio");
}

json_t *card_parse(const void *bytes, size_t size, failure *why) {
    json_t *document = json_parse(bytes, size, why);
    if (!document) {
        failed_in(why, "damaged, or not a card");
        return NULL;
    }
    const json_t *context = results_context(document);
    const bool is_results = strcmp(results_text(context, "format"), RESULTS_FORMAT) == 0;
    json_t *card = is_results ? results_card(document) : document;
    const bool ok =
        (!is_results || fields_check_version(context, RESULTS_VERSION, why)) &&
        (card || failed(why, "these results hold no card: make one there with 'quantkern score -o FILE'")) &&
        check_card(card, why);
    if (ok)
        drop_comparison(json_incref(card));
    json_decref(document);
    return ok ? card : NULL;
}

json_t *card_read_file(const char *path, failure *why) {
    input_file input;
    if (!input_open(&input, path, why))
        return NULL;
    json_t *card = card_parse(input.bytes, input.size, why);
    input_close(&input);
    if (!card)
        failed_in(why, "%s", path);
    return card;
}

bool card_has_rows(const json_t *card, json_int_t rows_version, failure *why) {
    const json_int_t own = json_integer_value(json_object_get(card, "rows_version"));
    return own == rows_version ||
           failed(why, "its rows are of version %lld, and cannot be compared with version %lld",
                  (long long)own, (long long)rows_version);
}

static bool compare_column(json_t *card, const json_t *other, const char *key, double *mean, failure *why) {
    const json_t *rows = json_object_get(card, "rows");
    double logarithms = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *name = results_text(json_array_get(rows, i), "name");
        const json_t *theirs = json_object_get(find_row(json_object_get(other, "rows"), name), key);
        json_t *ours = json_object_get(json_array_get(rows, i), key);
        if (!theirs)
            return failed(why, "it lacks the row \"%s\"", name);
        const double ratio = results_number(ours, "speed") / results_number(theirs, "speed");
        if (json_object_set_new(ours, "ratio", json_real(ratio)) != 0)
            return failed_memory(why);
        logarithms += log(ratio);
    }
    *mean = exp(logarithms / (double)json_array_size(rows));
    return true;
}

bool card_compare(json_t *card, const json_t *other, failure *why) {
    double means[CARD_COLUMNS] = {0};
    if (!card_has_rows(other, json_integer_value(json_object_get(card, "rows_version")), why) ||
        !compare_column(card, other, card_columns[0], &means[0], why) ||
        !compare_column(card, other, card_columns[1], &means[1], why))
        return false;
    json_t *versus =
        json_pack("{s{sf sf}}", "geometric_mean", card_columns[0], means[0], card_columns[1], means[1]);
    static const char *const facts[] = {"cpu", "tier", "threads", "verified", "disturbed", "warnings"};
    int status = 0;
    for (size_t i = 0; i < sizeof facts / sizeof facts[0]; i++)
        status |= json_object_set(versus, facts[i], json_object_get(other, facts[i]));
    return (json_object_set_new(card, "versus", versus) | status) == 0 || failed_memory(why);
}

bool card_print(FILE *stream, const json_t *card) {
    const int status = json_dumpf(card, stream, JSON_INDENT(1) | JSON_REAL_PRECISION(RESULTS_DIGITS));
    fputc('\n', stream);
    return status == 0 || ferror(stream);
}
