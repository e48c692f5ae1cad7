/* The guard's counts for each tensor of a run, by name. */
#ifndef QNT_MODELS_CALIBRATION_MAGNITUDES_H
#define QNT_MODELS_CALIBRATION_MAGNITUDES_H

#include <jansson.h>

#include "models/calibration/guard.h"
#include "support/failure.h"

/* Start it zeroed. */
typedef struct magnitudes {
    json_t *numbers; /* each name's place in `tensors` */
    magnitude_counts **tensors;
    size_t count;
    bool with_states; /* whose values are not counted */
} magnitudes;

/* Takes what qnt_observe_part has just accepted for that observer. */
bool magnitudes_add(magnitudes *seen, const char *name, const qnt_observer *observer, const qnt_tensor *x,
                    size_t first, size_t n, failure *why);
void magnitudes_free(magnitudes *seen);

/* One for each channel, or NULL if nothing was added under that name. */
magnitude_counts *magnitudes_find(const magnitudes *seen, const char *name);

#endif
