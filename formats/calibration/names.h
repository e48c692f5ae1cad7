/* How methods, rules and schemes are spelled, in tables and on the command line. Each list is indexed by its
 * enum and ends with NULL. */
#ifndef QNT_FORMATS_CALIBRATION_NAMES_H
#define QNT_FORMATS_CALIBRATION_NAMES_H

extern const char *const calibration_method_names[];
extern const char *const calibration_rule_names[];
extern const char *const calibration_scheme_names[];

#endif
