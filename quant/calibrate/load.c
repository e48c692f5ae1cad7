/* A right checksum proves nothing about where a state came from, so all that the searches rely on is checked.
 */
#include "quant/calibrate/state.h"
#include "quant/checks.h"

/* Reading past the end gives zeros and sets `failed`. */
typedef struct state_reader {
    const uint8_t *next;
    size_t left;
    bool failed;
} state_reader;

static uint64_t load_fixed(state_reader *in, size_t bytes) {
    in->failed |= in->left < bytes;
    if (in->failed)
        return 0;
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value |= (uint64_t)*in->next++ << 8 * i;
    in->left -= bytes;
    return value;
}

static uint64_t load_varint(state_reader *in, uint64_t most) {
    uint64_t value = 0, byte = 128;
    for (int shift = 0; byte >= 128 && shift < 63; shift += 7) {
        byte = load_fixed(in, 1);
        value |= (byte & 127) << shift;
    }
    in->failed |= byte >= 128 || value > most;
    return in->failed ? 0 : value;
}

static double load_double(state_reader *in) {
    const uint64_t bits = load_fixed(in, sizeof bits);
    return qnt_load_f64(&bits, 0);
}

static void load_range(state_reader *in, double *min, double *max) {
    *min = load_double(in) + 0.0;
    *max = load_double(in) + 0.0;
    in->failed |= !(qnt_is_finite_double(*min) && qnt_is_finite_double(*max) && *min <= *max);
}

static qnt_status load_header(const void *data, size_t size, qnt_state_kind kind, state_reader *in,
                              qnt_calibration *calibration) {
    QNT_REQUIRE(data || size == 0, QNT_ERROR_NULL);
    QNT_REQUIRE(size >= QNT_STATE_MAGIC_BYTES + QNT_STATE_CHECKSUM_BYTES, QNT_ERROR_FORMAT);
    *in = (state_reader){data, size - QNT_STATE_CHECKSUM_BYTES, false};
    state_reader trailer = {in->next + in->left, QNT_STATE_CHECKSUM_BYTES, false};
    for (size_t i = 0; i < QNT_STATE_MAGIC_BYTES; i++)
        QNT_REQUIRE(load_fixed(in, 1) == (uint8_t)QNT_STATE_MAGIC[i], QNT_ERROR_FORMAT);
    QNT_REQUIRE(load_fixed(&trailer, QNT_STATE_CHECKSUM_BYTES) ==
                    qnt_state_checksum(data, size - QNT_STATE_CHECKSUM_BYTES),
                QNT_ERROR_FORMAT);
    const uint64_t version = load_fixed(in, 4);
    QNT_REQUIRE(version <= QNT_STATE_VERSION, QNT_ERROR_VERSION);
    QNT_REQUIRE(version > 0 && load_fixed(in, 1) == kind, QNT_ERROR_FORMAT);
    qnt_calibration stored = {0};
    stored.method = (qnt_method)load_fixed(in, 1);
    stored.rule = (qnt_percentile_rule)load_fixed(in, 1);
    const uint64_t flags = load_fixed(in, 1);
    stored.per_channel = flags & 1;
    stored.count_clipped = flags & 2;
    stored.axis = (int32_t)load_fixed(in, 4);
    stored.bins = (uint32_t)load_fixed(in, 4);
    stored.percentile = load_double(in);
    stored.alpha = load_double(in);
    return !in->failed && flags < 4 && qnt_check_calibration(&stored, calibration) == QNT_OK
               ? QNT_OK
               : QNT_ERROR_FORMAT;
}

static void load_tally(state_reader *in, uint64_t most, qnt_tally *tally) {
    tally->count = load_varint(in, most);
    if (tally->count > 0) {
        load_range(in, &tally->min, &tally->max);
        tally->sum = load_double(in);
    }
}

static qnt_status load_histogram(state_reader *in, qnt_channel *channel) {
    uint64_t uncounted = qnt_channel_finite(channel);
    uint32_t bin = 0;
    for (uint64_t left = load_varint(in, QNT_BINS); left > 0; left--, bin++) {
        bin += (uint32_t)load_varint(in, QNT_BINS);
        const uint64_t count = load_varint(in, uncounted);
        QNT_REQUIRE(count > 0 && bin < QNT_BINS && qnt_f32_is_finite(qnt_f32_from_bits(bin << QNT_BIN_SHIFT)),
                    QNT_ERROR_FORMAT);
        QNT_TRY(qnt_histogram_add(&channel->histogram, bin, count));
        uncounted -= count;
    }
    return QNT_OK;
}

