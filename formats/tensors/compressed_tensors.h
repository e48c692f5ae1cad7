/* A weight [N, K] in the layout of compressed-tensors, which transformers and vLLM load. It takes int8 and
 * int4 without zero points, uint4 with them, and float8_e4m3fn, with scales for each row or for groups along
 * it. */
#ifndef QNT_FORMATS_TENSORS_COMPRESSED_TENSORS_H
#define QNT_FORMATS_TENSORS_COMPRESSED_TENSORS_H

#include <jansson.h>

#include "formats/tensors/slot.h"

/* Integers are packed in 32-bit words, so a row is a multiple of this. */
enum { COMPRESSED_ROW_UNIT = 8 };

bool compressed_takes(const qnt_encoding *encoding);

/* Whether the form is one that the layout can hold. */
bool compressed_holds(const quantized_form *form);

/* The codes and the scales, then any zero points, then the shape of packed codes. Returns how many. */
size_t compressed_parts(const quantized_form *form, const char *name, tensor_slot parts[PART_COUNT]);

/* Turns the library's codes into stored ones, or back. */
void compressed_flip_codes(qnt_type type, uint8_t *codes, size_t size);

/* Scales are stored in the weight's own type, so codes must be chosen for what is left of them. */
void compressed_round_scales(qnt_type original, float *scales, size_t count);

/* Writes every part but the codes. */
bool compressed_write_params(const quantized_form *form, const tensor_slot parts[PART_COUNT],
                             const float *scales, const int32_t *zero_points, failure *why);

/* For a form of uint4. */
void compressed_read_zero_points(const quantized_form *form, const uint8_t *stored, int32_t *zero_points);

/* The quantization_config of a model whose numbered layers have this encoding, except the modules that match
 * `ignored`. NULL without memory. */
json_t *compressed_config(const qnt_encoding *encoding, json_t *ignored);

#endif
