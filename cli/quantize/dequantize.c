#include "cli/common/options.h"
#include "cli/quantize/decode.h"
#include "cli/quantize/report.h"

extern const cli_command dequantize_command;

static bool parse_real_element(const char *text, void *target, failure *why) {
    qnt_type type;
    if (!parse_type_of_kind(text, true, &type, why))
        return false;
    *(const element_type **)target = element_from_library(type);
    return true;
}

/* `wanted` is NULL for the original type. */
static bool plan_tensor(const conversion *work, const element_type *wanted, tensor_job *job, failure *why) {
    const tensor_entry *entry = job->inputs[0];
    const char *record = quantized_record_of(job->file, entry);
    if (!record)
        return true;
    if (!quantized_record_parse(record, job->file, entry, &job->form, job->inputs, why))
        return failed_in_tensor(why, job->file, entry);
    job->action = ACTION_DEQUANTIZE;
    /* A file's jobs lie in the order of its entries. */
    for (size_t part = PART_SCALES; part < PART_COUNT && job->inputs[part]; part++)
        job[job->inputs[part] - entry].action = ACTION_SKIP;
    const element_type *original = element_from_library(job->form.original);
    if (work->target.is_npy && !original->npy_kind)
        original = element_from_library(QNT_FLOAT32);
    job->outputs[0].element = wanted ? wanted : original;
    job->outputs[0].shape = job->form.shape;
    return true;
}

static bool plan(conversion *work, const element_type *wanted, failure *why) {
    for (size_t i = 0; i < work->job_count; i++)
        if (!plan_tensor(work, wanted, &work->jobs[i], why))
            return false;
    if (count_jobs(work, ACTION_DEQUANTIZE) == 0)
        return failed(why,
                      "%s: it holds no quantized tensor; dequantize takes a .safetensors file that "
                      "'quantkern quantize' wrote",
                      work->source.path);
    const size_t tensors = work->job_count - count_jobs(work, ACTION_SKIP);
    if (work->target.is_npy && tensors > 1)
        return failed(why, "%s: an .npy file holds one tensor, but %s has %zu; write .safetensors",
                      work->output_path, work->source.path, tensors);
    for (size_t shard = 0; shard < work->source.shard_count; shard++)
        quantized_records_remove(destination_of_shard(&work->target, shard)->metadata);
    return true;
}

static int run(int argc, char **argv) {
    const char *output = NULL;
    const element_type *wanted = NULL;
    size_t workers = 0;
    const cli_option options[] = {
        {"-o, --output", "OUT",
         "a .safetensors file; an .npy file for one tensor; or, for a sharded input, an index or a folder",
         parse_text, &output},
        {"--type", "T", "float32, float16, bfloat16 or float64 (default: each tensor's original type)",
         parse_real_element, &wanted},
        {"--threads", "N", "default: one for each CPU", parse_threads, &workers},
        {0},
    };
    cli_arguments arguments;
    if (!cli_parse(&dequantize_command, options, argc, argv, &arguments))
        return arguments.exit_status;
    if (!output)
        return cli_usage_error(&dequantize_command, "-o OUT is missing");

    failure why;
    conversion work;
    const bool ok = conversion_open(&work, arguments.operands[0], output, false, &why) &&
                    plan(&work, wanted, &why) && conversion_run(&work, decode_tensor, NULL, workers, &why);
    const int status = ok ? print_report(&work, ACTION_DEQUANTIZE, arguments.json) : cli_fail(&why);
    conversion_close(&work);
    return status;
}

const cli_command dequantize_command = {
    .name = "dequantize",
    .summary = "Turn a quantized file back into floats",
    .synopsis = "IN -o OUT [OPTION...]",
    .details =
        "IN is a .safetensors file, or the index of a sharded checkpoint, that 'quantkern quantize' wrote.\n"
        "Tensors that are not quantized are copied.",
    .example = "quantkern dequantize int8.safetensors -o restored.safetensors",
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
