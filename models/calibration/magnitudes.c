#include "models/calibration/magnitudes.h"

#include <stdlib.h>

magnitude_counts *magnitudes_find(const magnitudes *seen, const char *name) {
    const json_t *number = json_object_get(seen->numbers, name);
    return number ? seen->tensors[json_integer_value(number)] : NULL;
}

static magnitude_counts *start_counts(magnitudes *seen, const char *name, size_t channels) {
    if (!seen->numbers)
        seen->numbers = json_object();
    magnitude_counts **grown = realloc(seen->tensors, (seen->count + 1) * sizeof(magnitude_counts *));
    if (!grown)
        return NULL;
    seen->tensors = grown;
    json_t *number = json_integer((json_int_t)seen->count);
    magnitude_counts *counts = seen->tensors[seen->count++] = calloc(channels, sizeof *counts);
    return json_object_set_new_nocheck(seen->numbers, name, number) == 0 ? counts : NULL;
}

bool magnitudes_add(magnitudes *seen, const char *name, const qnt_observer *observer, const qnt_tensor *x,
                    size_t first, size_t n, failure *why) {
    if (n == 0)
        return true;
    const size_t channels = qnt_observer_channels(observer);
    magnitude_counts *counts = magnitudes_find(seen, name);
    if (!counts && !(counts = start_counts(seen, name, channels)))
        return failed_memory(why);
    return status_ok(guard_count(counts, observer, x, first, n), why);
}

void magnitudes_free(magnitudes *seen) {
    for (size_t i = 0; i < seen->count; i++)
        free(seen->tensors[i]);
    free(seen->tensors);
    json_decref(seen->numbers);
}
