/* The whole of `quantkern calibrate`: from batches and states to a table and a state. */
#ifndef QNT_MODELS_CALIBRATION_JOB_H
#define QNT_MODELS_CALIBRATION_JOB_H

#include <jansson.h>

#include "models/calibration/settings.h"

/* Writes the outputs and returns the table. NULL on failure, and then no file has changed. */
json_t *calibrate_files(const calibrate_settings *settings, failure *why);

#endif
