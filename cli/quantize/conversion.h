/* What `quantize` and `dequantize` share: a checkpoint goes in, each of its tensors is converted, copied or
 * left out, and another comes out. The steps are open, fill in the jobs, run, report and close. */
#ifndef QNT_CLI_QUANTIZE_CONVERSION_H
#define QNT_CLI_QUANTIZE_CONVERSION_H

#include "cli/quantize/accuracy.h"
#include "cli/quantize/crew.h"
#include "formats/tensors/destination.h"
#include "formats/tensors/quantized.h"

typedef enum job_action { ACTION_COPY, ACTION_QUANTIZE, ACTION_DEQUANTIZE, ACTION_SKIP } job_action;

typedef struct tensor_job {
    tensor_file *file;
    destination_file *target;
    const tensor_entry *inputs[PART_COUNT]; /* the tensor; to dequantize, also its parameters */
    tensor_slot outputs[PART_COUNT];
    size_t output_count;
    job_action action;
    const char *reason; /* for a copy */
    quantized_form form;

    /* Results. */
    accuracy accuracy; /* after dequantizing, only the range and the counts */
    float scale;       /* 0 unless the tensor has exactly one */
    int32_t zero_point;
    json_t *unstored_params; /* lists of scales and zero points, if the output has no place for them */
} tensor_job;

typedef struct conversion {
    checkpoint source;
    destination target;
    const char *output_path; /* NULL if there is none */
    bool dry_run;
    tensor_job *jobs; /* one for each tensor of the input, in its order */
    size_t job_count;
} conversion;

/* Converts a tensor and writes its outputs. `data` matches the job's inputs; a tensor to quantize has a real
 * type. May run for several jobs at once. */
typedef bool converter(const void *context, tensor_job *job, const tensor_data data[PART_COUNT], crew *team,
                       failure *why);

/* Every job starts as a copy. */
bool conversion_open(conversion *work, const char *input, const char *output, bool dry_run, failure *why);

/* `workers` as for pool_start. */
bool conversion_run(conversion *work, converter *convert, const void *context, size_t workers, failure *why);

/* Also takes a zeroed one, or one that failed to open. */
void conversion_close(conversion *work);

size_t count_jobs(const conversion *work, job_action action);

#endif
