/* A calibration table for people. */
#ifndef QNT_CLI_CALIBRATE_SUMMARY_H
#define QNT_CLI_CALIBRATE_SUMMARY_H

#include <jansson.h>

/* Prints a row for each tensor, and returns the exit status. */
int print_calibration_summary(json_t *table);

#endif
