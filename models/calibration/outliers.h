/* Puts each range of a table to the guard, and words the refusal. */
#ifndef QNT_MODELS_CALIBRATION_OUTLIERS_H
#define QNT_MODELS_CALIBRATION_OUTLIERS_H

#include "models/calibration/magnitudes.h"

/* Fails, with the tensor and the ways out, if a range of the table loses the ordinary values. */
bool refuse_outliers(const magnitudes *seen, json_t *table, const qnt_encoding *encoding, failure *why);

#endif
