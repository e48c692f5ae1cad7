/* What `quantize` and `dequantize` share: a checkpoint goes in, each of its tensors is converted, copied or
 * left out, and another comes out. The steps are open, fill in the jobs, run, report and close. */
#ifndef QNT_MODELS_CHECKPOINT_CONVERSION_H
#define QNT_MODELS_CHECKPOINT_CONVERSION_H

#include "formats/tensors/destination.h"
#include "models/checkpoint/channels.h"
#include "models/checkpoint/settings.h"
#include "models/checkpoint/workers.h"

typedef enum job_action { ACTION_COPY, ACTION_QUANTIZE, ACTION_DEQUANTIZE, ACTION_SKIP } job_action;

typedef struct tensor_job {
    tensor_file *file;
    size_t shard;
    const tensor_entry *inputs[PART_COUNT]; /* the tensor; to dequantize, also its parameters */
    tensor_slot outputs[PART_COUNT];
    size_t output_count;
    char *restored_name; /* owned */
    job_action action;
    const char *reason; /* for a copy, or for another type than the one asked for */
    quantized_form form;

    /* To quantize. */
    params_source source;
    const calibration_entry *ranges;
    channel_map channels;  /* all zeros unless it is a model's weight */
    bool named;            /* the user has asked for this very tensor */
    bool uses_minus_eight; /* of int4, which the symmetric scheme leaves out */
    bool groups_are_ours;  /* so that the user has not accepted their error */

    /* Results. */
    accuracy accuracy; /* after dequantizing, only the range and the counts */
    double worst_channel_sqnr;
    bool replanned; /* its outputs have changed, so the run starts over */
    float scale;    /* 0 unless the tensor has exactly one */
    int32_t zero_point;
    json_t *unstored_params; /* lists of scales and zero points, if the output has no place for them */
} tensor_job;

typedef struct conversion_request {
    const char *input;
    const char *output; /* may be NULL in a dry run */
    size_t threads;     /* as for pool_start */
    bool restores;      /* to floats */
    bool dry_run, force, keep_split;
    const char *more_inputs[4]; /* other files that the output must not replace, or NULL */
} conversion_request;

typedef struct conversion {
    conversion_request request;
    checkpoint source;
    destination target;
    tensor_job *jobs; /* one for each tensor of the input, in its order */
    size_t job_count;
    bool is_runnable;     /* a model folder that transformers loads quantized */
    const char *obstacle; /* why a model folder is not that; NULL for other outputs */
} conversion;

/* Converts a tensor and writes its outputs. `data` matches the job's inputs; a tensor to quantize has a real
 * type, unless it is in ggml's blocks. May run for several jobs at once. */
typedef bool converter(const conversion *work, const void *context, tensor_job *job,
                       const tensor_data data[PART_COUNT], workers *team, failure *why);

/* Every job starts as a copy. */
bool conversion_open(conversion *work, const conversion_request *request, failure *why);

bool conversion_run(conversion *work, converter *convert, const void *context, failure *why);

/* Also takes a zeroed one, or one that failed to open. */
void conversion_close(conversion *work);

/* For a converter that finds its result wanting. */
void copy_instead(tensor_job *job, const char *reason);

/* Whether the input is a file with one tensor, or the output is. */
bool conversion_has_lone_tensor(const conversion *work);

size_t count_jobs(const conversion *work, job_action action);

#endif
