/* The whole of quantize-model, from paths to a written file. */
#ifndef QNT_MODELS_MNN_JOB_H
#define QNT_MODELS_MNN_JOB_H

#include "formats/calibration/table.h"
#include "formats/mnn/params.h"
#include "models/mnn/write.h"

typedef struct mnn_request {
    const char *input, *output;
    const char *params, *calibration; /* exactly one of them */
    bool force;                       /* replace an input, and write what MNN will compute wrongly */
} mnn_request;

/* Start with zeros, and call mnn_job_free whatever the result. */
typedef struct mnn_job {
    input_file file;
    mnn_model model;
    mnn_plan plan;
    mnn_params params;
    calibration_table table;
    mnn_result result;
} mnn_job;

/* Leaves a plan whose tensors to calibrate are marked. */
bool mnn_job_list_tensors(mnn_job *job, const char *path, failure *why);

/* Writes nothing unless it succeeds. */
bool mnn_job_quantize(mnn_job *job, const mnn_request *request, failure *why);

void mnn_job_free(mnn_job *job);

#endif
