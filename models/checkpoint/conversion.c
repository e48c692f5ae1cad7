#include "models/checkpoint/conversion.h"

#include <stdlib.h>

#include "formats/tensors/harmless.h"
#include "models/checkpoint/runnable.h"
#include "models/checkpoint/walk.h"
#include "support/progress.h"

static tensor_job copy_job(tensor_file *file, size_t shard, const tensor_entry *entry) {
    return (tensor_job){
        .file = file,
        .shard = shard,
        .inputs = {entry},
        .outputs = {{.name = entry->name, .suffix = "", .element = entry->element, .shape = entry->shape}},
        .output_count = 1,
    };
}

void copy_instead(tensor_job *job, const char *reason) {
    *job = copy_job(job->file, job->shard, job->inputs[0]);
    job->reason = reason;
    job->replanned = true;
}

static bool list_jobs(conversion *work, failure *why) {
    work->jobs = calloc(work->source.tensor_count, sizeof *work->jobs);
    if (!work->jobs)
        return failed_memory(why);
    for (size_t shard = 0; shard < work->source.shard_count; shard++) {
        tensor_file *file = work->source.shards[shard];
        if (!quantized_records_check(file, why))
            return false;
        for (const tensor_entry *entry = file->entries; entry < file->entries + file->count; entry++)
            work->jobs[work->job_count++] = copy_job(file, shard, entry);
    }
    return true;
}

bool conversion_open(conversion *work, const conversion_request *request, failure *why) {
    *work = (conversion){.request = *request};
    const size_t more = sizeof request->more_inputs / sizeof *request->more_inputs;
    return checkpoint_open(&work->source, request->input, why) &&
           (work->source.tensor_count > 0 || failed(why, "%s: it holds no tensors", request->input)) &&
           destination_plan(&work->target, &work->source, request->output, request->keep_split, why) &&
           (request->force || (destination_spares_inputs(&work->target, request->more_inputs, more, why) &&
                               destination_suits_folder(&work->target, !request->restores, why))) &&
           list_jobs(work, why);
}

static bool begin_output(conversion *work, failure *why) {
    for (tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
        destination_file *file = destination_of_shard(&work->target, job->shard);
        for (size_t part = 0; job->action != ACTION_SKIP && part < job->output_count; part++)
            if (!destination_add(file, &job->outputs[part], why))
                return false;
    }
    const bool quantizes = !work->request.restores;
    json_t *quantization = quantizes ? describe_quantization(work, why) : NULL;
    const bool ok = (quantization || !quantizes) && destination_begin(&work->target, quantization, why);
    json_decref(quantization);
    return ok;
}

/* An output that equals the input would pass for a quantized one. */
static bool check_some_work(const conversion *work, failure *why) {
    const tensor_job *largest = work->jobs;
    for (const tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
        if (job->action != ACTION_COPY)
            return true;
        largest = job->inputs[0]->size > largest->inputs[0]->size ? job : largest;
    }
    return failed(why, "%s: every tensor would be copied, as '%s' is: %s", work->source.path,
                  largest->inputs[0]->name, largest->reason);
}

static bool take_replanned(conversion *work) {
    bool any = false;
    for (tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
        any |= job->replanned;
        job->replanned = false;
    }
    return any;
}

/* A header comes before its data, but only the data shows that a tensor is better left alone. That is rare
 * enough to write everything again, rather than to read everything twice. */
static bool write_until_settled(conversion *work, converter *convert, const void *context, workers *team,
                                failure *why) {
    while (check_some_work(work, why) && begin_output(work, why) &&
           walk_jobs(work, convert, context, team, why)) {
        if (!take_replanned(work))
            return destination_commit(&work->target, why);
        destination_close(&work->target);
        if (!destination_plan(&work->target, &work->source, work->request.output, work->request.keep_split,
                              why))
            break;
    }
    return false;
}

bool conversion_run(conversion *work, converter *convert, const void *context, failure *why) {
    workers team = workers_start(work->request.threads);
    const bool ok = work->request.dry_run
                        ? walk_jobs(work, convert, context, &team, why) && check_some_work(work, why)
                        : write_until_settled(work, convert, context, &team, why);
    workers_stop(&team);
    progress_clear();
    return ok;
}

bool conversion_has_lone_tensor(const conversion *work) {
    return checkpoint_is_lone_tensor(&work->source) || work->target.container->is_bare;
}

void conversion_close(conversion *work) {
    for (size_t i = 0; i < work->job_count; i++) {
        json_decref(work->jobs[i].unstored_params);
        free(work->jobs[i].restored_name);
    }
    free(work->jobs);
    destination_close(&work->target);
    checkpoint_close(&work->source);
    *work = (conversion){0};
}

size_t count_jobs(const conversion *work, job_action action) {
    size_t count = 0;
    for (size_t i = 0; i < work->job_count; i++)
        count += work->jobs[i].action == action;
    return count;
}
