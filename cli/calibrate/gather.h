/* Streams batches and saved states into one set of observers. */
#ifndef QNT_CLI_CALIBRATE_GATHER_H
#define QNT_CLI_CALIBRATE_GATHER_H

#include "quantkern/calibrate.h"
#include "support/failure.h"
#include "support/globs.h"

typedef struct gather_settings {
    qnt_calibration calibration;
    bool method_given; /* if not, it is the first state's; so is the axis, unless one is given */
    string_list include, exclude;
    const qnt_threads *threads;
} gather_settings;

/* NULL on failure. */
qnt_observer_set *gather(const string_list *paths, const gather_settings *settings, failure *why);

#endif
