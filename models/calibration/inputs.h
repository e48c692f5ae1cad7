/* The files that the operands of `calibrate` stand for. */
#ifndef QNT_MODELS_CALIBRATION_INPUTS_H
#define QNT_MODELS_CALIBRATION_INPUTS_H

#include "models/calibration/settings.h"
#include "support/input.h"

/* Replaces each folder by its batches in natural order, or by its states if it has no batch. Fails if an
 * output would destroy data. `paths` owns its strings; free it also on failure. */
bool list_inputs(const calibrate_settings *settings, string_list *paths, failure *why);
void free_inputs(string_list *paths);

bool input_is_state(const input_file *input);

/* False for a pipe, which cannot be looked into ahead of its turn. */
bool can_be_read_twice(const char *path);

#endif
