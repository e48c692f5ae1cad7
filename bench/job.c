#include "bench/job.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xxhash.h>

#include "bench/problems/affine.h"

static bench_task *task_of(bench_job *job) { return (bench_task *)job; }

static _Noreturn void abandon(bench_task *task, bench_outcome outcome, const char *cause,
                              const char *detail) {
    snprintf(task->failure, sizeof task->failure, "%s%s", cause, detail);
    longjmp(task->abandon, (int)outcome);
}

_Noreturn void bench_abandon(bench_job *job, bench_outcome outcome, const char *cause) {
    abandon(task_of(job), outcome, cause, "");
}

/* An older release refuses the types, options and tiers that came after it. */
static bench_outcome outcome_of(const bench_task *task, qnt_status status) {
    const bool too_new = status == QNT_ERROR_TYPE || status == QNT_ERROR_OPTION ||
                         status == QNT_ERROR_ISA_UNKNOWN || status == QNT_ERROR_ISA_UNSUPPORTED;
    return task->library && too_new ? BENCH_LACKING : BENCH_BROKEN;
}

void bench_require(bench_job *job, qnt_status status) {
    if (status != QNT_OK)
        abandon(task_of(job), outcome_of(task_of(job), status), qnt_status_string(status), "");
}

bench_any_function *bench_function(bench_job *job, const char *name, bench_any_function *linked) {
    bench_task *task = task_of(job);
    if (!task->library)
        return linked;
    char prefixed[256];
    snprintf(prefixed, sizeof prefixed, "%s%s", task->prefix, name);
    void *symbol = dlsym(task->library, prefixed);
    if (!symbol)
        abandon(task, BENCH_LACKING, "no function ", name);
    return (bench_any_function *)symbol;
}

void *bench_memory(bench_job *job, size_t bytes) {
    bench_task *task = task_of(job);
    void *block = NULL;
    if (task->block_count == BENCH_MAX_BLOCKS)
        abandon(task, BENCH_BROKEN, "too many blocks of memory", "");
    if (posix_memalign(&block, 64, bytes ? bytes : 1) != 0)
        abandon(task, BENCH_BROKEN, "out of memory", "");
    task->blocks[task->block_count++] = block;
    return memset(block, 0, bytes);
}

void *bench_state(bench_job *job, size_t bytes) { return task_of(job)->state = bench_memory(job, bytes); }

static void *take(bench_task *task, bench_arena *arena, qnt_type type, size_t n, bench_values *values,
                  bench_data data, size_t *traffic) {
    if (values && data == BENCH_VALUES) {
        task->takes_values = true;
        data = task->size->data;
    }
    const bench_buffer *buffer = bench_arena_take(arena, type, n, task->size->misaligned, values, data);
    if (!buffer)
        abandon(task, BENCH_BROKEN, "too many buffers, too large a buffer, or a broken block", "");
    if (traffic)
        *traffic += buffer->bytes;
    return buffer->data;
}

const void *bench_input(bench_job *job, qnt_type type, size_t n, bench_data data) {
    bench_task *task = task_of(job);
    if (data != BENCH_BITS && qnt_type_describe(type)->kind != QNT_KIND_REAL)
        abandon(task, BENCH_BROKEN, "only BENCH_BITS can fill ", qnt_type_describe(type)->name);
    return take(task, &task->buffers->inputs, type, n, task->buffers->values, data, &job->bytes_read);
}

void *bench_custom_input(bench_job *job, qnt_type type, size_t n) {
    bench_task *task = task_of(job);
    return take(task, &task->buffers->inputs, type, n, NULL, BENCH_BITS, &job->bytes_read);
}

const float *bench_source_values(bench_job *job, size_t n) {
    bench_task *task = task_of(job);
    return take(task, &task->buffers->sources, QNT_FLOAT32, n, task->buffers->values, BENCH_VALUES, NULL);
}

