#include "cli/bench/own_speeds.h"

#include "cli/common/table.h"
#include "formats/results/results.h"

int print_own_speeds(const json_t *results) {
    text_table table = table_start("lrrrlr");
    table_headings(&table, "case|size|ns a call|speed||of limit");
    for (size_t i = 0; i < json_array_size(results_rows(results)); i++) {
        const json_t *row = json_array_get(results_rows(results), i);
        const results_name name = results_row_name(row);
        table_cell(&table, "%s", name.kernel);
        table_cell(&table, "%s", name.size);
        table_cell(&table, "%.0f", results_number(row, "cpu_time"));
        table_cell(&table, "%.3g", results_number(row, "items_per_second") / 1e9);
        table_cell(&table, "%s", json_object_get(row, "unit") ? "operations" : "elements");
        if (json_object_get(row, "limit_share"))
            table_cell(&table, "%.0f%%", 100 * results_number(row, "limit_share"));
        else
            table_cell(&table, "-");
    }
    puts("\nSpeeds are in 10^9 a second. The limit is the speed of moving the same bytes and computing "
         "nothing.\n");
    return table_print(&table);
}
