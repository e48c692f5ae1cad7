/* Streams batches and saved states into one set of observers. */
#ifndef QNT_MODELS_CALIBRATION_GATHER_H
#define QNT_MODELS_CALIBRATION_GATHER_H

#include "models/calibration/magnitudes.h"
#include "models/calibration/settings.h"

/* Also adds the batches to `seen`. NULL on failure. */
qnt_observer_set *gather(const calibrate_settings *settings, const string_list *paths,
                         const qnt_threads *threads, magnitudes *seen, failure *why);

#endif
