#include "quant/calibrate/state.h"
#include "quant/checks.h"

/* Without `bytes` it only measures. */
typedef struct state_writer {
    uint8_t *bytes;
    size_t size;
} state_writer;

static void save_fixed(state_writer *out, uint64_t value, size_t bytes) {
    for (size_t i = 0; out->bytes && i < bytes; i++)
        out->bytes[out->size + i] = (uint8_t)(value >> 8 * i);
    out->size += bytes;
}

static void save_varint(state_writer *out, uint64_t value) {
    for (; value >= 128; value >>= 7)
        save_fixed(out, value | 128, 1);
    save_fixed(out, value, 1);
}

static void save_double(state_writer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    save_fixed(out, value == value ? bits : 0x7FF8000000000000U, sizeof bits);
}

static void save_text(state_writer *out, const char *text) {
    for (; *text; text++)
        save_fixed(out, (uint8_t)*text, 1);
}

static void save_header(state_writer *out, qnt_state_kind kind, const qnt_calibration *calibration) {
    save_text(out, QNT_STATE_MAGIC);
    save_fixed(out, QNT_STATE_VERSION, 4);
    save_fixed(out, kind, 1);
    save_fixed(out, calibration->method, 1);
    save_fixed(out, calibration->rule, 1);
    save_fixed(out, (unsigned)calibration->per_channel | (unsigned)calibration->count_clipped << 1, 1);
    save_fixed(out, (uint32_t)calibration->axis, 4);
    save_fixed(out, calibration->bins, 4);
    save_double(out, calibration->percentile);
    save_double(out, calibration->alpha);
}

static void save_tally(state_writer *out, qnt_tally tally) {
    save_varint(out, tally.count);
    if (tally.count > 0) {
        save_double(out, tally.min);
        save_double(out, tally.max);
        save_double(out, tally.sum);
    }
}

static qnt_status save_histogram(state_writer *out, const qnt_histogram *histogram) {
    qnt_list list = {0};
    const qnt_status status = qnt_histogram_list(histogram, &list);
    const qnt_bin_count *bins = list.items;
    save_varint(out, list.count);
    for (size_t i = 0; i < list.count; i++) {
        save_varint(out, bins[i].bin - (i ? bins[i - 1].bin + 1 : 0));
        save_varint(out, bins[i].count);
    }
    qnt_list_free(&list);
    return status;
}

static void save_values(state_writer *out, qnt_reals values) {
    save_fixed(out, qnt_element_size(values.type), 1);
    for (size_t i = 0; i < values.n; i++) {
        if (values.type == QNT_FLOAT64)
            save_double(out, qnt_load_f64(values.data, i));
        else
            save_fixed(out, qnt_f32_bits(qnt_load_f32(values.data, i)), sizeof(float));
    }
}

static qnt_status save_channels(state_writer *out, const qnt_observer *observer) {
    QNT_REQUIRE(!observer->damaged, QNT_ERROR_MEMORY);
    const qnt_keeping keeping = qnt_keeping_of(&observer->calibration);
    save_varint(out, observer->count);
    for (size_t i = 0; i < observer->count; i++) {
        const qnt_channel *channel = &observer->channels[i];
        save_varint(out, channel->non_finite);
        save_tally(out, channel->latest);
        save_tally(out, channel->past.tally);
        save_varint(out, channel->past.batches);
        save_double(out, channel->past.mean_of_means);
        if (observer->calibration.method == QNT_METHOD_MOVING_AVERAGE) {
            save_double(out, channel->past.average_min);
            save_double(out, channel->past.average_max);
        }
        if (keeping == QNT_KEEP_HISTOGRAM)
            QNT_TRY(save_histogram(out, &channel->histogram));
        else if (keeping != QNT_KEEP_NOTHING)
            save_values(out, qnt_channel_values(channel));
    }
    return QNT_OK;
}

typedef qnt_status state_saver(state_writer *out, const void *subject);

static qnt_status save_one_observer(state_writer *out, const void *subject) {
    save_header(out, QNT_STATE_OF_OBSERVER, qnt_observer_calibration(subject));
    return save_channels(out, subject);
}

static qnt_status save_whole_set(state_writer *out, const void *subject) {
    save_header(out, QNT_STATE_OF_SET, qnt_observer_set_calibration(subject));
    save_varint(out, qnt_observer_set_size(subject));
    const char *name;
    const qnt_observer *observer;
    for (size_t i = 0; qnt_observer_set_entry(subject, i, &name, &observer) == QNT_OK; i++) {
        save_text(out, name);
        save_fixed(out, 0, 1);
        QNT_TRY(save_channels(out, observer));
    }
    return QNT_OK;
}

static qnt_status save_state(state_saver *save, const void *subject, void *buffer, size_t capacity,
                             size_t *size) {
    QNT_REQUIRE(subject && size, QNT_ERROR_NULL);
    state_writer out = {NULL, QNT_STATE_CHECKSUM_BYTES};
    QNT_TRY(save(&out, subject));
    if (buffer) {
        QNT_REQUIRE(capacity >= out.size, QNT_ERROR_BUFFER);
        out = (state_writer){buffer, 0};
        QNT_TRY(save(&out, subject));
        save_fixed(&out, qnt_state_checksum(buffer, out.size), QNT_STATE_CHECKSUM_BYTES);
    }
    *size = out.size;
    return QNT_OK;
}

qnt_status qnt_observer_save(const qnt_observer *observer, void *buffer, size_t capacity, size_t *size) {
    return save_state(save_one_observer, observer, buffer, capacity, size);
}

qnt_status qnt_observer_set_save(const qnt_observer_set *set, void *buffer, size_t capacity, size_t *size) {
    return save_state(save_whole_set, set, buffer, capacity, size);
}
