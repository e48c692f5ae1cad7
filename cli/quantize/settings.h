/* What the options of `quantize` ask for. */
#ifndef QNT_CLI_QUANTIZE_SETTINGS_H
#define QNT_CLI_QUANTIZE_SETTINGS_H

#include "cli/calibrate/method.h"
#include "cli/quantize/given.h"
#include "formats/calibration/table.h"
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
    bool has_type, has_scheme;
    axis_rule *axis_rules;
    size_t axis_rule_count;
    string_list include, exclude;
    given_values scales, zero_points;
    method_options method;
    const char *table_path;

    /* Set by settings_resolve. */
    params_source source;
    qnt_calibration calibration;
    calibration_table table;
} quantize_settings;

cli_parser parse_code_type, parse_code_scheme, parse_axis_rule, parse_ties; /* quantize_settings */

/* Fills in defaults, reads the files that options name, and refuses options that contradict each other. */
bool settings_resolve(quantize_settings *settings, failure *why);

void settings_free(quantize_settings *settings);

/* The last glob that matches, else the last bare --axis, else NULL. */
const axis_rule *settings_axis_rule(const quantize_settings *settings, const char *name);

/* NULL if the table has no entry for the tensor. A table's only entry applies to a file's only tensor. */
const calibration_entry *settings_table_entry(const quantize_settings *settings, const char *name,
                                              bool only_tensor);

#endif
