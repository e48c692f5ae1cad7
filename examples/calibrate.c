/* Finds a scale for a stream of batches, in spite of an outlier and a NaN. */
#include <math.h>
#include <stdio.h>

#include <quantkern.h>

enum { BATCHES = 100, BATCH_SIZE = 1000 };

static void next_batch(int number, float values[BATCH_SIZE]) {
    for (int i = 0; i < BATCH_SIZE; i++)
        values[i] = (float)((number * BATCH_SIZE + i) % 513) / 128 - 2;
    if (number == 42) {
        values[0] = 1e6F;
        values[1] = NAN;
    }
}

int main(void) {
    const qnt_calibration calibration = {.method = QNT_METHOD_PERCENTILE, .percentile = 99.99};
    const qnt_encoding encoding = {.type = QNT_INT8, .scheme = QNT_SYMMETRIC};
    float values[BATCH_SIZE], scale = 0;
    const qnt_tensor batch = {.data = values, .type = QNT_FLOAT32, .rank = 1, .dims = {BATCH_SIZE}};

    qnt_observer *observer = NULL;
    qnt_status status = qnt_observer_create(&calibration, &observer);
    for (int number = 0; number < BATCHES && status == QNT_OK; number++) {
        next_batch(number, values);
        status = qnt_observe(observer, &batch, NULL);
    }
    if (status == QNT_OK)
        status = qnt_observer_choose_params(observer, &encoding, &scale, NULL, 1, NULL);
    qnt_observer_free(observer);

    if (status != QNT_OK) {
        fprintf(stderr, "quantkern: %s\n", qnt_status_string(status));
        return 1;
    }
    printf("codes cover +-%.3f\n", scale * 127);
    return 0;
}
