/* What a calibration run is asked to do. */
#ifndef QNT_MODELS_CALIBRATION_SETTINGS_H
#define QNT_MODELS_CALIBRATION_SETTINGS_H

#include "quantkern/calibrate.h"
#include "support/failure.h"
#include "support/globs.h"

typedef struct calibrate_settings {
    string_list operands;                /* files and folders */
    const char *table_path, *state_path; /* either may be NULL */
    bool force;
    qnt_calibration calibration;
    bool method_given; /* if not, it is the first state's; so is the axis, unless one is given */
    qnt_encoding encoding;
    string_list include, exclude;
    double ignore_beyond; /* 0 keeps every finite value */
    bool keep_outliers;
    size_t workers;                                       /* 0 for one on each CPU */
    PRINTF_LIKE(1) void (*warn)(const char *format, ...); /* told what is skipped */
} calibrate_settings;

#endif
