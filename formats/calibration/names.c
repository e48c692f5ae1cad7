#include "formats/calibration/names.h"

#include <stddef.h>

const char *const calibration_method_names[] = {"minmax", "moving-average", "percentile", "entropy", "mse",
                                                NULL};
const char *const calibration_rule_names[] = {"histogram", "nearest", "outward", NULL};
const char *const calibration_scheme_names[] = {"asymmetric", "symmetric", NULL};
