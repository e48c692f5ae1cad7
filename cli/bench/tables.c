#include "cli/bench/tables.h"

#include <string.h>

#include "cli/common/command.h"
#include "cli/common/table.h"
#include "dispatch/tiers.h"
#include "formats/results/results.h"
#include "support/text.h"

static void print_list(const char *title, const json_t *names) {
    if (!json_array_size(names))
        return;
    fputs(title, stdout);
    for (size_t i = 0; i < json_array_size(names); i++)
        printf(" %s", json_string_value(json_array_get(names, i)));
    putchar('\n');
}

void print_machine(const json_t *context) {
    fputs("CPU: ", stdout);
    text_print(stdout, results_text(context, "cpu"));
    printf(" (%s), %.0f logical", results_text(context, "cpu_model"), results_number(context, "num_cpus"));
    const json_t *caches = json_object_get(context, "caches");
    for (size_t i = 0; i < json_array_size(caches); i++) {
        const json_t *cache = json_array_get(caches, i);
        if (strcmp(results_text(cache, "type"), "Instruction") != 0)
            printf(", L%.0f %s", results_number(cache, "level"),
                   format_size((uint64_t)results_number(cache, "size")).text);
    }
    printf("\nBuild: quantkern %s, commit %s, %s\n", results_text(context, "version"),
           results_text(context, "commit"), results_text(context, "compiler"));
    if (json_object_get(context, "input")) {
        fputs("Values: the tensor ", stdout);
        text_print(stdout, results_text(context, "input_tensor"));
        putchar('\n');
    }
    if (json_object_get(context, "threads"))
        printf("Threads: %.0f, timed by the wall clock\n", results_number(context, "threads"));
    print_list("Tiers:", json_object_get(context, "supported"));
    print_list("CPU features that no tier uses yet:", json_object_get(context, "unused_features"));
    const char *name = NULL;
    const json_t *version = NULL;
    json_object_foreach(json_object_get(context, "peers"), name, version)
        printf("Peer: %s %s\n", name, json_string_value(version));
    fflush(stdout);
}

static double speed_of(const json_t *row) { return results_number(row, "items_per_second") / 1e9; }

static void speed_cell(text_table *table, double speed) {
    table_cell(table, "%.*f", speed < 0.1 ? 4 : speed < 10 ? 2 : 1, speed);
}

static void case_cells(text_table *table, const json_t *row) {
    const results_name name = results_row_name(row);
    table_cell(table, "%s", name.kernel);
    table_cell(table, "%s%s", name.size, json_object_get(row, "unit") ? " *" : "");
}

static bool same_case(const json_t *a, const json_t *b) {
    const results_name first = results_row_name(a), second = results_row_name(b);
    return strcmp(first.kernel, second.kernel) == 0 && strcmp(first.size, second.size) == 0;
}

static bool tier_of(const json_t *row, qnt_tier *tier) {
    return qnt_tier_from_name(results_row_name(row).runner, tier);
}

/* Adds the line of the case whose rows begin at `at`, and returns where the next begins. */
static size_t add_case(text_table *table, const json_t *rows, size_t at, qnt_tier_set columns) {
    const json_t *by_tier[QNT_TIER_COUNT] = {0}, *const first = json_array_get(rows, at), *best = first;
    for (; at < json_array_size(rows) && same_case(first, json_array_get(rows, at)); at++) {
        qnt_tier tier = QNT_TIER_scalar;
        if (tier_of(json_array_get(rows, at), &tier))
            best = by_tier[tier] = json_array_get(rows, at);
    }
    case_cells(table, first);
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        if (by_tier[tier])
            speed_cell(table, speed_of(by_tier[tier]));
        else if (columns >> tier & 1)
            table_cell(table, "-");
    }
    table_cell(table, "%.1f", results_number(best, "speedup"));
    const double share = results_number(best, "limit_share");
    if (share) {
        speed_cell(table, speed_of(best) / share);
        table_cell(table, "%.0f%%", 100 * share);
    } else {
        table_headings(table, "|");
    }
    return at;
}

static int print_tiers(const json_t *rows) {
    qnt_tier_set columns = 0;
    bool operations = false;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        qnt_tier tier = QNT_TIER_scalar;
        if (tier_of(json_array_get(rows, i), &tier))
            columns |= 1U << tier;
        operations |= json_object_get(json_array_get(rows, i), "unit") != NULL;
    }
    char alignment[TABLE_MAX_COLUMNS] = "ll";
    memset(alignment + 2, 'r', (size_t)__builtin_popcount(columns) + 3);
    text_table table = table_start(alignment);
    table_headings(&table, "kernel|size");
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        if (columns >> tier & 1)
            table_cell(&table, "%s", qnt_tier_name(tier));
    }
    table_headings(&table, "x scalar|limit|of limit");
    for (size_t at = 0; at < json_array_size(rows);)
        at = add_case(&table, rows, at, columns);
    printf("\nSpeeds in 10^9 elements%s a second. The ratios are the last tier's; the limit is the\n"
           "speed of moving the same bytes and computing nothing.\n\n",
           operations ? " (* operations)" : "");
    return table_print(&table);
}

static void add_peer(text_table *table, const json_t *row) {
    const double ratio = results_number(row, "ratio"), differing = results_number(row, "differing");
    case_cells(table, row);
    table_cell(table, "%s", results_text(row, "versus"));
    speed_cell(table, speed_of(row) * ratio);
    table_cell(table, "%s", results_row_name(row).runner);
    speed_cell(table, speed_of(row));
    table_cell(table, "%.2f", ratio);
    if (differing)
        table_cell(table, "%.0f (%.2g%%)", results_number(row, "differing_count"), 100 * differing);
    else
        table_cell(table, "0");
}

/* A yardstick does another job, so its row is only for the results file. */
static int print_peers(const json_t *rows) {
    text_table table = table_start("lllrlrrl");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (!json_object_get(json_array_get(rows, i), "peer") ||
            json_object_get(json_array_get(rows, i), "yardstick"))
            continue;
        if (!table.stream) {
            putchar('\n');
            table_headings(&table, "kernel|size|tier|speed|peer|speed|ours/peer|peer's outputs that differ");
        }
        add_peer(&table, json_array_get(rows, i));
    }
    return table_print(&table);
}

static int print_losses(const json_t *rows) {
    text_table table = table_start("lrr");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const double speedup = results_number(row, "speedup");
        if (!speedup || speedup >= 0.995)
            continue;
        if (!table.stream) {
            putchar('\n');
            table_headings(&table, "slower than scalar|x scalar|ns a call");
        }
        table_cell(&table, "%s", results_text(row, "name"));
        table_cell(&table, "%.2f", speedup);
        table_cell(&table, "%.0f", results_number(row, "cpu_time"));
    }
    return table_print(&table);
}

int print_speeds(const json_t *results) {
    const json_t *rows = results_rows(results);
    return print_tiers(rows) || print_peers(rows) || print_losses(rows) ? CLI_ERROR : CLI_OK;
}
