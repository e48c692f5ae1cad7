/* Calibration tables: every entry of one that is accepted can be found, and is a valid range. */
#include <assert.h>
#include <stdlib.h>

#include "formats/calibration/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    calibration_table table;
    failure why;
    if (!calibration_table_parse(&table, data, size, &why))
        return 0;
    for (const calibration_entry *entry = table.entries; entry < table.entries + table.count; entry++) {
        float *scales = malloc(entry->channels * sizeof *scales);
        int32_t *zero_points = malloc(entry->channels * sizeof *zero_points);
        const bool valid = calibration_entry_params(entry, NULL, scales, zero_points, &why);
        assert(valid && calibration_table_find(&table, entry->name) == entry);
        free(scales);
        free(zero_points);
    }
    calibration_table_free(&table);
    return 0;
}
