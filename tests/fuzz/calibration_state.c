/* Saved observers: whatever loads must answer queries, merge, and save to something that loads again. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "models/calibration/tabulate.h"
#include "quant/calibrate/state.h"

static void check_ranges(const qnt_observer *observer) {
    for (size_t channel = 0; channel < qnt_observer_channels(observer); channel++) {
        const qnt_code_width width = {.bits = 3, .scheme = channel % 2 ? QNT_SYMMETRIC : QNT_ASYMMETRIC};
        double scale = 1;
        int32_t zero_point;
        const qnt_status status = qnt_observer_params(observer, channel, &width, &scale, &zero_point);
        assert((status == QNT_OK || status == QNT_ERROR_EMPTY) && scale > 0);
    }
}

static void use_set(qnt_observer_set *set) {
    size_t size;
    qnt_observer_set *copy;
    qnt_status status = qnt_observer_set_save(set, NULL, 0, &size);
    uint8_t *saved = malloc(size);
    assert(status == QNT_OK && saved);
    qnt_observer_set_save(set, saved, size, &size);
    status = qnt_observer_set_load(saved, size, &copy);
    assert(status == QNT_OK);
    free(saved);
    qnt_observer_set_merge(set, copy);
    qnt_observer_set_free(copy);
    failure why;
    json_decref(
        calibration_tabulate(set, &(qnt_encoding){.type = QNT_INT4, .scheme = QNT_SYMMETRIC}, NULL, &why));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* No mutation would survive the checksum, so it is put right. */
    uint8_t *state = malloc(size + 1);
    assert(state);
    memcpy(state, data, size);
    if (size >= QNT_STATE_CHECKSUM_BYTES) {
        const uint32_t checksum = qnt_state_checksum(state, size - QNT_STATE_CHECKSUM_BYTES);
        memcpy(state + size - QNT_STATE_CHECKSUM_BYTES, &checksum, sizeof checksum);
    }
    qnt_observer_set *set = NULL;
    qnt_observer *observer = NULL;
    if (qnt_observer_set_load(state, size, &set) == QNT_OK)
        use_set(set);
    if (qnt_observer_load(state, size, &observer) == QNT_OK) {
        check_ranges(observer);
        const float values[] = {1, -2, 0};
        qnt_observe(observer, &(qnt_tensor){values, QNT_FLOAT32, 2, {1, 3}}, NULL);
        check_ranges(observer);
    }
    qnt_observer_set_free(set);
    qnt_observer_free(observer);
    free(state);
    return 0;
}