static qnt_status load_values(state_reader *in, qnt_keeping keeping, qnt_channel *channel) {
    const size_t size = (size_t)load_fixed(in, 1);
    QNT_REQUIRE(size == sizeof(float) || (size == sizeof(double) && keeping == QNT_KEEP_DOUBLES),
                QNT_ERROR_FORMAT);
    QNT_REQUIRE(qnt_channel_finite(channel) <= in->left / size, QNT_ERROR_FORMAT);
    const size_t n = (size_t)qnt_channel_finite(channel);
    channel->value_type = size == sizeof(float) ? QNT_FLOAT32 : QNT_FLOAT64;
    QNT_TRY(qnt_list_reserve(&channel->values, n, size));
    channel->values.count = n;
    for (size_t i = 0; i < n; i++) {
        if (size == sizeof(float))
            qnt_store_i32(channel->values.items, i, (int32_t)load_fixed(in, size));
        else
            qnt_store_f64(channel->values.items, i, load_double(in));
        QNT_REQUIRE(qnt_is_finite_double(qnt_reals_at(qnt_channel_values(channel), i)), QNT_ERROR_FORMAT);
    }
    return QNT_OK;
}

static qnt_status load_channel(state_reader *in, const qnt_calibration *calibration, qnt_channel *channel) {
    qnt_history *past = &channel->past;
    channel->non_finite = load_varint(in, QNT_MOST_OBSERVED);
    load_tally(in, QNT_MOST_OBSERVED - channel->non_finite, &channel->latest);
    load_tally(in, QNT_MOST_OBSERVED - channel->non_finite - channel->latest.count, &past->tally);
    past->batches = load_varint(in, past->tally.count);
    past->mean_of_means = load_double(in);
    if (calibration->method == QNT_METHOD_MOVING_AVERAGE)
        load_range(in, &past->average_min, &past->average_max);
    QNT_REQUIRE(!in->failed && (past->batches > 0 || past->tally.count == 0), QNT_ERROR_FORMAT);
    const qnt_keeping keeping = qnt_keeping_of(calibration);
    if (keeping == QNT_KEEP_NOTHING)
        return QNT_OK;
    return keeping == QNT_KEEP_HISTOGRAM ? load_histogram(in, channel) : load_values(in, keeping, channel);
}

static qnt_status load_channels(state_reader *in, qnt_observer *observer) {
    const size_t smallest_channel = 12;
    const size_t count = (size_t)load_varint(in, in->left / smallest_channel);
    QNT_REQUIRE(!in->failed && (observer->calibration.per_channel || count == 1), QNT_ERROR_FORMAT);
    QNT_TRY(qnt_observer_fix_channels(observer, count));
    for (size_t i = 0; i < count; i++)
        QNT_TRY(load_channel(in, &observer->calibration, &observer->channels[i]));
    return QNT_OK;
}

static qnt_status load_entries(state_reader *in, qnt_observer_set *set) {
    const size_t count = (size_t)load_varint(in, in->left);
    for (size_t i = 0; i < count; i++) {
        const char *name = (const char *)in->next;
        while (load_fixed(in, 1) != 0) {
        }
        QNT_REQUIRE(!in->failed, QNT_ERROR_FORMAT);
        qnt_observer *observer;
        QNT_TRY(qnt_observer_set_get(set, name, &observer));
        const bool repeated = qnt_observer_set_size(set) == i;
        QNT_REQUIRE(!repeated, QNT_ERROR_FORMAT);
        QNT_TRY(load_channels(in, observer));
    }
    return QNT_OK;
}

static qnt_status load_verdict(const state_reader *in, qnt_status status) {
    return status == QNT_OK && (in->failed || in->left > 0) ? QNT_ERROR_FORMAT : status;
}

qnt_status qnt_observer_load(const void *data, size_t size, qnt_observer **observer) {
    state_reader in;
    qnt_calibration calibration;
    qnt_observer *made;
    QNT_REQUIRE(observer, QNT_ERROR_NULL);
    QNT_TRY(load_header(data, size, QNT_STATE_OF_OBSERVER, &in, &calibration));
    QNT_TRY(qnt_observer_create(&calibration, &made));
    const qnt_status status = load_verdict(&in, load_channels(&in, made));
    if (status == QNT_OK)
        *observer = made;
    else
        qnt_observer_free(made);
    return status;
}

qnt_status qnt_observer_set_load(const void *data, size_t size, qnt_observer_set **set) {
    state_reader in;
    qnt_calibration calibration;
    qnt_observer_set *made;
    QNT_REQUIRE(set, QNT_ERROR_NULL);
    QNT_TRY(load_header(data, size, QNT_STATE_OF_SET, &in, &calibration));
    QNT_TRY(qnt_observer_set_create(&calibration, &made));
    const qnt_status status = load_verdict(&in, load_entries(&in, made));
    if (status == QNT_OK)
        *set = made;
    else
        qnt_observer_set_free(made);
    return status;
}
