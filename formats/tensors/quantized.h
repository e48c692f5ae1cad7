/* How a quantized tensor is stored in a .safetensors file: as up to four tensors, and a record in the
 * metadata. docs/stored-files.md describes it for other readers. */
#ifndef QNT_FORMATS_TENSORS_QUANTIZED_H
#define QNT_FORMATS_TENSORS_QUANTIZED_H

#include "formats/tensors/slot.h"
#include "formats/tensors/tensor_file.h"

/* What follows the tensor's name in each part's, in our own layout. */
extern const char *const quantized_suffixes[PART_SHAPE];

/* A type that prescribes its blocks takes them along the last axis, so another axis is stored there instead.
 * This is the form of the tensor after that move, or else the form itself. */
quantized_form stored_form(const quantized_form *form);
bool has_moved_axis(const quantized_form *form);

/* Describes the parts that the type has, which are the first ones, and returns how many. They
 * borrow the form. */
size_t quantized_parts(const quantized_form *original, const char *name, tensor_slot parts[PART_COUNT]);

/* Zero points, and unpacked codes, take at least a byte each. Anything but an integer is given as its bits.
 */
const element_type *unpacked_element(qnt_type type);

/* The record goes by the name of the slot, which must have a form. */
bool quantized_record_add(json_t *metadata, const tensor_slot *codes, failure *why);

bool has_quantized_records(const tensor_file *file);

/* Takes out every record, and the version. */
void quantized_records_remove(json_t *metadata);

/* Checks the version, and that every record has its tensor. Failures name the file. */
bool quantized_records_check(const tensor_file *file, failure *why);

/* The record's text, or NULL if the tensor has none. */
const char *quantized_record_of(const tensor_file *file, const tensor_entry *entry);

/* Reads a record, and finds parts that agree with it. Parts that the type lacks are NULL. The tensor's
 * own name is the first *name_length bytes of the entry's. */
bool quantized_record_parse(const char *record, const tensor_file *file, const tensor_entry *entry,
                            quantized_form *form, const tensor_entry *parts[PART_COUNT], size_t *name_length,
                            failure *why);

#endif
