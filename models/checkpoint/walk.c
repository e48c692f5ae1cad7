#include "models/checkpoint/walk.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "support/progress.h"

enum { BATCH_TENSORS = 256, BATCH_ELEMENTS = 1 << 21, SMALL_ELEMENTS = 1 << 19, COPY_BYTES = 1 << 20 };

/* One large tensor, or a run of small ones from one file. */
typedef struct job_batch {
    const conversion *work;
    converter *convert;
    const void *context;
    size_t count;
    tensor_job *jobs[BATCH_TENSORS];
    tensor_data data[BATCH_TENSORS][PART_COUNT];
} job_batch;

static bool has_work(const conversion *work, const tensor_job *job) {
    return job->action != ACTION_SKIP && !(work->request.dry_run && job->action == ACTION_COPY);
}

static size_t elements_of(const tensor_job *job) {
    return job->action == ACTION_DEQUANTIZE ? shape_count(&job->form.shape) : job->inputs[0]->count;
}

/* In steps, since a signal has to wait for the write that is under way. */
static bool copy_tensor(const tensor_job *job, const tensor_data *data, failure *why) {
    const uint8_t *bytes = data->tensor.data;
    const size_t size = job->inputs[0]->size;
    for (size_t at = 0, step; at < size; at += step) {
        step = qnt_min_size(COPY_BYTES, size - at);
        tensor_stream(data, at, step);
        if (!slot_write(&job->outputs[0], at, bytes + at, step, why))
            return false;
        progress_advance(step * 8 / job->inputs[0]->element->bits);
    }
    return true;
}

static bool run_job(void *context, size_t index, workers *team, failure *why) {
    job_batch *batch = context;
    tensor_job *job = batch->jobs[index];
    job->accuracy = (accuracy){0};
    const bool ok = job->action == ACTION_COPY
                        ? copy_tensor(job, batch->data[index], why)
                        : batch->convert(batch->work, batch->context, job, batch->data[index], team, why);
    return ok || failed_in_tensor(why, job->file, job->inputs[0]);
}

static bool load_inputs(const tensor_job *job, tensor_data data[PART_COUNT], failure *why) {
    qnt_type blocks;
    if (job->action == ACTION_QUANTIZE && !element_is_blocks(job->inputs[0]->element, &blocks))
        return tensor_load_real(job->file, job->inputs[0], &data[0], why);
    for (size_t part = 0; part < PART_COUNT && job->inputs[part]; part++)
        if (!tensor_load(job->file, job->inputs[part], &data[part], why))
            return false;
    return true;
}

static bool run_batch(job_batch *batch, workers *team, failure *why) {
    bool ok = true;
    for (size_t i = 0; ok && i < batch->count; i++)
        ok = load_inputs(batch->jobs[i], batch->data[i], why);
    ok = ok && (batch->count == 1 ? run_job(batch, 0, team, why)
                                  : workers_run(team, batch->count, run_job, batch, why));
    for (size_t part = 0; part < PART_COUNT; part++)
        for (size_t i = 0; i < batch->count; i++)
            tensor_unload(&batch->data[i][part]);
    return ok;
}

/* Takes jobs from *next on, and returns their elements. */
static size_t gather_batch(conversion *work, size_t *next, job_batch *batch) {
    const tensor_file *file = work->jobs[*next].file;
    size_t elements = 0;
    for (batch->count = 0; *next < work->job_count && work->jobs[*next].file == file; ++*next) {
        tensor_job *job = &work->jobs[*next];
        if (!has_work(work, job))
            continue;
        if (batch->count == BATCH_TENSORS || elements >= BATCH_ELEMENTS ||
            (batch->count > 0 &&
             qnt_max_size(elements_of(job), elements_of(batch->jobs[0])) > SMALL_ELEMENTS))
            break;
        batch->jobs[batch->count++] = job;
        elements += elements_of(job);
    }
    return elements;
}

bool walk_jobs(conversion *work, converter *convert, const void *context, workers *team, failure *why) {
    job_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return failed_memory(why);
    batch->work = work;
    batch->convert = convert;
    batch->context = context;
    uint64_t total = 0;
    for (size_t i = 0; i < work->job_count; i++)
        total += has_work(work, &work->jobs[i]) ? elements_of(&work->jobs[i]) : 0;

    bool ok = true;
    uint64_t done = 0;
    for (size_t next = 0; ok && next < work->job_count;) {
        tensor_file *file = work->jobs[next].file;
        progress_show(done, total, work->jobs[next].inputs[0]->name);
        done += gather_batch(work, &next, batch);
        ok = run_batch(batch, team, why);
        if (next == work->job_count || work->jobs[next].file != file)
            tensor_file_release(file);
    }
    free(batch);
    return ok;
}