void *bench_output(bench_job *job, qnt_type type, size_t n) {
    bench_task *task = task_of(job);
    return take(task, &task->buffers->outputs, type, n, NULL, BENCH_BITS, &job->bytes_written);
}

float bench_magnitude(const bench_job *job) {
    return bench_values_magnitude(((const bench_task *)job)->buffers->values);
}

const qnt_threads *bench_threads(bench_job *job) {
    task_of(job)->takes_threads = true;
    return task_of(job)->threads;
}

void bench_offer(bench_job *job, const char *operation, const void *problem, size_t bytes) {
    bench_task *task = task_of(job);
    task->problem = memcpy(bench_memory(job, bytes), problem, bytes);
    task->operation = operation;
}

void bench_offer_yardstick(bench_job *job, const float *x, size_t n) {
    bench_task *task = task_of(job);
    const bench_affine_problem problem = {
        .input = {x, QNT_FLOAT32, 2, {1, n}},
        .output_type = QNT_INT8,
        .output = take(task, &task->buffers->sources, QNT_INT8, n, NULL, BENCH_BITS, NULL),
        .scales = bench_memory(job, sizeof(float)),
        .zero_points = bench_memory(job, sizeof(int32_t)),
        .groups = 1,
    };
    problem.scales[0] = bench_magnitude(job) / 127;
    task->yardstick = memcpy(bench_memory(job, sizeof problem), &problem, sizeof problem);
}

bench_outcome bench_task_open(bench_task *task) {
    bench_job *job = &task->job;
    job->config = task->source->config;
    job->dims = task->size->dims;
    job->n = job->dims[0];
    job->elements = (double)job->n;
    bench_buffers_rewind(task->buffers);
    switch (setjmp(task->abandon)) {
    case 0: break;
    case BENCH_LACKING: return BENCH_LACKING;
    default: return BENCH_BROKEN;
    }
    task->set_isa = task->source->flags & BENCH_OWN ? qnt_set_isa : BENCH_FUNCTION(job, qnt_set_isa);
    bench_require(job, task->set_isa(task->tier));
    task->call = task->source->set_up(job);
    task->outputs = task->buffers->outputs;
    if (!task->outputs.count)
        abandon(task, BENCH_BROKEN, "the case has no output to check", "");
    return BENCH_READY;
}

void bench_task_close(bench_task *task) {
    if (task->job.tear_down)
        task->job.tear_down(task->state);
    task->job.tear_down = NULL;
    while (task->block_count)
        free(task->blocks[--task->block_count]);
}

void bench_task_clear_outputs(const bench_task *task) {
    for (size_t i = 0; i < task->outputs.count; i++)
        memset(task->outputs.buffers[i].data, 0, task->outputs.buffers[i].bytes);
}

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double bench_real_time(void) { return read_clock(CLOCK_MONOTONIC); }
double bench_cpu_time(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

bench_outcome bench_task_check(bench_task *task, uint64_t *digest) {
    bench_task_clear_outputs(task);
    const bench_clocks start = {bench_real_time(), bench_cpu_time()};
    qnt_status status = task->call(task->state);
    task->first_call = (bench_clocks){bench_real_time() - start.real, bench_cpu_time() - start.cpu};
    if (status == QNT_OK && task->job.collect)
        status = task->job.collect(task->state);
    if (status != QNT_OK) {
        snprintf(task->failure, sizeof task->failure, "%s", qnt_status_string(status));
        return outcome_of(task, status);
    }
    const bench_arena *outputs = &task->outputs;
    *digest = 0;
    for (size_t i = 0; i < outputs->count; i++)
        *digest = XXH3_64bits_withSeed(outputs->buffers[i].data, outputs->buffers[i].bytes, *digest);
    return BENCH_READY;
}

void bench_task_select(const bench_task *task) { task->set_isa(task->tier); }

void bench_task_repeat(const bench_task *task, size_t calls) {
    bench_call *const call = task->call;
    void *const state = task->state;
    while (calls--)
        call(state);
}
