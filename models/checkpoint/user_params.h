/* Scales or zero points that the user gives: one number for every group, or a file with one for each. */
#ifndef QNT_MODELS_CHECKPOINT_USER_PARAMS_H
#define QNT_MODELS_CHECKPOINT_USER_PARAMS_H

#include "quantkern/tensor.h"
#include "support/failure.h"

typedef struct user_params {
    const char *text; /* the option's value, or NULL if it was not given */
    bool from_file;
    double *values;
    size_t count;
} user_params;

/* These read `text`, and check every value. They do nothing without a text. */
bool user_scales_load(user_params *given, failure *why);
bool user_zero_points_load(user_params *given, qnt_type type, failure *why);

/* 0 if the option was not given. */
double user_param(const user_params *given, size_t group);

void user_params_free(user_params *given);

#endif
