#include "cli/quantize/conversion.h"

#include <stdlib.h>

#include "cli/quantize/walk.h"

static bool list_jobs(conversion *work, failure *why) {
    if (work->source.tensor_count == 0)
        return failed(why, "%s: it holds no tensors", work->source.path);
    work->jobs = calloc(work->source.tensor_count, sizeof *work->jobs);
    if (!work->jobs)
        return failed_memory(why);
    for (size_t shard = 0; shard < work->source.shard_count; shard++) {
        tensor_file *file = work->source.shards[shard];
        if (!quantized_records_check(file, why))
            return false;
        for (const tensor_entry *entry = file->entries; entry < file->entries + file->count; entry++)
            work->jobs[work->job_count++] = (tensor_job){
                .file = file,
                .target = destination_of_shard(&work->target, shard),
                .inputs = {entry},
                .outputs =
                    {{.name = entry->name, .suffix = "", .element = entry->element, .shape = entry->shape}},
                .output_count = 1,
            };
    }
    return true;
}

bool conversion_open(conversion *work, const char *input, const char *output, bool dry_run, failure *why) {
    *work = (conversion){.output_path = output, .dry_run = dry_run};
    return checkpoint_open(&work->source, input, why) &&
           destination_plan(&work->target, &work->source, output, why) && list_jobs(work, why);
}

static bool begin_output(conversion *work, failure *why) {
    for (tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++)
        for (size_t part = 0; job->action != ACTION_SKIP && part < job->output_count; part++)
            if (!destination_add(job->target, &job->outputs[part], why))
                return false;
    return destination_begin(&work->target, why);
}

bool conversion_run(conversion *work, converter *convert, const void *context, size_t workers, failure *why) {
    if (!work->dry_run && !begin_output(work, why))
        return false;
    crew team = crew_start(workers);
    const bool ok = walk_jobs(work, convert, context, &team, why);
    crew_stop(&team);
    return ok && (work->dry_run || destination_commit(&work->target, why));
}

void conversion_close(conversion *work) {
    for (size_t i = 0; i < work->job_count; i++)
        json_decref(work->jobs[i].unstored_params);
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
