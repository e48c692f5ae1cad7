/* What both forms of the report say of a tensor, and of many. */
#ifndef QNT_CLI_QUANTIZE_TALLY_H
#define QNT_CLI_QUANTIZE_TALLY_H

#include "models/checkpoint/conversion.h"

/* Sizes are of tensor data, parameters included. */
typedef struct tally {
    size_t converted, copied;
    uint64_t bytes_in, bytes_out;
    uint64_t coded_elements, coded_bytes;
    accuracy accuracy;
    const tensor_job *worst; /* of the least SQNR; NULL if nothing was lost */
} tally;

void count_job(tally *total, const tensor_job *job);
tally count_all(const conversion *work);
double bits_per_weight(const tally *total);

const char *action_name(job_action action);
const char *type_before(const tensor_job *job);
const char *type_after(const tensor_job *job);
const tensor_shape *shape_of(const tensor_job *job);

#endif
