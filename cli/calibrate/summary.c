#include "cli/calibrate/summary.h"

#include <math.h>

#include "cli/common/table.h"

typedef struct span {
    double least, greatest;
} span;

/* Of a field that holds a number, or one for each channel. */
static span span_of(const json_t *entry, const char *key) {
    const json_t *field = json_object_get(entry, key);
    if (!json_is_array(field))
        return (span){json_number_value(field), json_number_value(field)};
    span found = {INFINITY, -INFINITY};
    for (size_t i = 0; i < json_array_size(field); i++) {
        const double value = json_number_value(json_array_get(field, i));
        found = (span){fmin(found.least, value), fmax(found.greatest, value)};
    }
    return found;
}

static void span_cell(text_table *rows, span values, int digits) {
    if (values.least == values.greatest)
        table_cell(rows, "%.*g", digits, values.least);
    else
        table_cell(rows, "%.*g to %.*g", digits, values.least, digits, values.greatest);
}

int print_calibration_summary(json_t *table) {
    const bool per_axis = json_is_integer(json_object_get(table, "axis"));
    text_table rows = table_start(per_axis ? "lrrrrrrrr" : "lrrrrrrr");
    table_headings(&rows, per_axis ? "tensor|channels" : "tensor");
    table_headings(&rows, "values|min|max|scale|zero point|clipped|non-finite");
    const char *name;
    json_t *entry;
    json_object_foreach(json_object_get(table, "tensors"), name, entry) {
        table_cell(&rows, "%s", name);
        if (per_axis)
            table_cell(&rows, "%zu", json_array_size(json_object_get(entry, "min")));
        table_cell(&rows, "%lld", json_integer_value(json_object_get(entry, "count")));
        table_cell(&rows, "%.6g", span_of(entry, "min").least);
        table_cell(&rows, "%.6g", span_of(entry, "max").greatest);
        span_cell(&rows, span_of(entry, "scale"), per_axis ? 3 : 6);
        span_cell(&rows, span_of(entry, "zero_point"), 10);
        table_cell(&rows, "%.3g%%", 100 * json_number_value(json_object_get(entry, "clipped")));
        table_cell(&rows, "%lld", json_integer_value(json_object_get(entry, "non_finite")));
    }
    return table_print(&rows);
}
