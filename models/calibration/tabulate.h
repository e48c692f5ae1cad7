/* Makes the calibration table that formats/calibration/table.h reads. */
#ifndef QNT_MODELS_CALIBRATION_TABULATE_H
#define QNT_MODELS_CALIBRATION_TABULATE_H

#include <jansson.h>

#include "quantkern/calibrate.h"
#include "support/failure.h"

/* It holds nothing that depends on how the data was cut into batches. NULL on failure, which names a tensor
 * that has no finite value. */
json_t *calibration_tabulate(const qnt_observer_set *set, const qnt_encoding *encoding,
                             const qnt_threads *threads, failure *why);

#endif
