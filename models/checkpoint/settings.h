/* What the options of `quantize` ask for. */
#ifndef QNT_MODELS_CHECKPOINT_SETTINGS_H
#define QNT_MODELS_CHECKPOINT_SETTINGS_H

#include "formats/calibration/table.h"
#include "models/checkpoint/user_params.h"
#include "quantkern/calibrate.h"
#include "support/globs.h"

typedef enum params_source {
    PARAMS_FROM_EXTREMES,
    PARAMS_FROM_METHOD,
    PARAMS_FROM_TABLE,
    PARAMS_GIVEN
} params_source;

typedef struct axis_rule {
    char *glob; /* NULL for every tensor that no glob matches */
    int32_t axis;
} axis_rule;

/* Start it zeroed. */
typedef struct quantize_settings {
    qnt_encoding encoding; /* but for the granularity and axis, which each tensor gets from the plan */
    bool has_type, has_scheme, has_block, has_method, per_tensor;
    bool lists_params; /* the report will hold the scales that an .npy file cannot */
    axis_rule *axis_rules;
    size_t axis_rule_count;
    string_list include, exclude;
    user_params scales, zero_points;
    qnt_calibration calibration;
    const char *table_path;

    /* Set by settings_resolve. */
    params_source source;
    calibration_table table;
} quantize_settings;

/* Fills in defaults, reads the files that options name, and refuses options that contradict each other. */
bool settings_resolve(quantize_settings *settings, failure *why);

void settings_free(quantize_settings *settings);

/* The last glob that matches, else the last bare --axis, else NULL. No glob matches a NULL name. */
const axis_rule *settings_axis_rule(const quantize_settings *settings, const char *name);

/* NULL if the table has no entry for the tensor. A table's only entry applies to a file's only tensor. */
const calibration_entry *settings_table_entry(const quantize_settings *settings, const char *name,
                                              bool only_tensor);

#endif
