/* The error of each output channel, which a whole tensor's can hide. Each task sums its own run of elements,
 * and the sums are joined in the tasks' order, so the threads change no bit. */
#ifndef QNT_MODELS_CHECKPOINT_CHANNELS_H
#define QNT_MODELS_CHECKPOINT_CHANNELS_H

#include "formats/tensors/quantized.h"
#include "models/checkpoint/accuracy.h"
#include "models/checkpoint/roles.h"

/* Stored element i is in channel i / span * count + i / run % count. A span is one expert. */
typedef struct channel_map {
    size_t span, count, run;
} channel_map;

channel_map map_channels(const quantized_form *form, weight_axes axes);

/* All zeros is none. */
typedef struct channel_sums {
    size_t first, count;
    float *signal, *noise;
} channel_sums;

/* Zeroed sums for the channels that a run of elements reaches. */
bool channel_sums_start(channel_sums *sums, const channel_map *map, size_t first, size_t count, failure *why);

/* accuracy_of_errors for the elements from `first` on, which also adds to their channels' sums. */
accuracy measure_by_channel(channel_sums *sums, const channel_map *map, size_t first, const void *values,
                            const float *restored, size_t count);

void channel_sums_add(channel_sums *total, const channel_sums *part);

/* The least SQNR in decibels, or infinity. */
double worst_channel_sqnr(const channel_sums *sums);

void channel_sums_free(channel_sums *sums);

#endif
