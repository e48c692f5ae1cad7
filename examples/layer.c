/* Builds an int8 layer from float weights in the program's own memory, and runs it on the program's own
 * threads. The library allocates nothing. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include <quantkern.h>

enum { WORKERS = 2, ROWS = 512, INPUTS = 256, OUTPUTS = 64 };

typedef struct work {
    qnt_task *task;
    void *job;
    size_t count;
    atomic_size_t next_index, next_worker;
} work;

static void *take_tasks(void *argument) {
    work *shared = argument;
    const size_t worker = shared->next_worker++;
    for (size_t index = shared->next_index++; index < shared->count; index = shared->next_index++)
        shared->task(shared->job, index, worker);
    return NULL;
}

/* A real program would hand the tasks to its thread pool. */
static void parallel_for(void *context, size_t count, qnt_task *task, void *job) {
    (void)context;
    work shared = {.task = task, .job = job, .count = count};
    pthread_t others[WORKERS - 1];
    size_t started = 0;
    while (started < WORKERS - 1 && pthread_create(&others[started], NULL, take_tasks, &shared) == 0)
        started++;
    take_tasks(&shared);
    while (started > 0)
        pthread_join(others[--started], NULL);
}

int main(void) {
    static float weights[OUTPUTS][INPUTS], bias[OUTPUTS];
    static uint8_t x[ROWS][INPUTS], y[ROWS][OUTPUTS], memory[1 << 17];
    for (int output = 0; output < OUTPUTS; output++) {
        weights[output][output] = 2;
        bias[output] = -5;
        x[ROWS - 1][output] = (uint8_t)(20 * output);
    }

    /* y = relu(2 x - 5), with x in steps of 0.1 and y in steps of 0.5. */
    const qnt_layer_spec spec = {
        .input_channels = INPUTS,
        .output_channels = OUTPUTS,
        .input_type = QNT_UINT8,
        .input_scale = 0.1F,
        .weights = weights,
        .weight_type = QNT_FLOAT32,
        .bias = bias,
        .activation = QNT_ACTIVATION_RELU,
        .output_type = QNT_UINT8,
        .output_scale = 0.5F,
    };
    const qnt_threads threads = {.parallel_for = parallel_for, .workers = WORKERS};

    /* qnt_layer_size tells how much memory is enough. */
    qnt_layer *layer = NULL;
    qnt_status status = qnt_layer_create(&spec, memory, sizeof memory, &layer);
    if (status == QNT_OK)
        status = qnt_layer_multiply(layer, x, ROWS, 0, y, 0, &threads);
    if (status != QNT_OK) {
        fprintf(stderr, "quantkern: %s\n", qnt_status_string(status));
        return 1;
    }
    const uint8_t *last = y[ROWS - 1];
    printf("0 2 4 6 -> %g %g %g %g\n", last[0] * 0.5, last[1] * 0.5, last[2] * 0.5, last[3] * 0.5);
    return 0;
}
