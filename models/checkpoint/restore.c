#include "models/checkpoint/restore.h"

#include "formats/tensors/gguf.h"
#include "models/gguf/metadata.h"

static bool plan_tensor(const conversion *work, const element_type *wanted, tensor_job *job, failure *why) {
    const tensor_entry *entry = job->inputs[0];
    const char *record = quantized_record_of(job->file, entry);
    qnt_encoding blocks = {.granularity = QNT_PER_BLOCK, .axis = (int32_t)entry->shape.rank - 1};
    size_t name_length = strlen(entry->name);
    if (element_is_blocks(entry->element, &blocks.type)) {
        blocks.block = qnt_type_describe(blocks.type)->block;
        job->form = (quantized_form){blocks, QNT_FLOAT32, .shape = entry->shape};
    } else if (!record) {
        return true;
    } else if (!quantized_record_parse(record, job->file, entry, &job->form, job->inputs, &name_length,
                                       why)) {
        return failed_in_tensor(why, job->file, entry);
    }
    job->action = ACTION_DEQUANTIZE;
    /* A file's jobs lie in the order of its entries. */
    for (size_t part = PART_SCALES; part < PART_COUNT && job->inputs[part]; part++)
        job[job->inputs[part] - entry].action = ACTION_SKIP;
    const element_type *original = element_from_library(job->form.original);
    if (!work->target.container->holds(original))
        original = element_from_library(QNT_FLOAT32);
    job->outputs[0].element = wanted ? wanted : original;
    job->outputs[0].shape = job->form.shape;
    job->outputs[0].name = job->restored_name = strndup(entry->name, name_length);
    return job->restored_name || failed_memory(why);
}

bool plan_restoring(conversion *work, const element_type *wanted, failure *why) {
    for (size_t i = 0; i < work->job_count; i++)
        if (!plan_tensor(work, wanted, &work->jobs[i], why))
            return false;
    if (count_jobs(work, ACTION_DEQUANTIZE) == 0)
        return failed(why,
                      "%s: it holds no quantized tensor; dequantize takes GGUF files and what "
                      "'quantkern quantize' wrote",
                      work->source.path);
    const size_t tensors = work->job_count - count_jobs(work, ACTION_SKIP);
    if (work->target.container->is_bare && tensors > 1)
        return failed(why, "%s: an .npy file holds one tensor, but %s has %zu; write .safetensors",
                      work->request.output, work->source.path, tensors);
    for (size_t shard = 0; shard < work->source.shard_count; shard++)
        quantized_records_remove(work->source.shards[shard]->metadata);
    return work->target.container != &gguf_container || describe_restored(work, wanted, why);
}
