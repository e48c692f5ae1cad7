/* Awkward inputs for cases. All are made with integer arithmetic, so they are the same on every machine. */
#ifndef VERIFY_INPUTS_H
#define VERIFY_INPUTS_H

#include "kernels/affine.h"
#include "verify/trial.h"

void input_bytes(trial *t, void *data, size_t bytes);

/* Random codes, or the type's extremes and their neighbours. */
void input_codes(trial *t, void *data, size_t n, qnt_type type);

/* A positive float with a random mantissa, in [2^least_exponent, 2^(greatest_exponent + 1)). */
float input_float(trial *t, int32_t least_exponent, int32_t greatest_exponent);

/* A zero, infinity, NaN, subnormal or extreme of either sign, as the bits of a real type. */
uint64_t input_special(trial *t, qnt_type type);

/* Any valid scale; an ordinary one unless `extreme`. */
float input_scale(trial *t, bool extreme);

/* The float nearest to half_steps / 2 * scale, moved by `ulps`. An odd half_steps is a rounding threshold. */
float input_multiple(float scale, int64_t half_steps, int32_t ulps);

/* Stores a float32 as any real type, truncating; the lowest bits of a float64 are random. */
void input_store(trial *t, void *data, size_t i, qnt_type type, float value);

/* Leaves most trials alone, and gives the others one special value, a few, or many. */
void input_sprinkle_specials(trial *t, void *data, size_t n, qnt_type type);

/* Reals of one kind for each trial: moderate, one-signed, half zeros, tiny or any bits. Sprinkled as above.
 */
void input_reals(trial *t, void *data, size_t n, qnt_type type);
void *input_of_reals(trial *t, const char *name, qnt_type type, size_t n); /* a trial_input, so filled */

/* A tile of about t->length elements with a random shape, parameters and rule, for an integer code type. */
qnt_tile input_tile(trial *t, qnt_layout layout, qnt_type code);

/* Gives a tile a scale for each row or column, and returns how many. */
size_t input_tile_scales(trial *t, qnt_layout layout, qnt_tile *tile);

/* Reals for that tile: the rounding thresholds in turn with their neighbours, or values across and past the
 * code range. Sprinkled as above. */
void *input_tile_reals(trial *t, const qnt_tile *tile, qnt_layout layout, qnt_type real);

#endif
