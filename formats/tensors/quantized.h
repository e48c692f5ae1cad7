/* How a quantized tensor is stored in a .safetensors file: as up to three tensors, and a record in the
 * metadata. docs/quantized-format.md describes it for other readers. */
#ifndef QNT_FORMATS_TENSORS_QUANTIZED_H
#define QNT_FORMATS_TENSORS_QUANTIZED_H

#include "formats/tensors/reader.h"
#include "formats/tensors/writer.h"
#include "quantkern/quantize.h"

#define QUANTIZED_FORMAT_VERSION 1

enum { PART_CODES, PART_SCALES, PART_ZERO_POINTS, PART_COUNT };

/* What follows the tensor's name in each part's. */
extern const char *const quantized_suffixes[PART_COUNT];

typedef struct quantized_form {
    qnt_encoding
        encoding;      /* per tensor, axis or block; the axis is not negative; a prescribed block is stated */
    qnt_type original; /* the real type to restore */
    tensor_shape shape;
} quantized_form;

/* Describes the parts that the type has, which are the first ones, and returns how many. */
size_t quantized_parts(const quantized_form *form, const char *name, tensor_slot parts[PART_COUNT]);

/* Zero points, and unpacked codes, take at least a byte each. Anything but an integer is given as its bits.
 */
const element_type *unpacked_element(qnt_type type);

bool quantized_record_add(json_t *metadata, const char *name, const quantized_form *form, failure *why);

/* Takes out every record, and the version. */
void quantized_records_remove(json_t *metadata);

/* Checks the version, and that every record has its tensor. Failures name the file. */
bool quantized_records_check(const tensor_file *file, failure *why);

/* The record's text, or NULL if the tensor has none. */
const char *quantized_record_of(const tensor_file *file, const tensor_entry *entry);

/* Reads a record, and finds parts that agree with it. Parts that the type lacks are NULL. */
bool quantized_record_parse(const char *record, const tensor_file *file, const tensor_entry *entry,
                            quantized_form *form, const tensor_entry *parts[PART_COUNT], failure *why);

#endif
