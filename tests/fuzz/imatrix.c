/* An importance matrix, in either format. Each entry that is accepted must be found, and fit the kernels. */
#include <math.h>
#include <stdlib.h>

#include "formats/imatrix.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    failure why;
    imatrix matrix;
    if (!imatrix_parse(&matrix, data, size, "input", &why))
        return 0;
    for (const imatrix_entry *entry = matrix.entries; entry < matrix.entries + matrix.count; entry++) {
        if (imatrix_find(&matrix, entry->name) != entry)
            abort();
        for (size_t i = 0; i < entry->count; i++)
            if (!isfinite(entry->weights[i]) || entry->weights[i] < 0)
                abort();
    }
    imatrix_free(&matrix);
    return 0;
}
