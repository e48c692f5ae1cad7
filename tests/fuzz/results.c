/* Results files: the reader, and the comparison of what it accepts with itself and with the input before. */
#include <math.h>
#include <stdlib.h>

#include "bench/compare/stored.h"
#include "formats/results/results.h"

static void compare(const json_t *old, const json_t *new) {
    comparison result = {.threshold = 0.03};
    failure why;
    if (!compare_stored(old, new, &(bench_selection){0}, &result, &why))
        abort();
    for (const compared_row *row = result.rows; row < result.rows + result.count; row++) {
        if (has_ratio(row) && !isfinite(exp(row->change.middle)))
            abort();
        if (old == new &&
            (row->bits_changed || row->verdict == VERDICT_SLOWER || row->verdict == VERDICT_FASTER))
            abort();
    }
    free(result.rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static json_t *earlier;
    failure why;
    json_t *results = results_parse(data, size, &why);
    if (!results)
        return 0;
    compare(results, results);
    if (earlier)
        compare(earlier, results);
    json_decref(earlier);
    earlier = results;
    return 0;
}
