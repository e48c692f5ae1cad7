/* Scales or zero points that the user gives: one number for every group, or a file with one for each. */
#ifndef QNT_CLI_QUANTIZE_GIVEN_H
#define QNT_CLI_QUANTIZE_GIVEN_H

#include "quantkern/tensor.h"
#include "support/failure.h"

typedef struct given_values {
    const char *text; /* the option's value, or NULL if it was not given */
    bool from_file;
    double *values;
    size_t count;
} given_values;

/* These read `text`, and check every value. They do nothing without a text. */
bool given_scales_load(given_values *given, failure *why);
bool given_zero_points_load(given_values *given, qnt_type type, failure *why);

/* 0 if the option was not given. */
double given_value(const given_values *given, size_t group);

void given_values_free(given_values *given);

#endif
