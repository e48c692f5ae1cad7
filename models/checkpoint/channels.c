#include "models/checkpoint/channels.h"

#include <stdlib.h>

#include "base/numbers.h"

channel_map map_channels(const quantized_form *form, weight_axes axes) {
    const quantized_form stored = stored_form(form);
    size_t axis = (size_t)axes.output;
    if (has_moved_axis(form) && axes.output >= form->encoding.axis)
        axis = axes.output == form->encoding.axis ? stored.shape.rank - 1 : axis - 1;
    channel_map map = {.span = shape_count(&form->shape), .count = stored.shape.dims[axis], .run = 1};
    while (++axis < stored.shape.rank)
        map.run *= stored.shape.dims[axis];
    if (axes.experts)
        map.span /= form->shape.dims[0];
    return map;
}

static size_t channel_of(const channel_map *map, size_t element) {
    return element / map->span * map->count + element / map->run % map->count;
}

bool channel_sums_start(channel_sums *sums, const channel_map *map, size_t first, size_t count,
                        failure *why) {
    const size_t last = first + count - 1;
    const size_t round = map->count * map->run; /* after this many elements, a span's channels come again */
    const bool in_order = round == map->span || first / round == last / round;
    sums->first = in_order ? channel_of(map, first) : first / map->span * map->count;
    sums->count = (in_order ? channel_of(map, last) + 1 : (last / map->span + 1) * map->count) - sums->first;
    sums->signal = calloc(2 * sums->count, sizeof *sums->signal);
    sums->noise = sums->signal ? sums->signal + sums->count : NULL;
    return sums->signal || failed_memory(why);
}

static void add_columns(float *restrict signal, float *restrict noise, const void *values,
                        const float *restored, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float value = qnt_load_f32(values, i);
        signal[i] += value * value;
        noise[i] += (value - restored[i]) * (value - restored[i]);
    }
}

accuracy measure_by_channel(channel_sums *sums, const channel_map *map, size_t first, const void *values,
                            const float *restored, size_t count) {
    const bool columns = map->run == 1;
    const size_t stretch = columns ? map->count : map->run;
    accuracy total = columns ? accuracy_of_errors(values, restored, count) : (accuracy){0};
    for (size_t done = 0, step; done < count; done += step) {
        step = qnt_min_size(count - done, stretch - (first + done) % stretch);
        const size_t channel = channel_of(map, first + done) - sums->first;
        const void *part = qnt_source_at(values, done, QNT_FLOAT32);
        if (columns) {
            add_columns(sums->signal + channel, sums->noise + channel, part, restored + done, step);
            continue;
        }
        const accuracy row = accuracy_of_errors(part, restored + done, step);
        sums->signal[channel] += (float)row.signal;
        sums->noise[channel] += (float)row.noise;
        accuracy_add(&total, &row);
    }
    return total;
}

void channel_sums_add(channel_sums *total, const channel_sums *part) {
    for (size_t i = 0; i < part->count; i++) {
        total->signal[part->first - total->first + i] += part->signal[i];
        total->noise[part->first - total->first + i] += part->noise[i];
    }
}

double worst_channel_sqnr(const channel_sums *sums) {
    float worst = 0;
    for (size_t i = 0; i < sums->count; i++)
        if (sums->signal[i] > NEGLIGIBLE_CHANNEL && sums->noise[i] / sums->signal[i] > worst)
            worst = sums->noise[i] / sums->signal[i];
    return 10 * log10(1 / (double)worst);
}

void channel_sums_free(channel_sums *sums) {
    free(sums->signal);
    *sums = (channel_sums){0};
}
