/* How methods, rules and schemes are spelled, in tables and on the command line. Each list is indexed by its
 * enum and ends with NULL. */
#ifndef QNT_FORMATS_CALIBRATION_NAMES_H
#define QNT_FORMATS_CALIBRATION_NAMES_H

#include <stddef.h>

extern const char *const calibration_method_names[];
extern const char *const calibration_rule_names[];
extern const char *const calibration_scheme_names[];

/* NAME:word may be a companion array, which describes the tensor NAME. Gives NAME's length, or 0 for any
 * other form, such as TensorFlow's split:1 or PyTorch's onnx::Add. */
size_t calibration_owner_length(const char *name);

#endif
