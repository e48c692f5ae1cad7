#include "formats/calibration/names.h"

#include <ctype.h>
#include <string.h>

const char *const calibration_method_names[] = {"minmax", "moving-average", "percentile", "entropy", "mse",
                                                NULL};
const char *const calibration_rule_names[] = {"histogram", "nearest", "outward", NULL};
const char *const calibration_scheme_names[] = {"asymmetric", "symmetric", NULL};

size_t calibration_owner_length(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon && colon > name && colon[-1] != ':' && isalpha((unsigned char)colon[1])
               ? (size_t)(colon - name)
               : 0;
}
