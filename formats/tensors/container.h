/* What a kind of tensor file provides. Failures leave out the file's name. */
#ifndef QNT_FORMATS_TENSORS_CONTAINER_H
#define QNT_FORMATS_TENSORS_CONTAINER_H

#include <string.h>

#include "formats/tensors/quantized.h"

typedef struct container {
    const char *suffix;
    bool is_bare; /* it holds one tensor without a name; of codes, without their parameters, and unpacked */

    bool (*sniff)(const input_file *input);
    bool (*parse)(tensor_file *file, failure *why);

    /* Only for one whose data does not lie in the file as it is, and which sets file->archive. */
    bool (*extract)(const tensor_file *file, const tensor_entry *entry, void *data, failure *why);
    void (*close)(tensor_file *file);

    /* The rest is NULL if it is only read. */
    bool (*holds)(const element_type *element);

    /* Describes the slots that a quantized tensor takes, and returns how many. */
    size_t (*plan)(const quantized_form *form, const char *name, tensor_slot parts[PART_COUNT]);

    /* Also says where each slot's data belongs, and reserves the space. It may add to the metadata. */
    bool (*write_header)(output_file *output, tensor_slot *const *slots, size_t count, json_t *metadata,
                         failure *why);
} container;

static inline bool starts_with(const input_file *input, const char *magic) {
    return input->size >= strlen(magic) && memcmp(input->bytes, magic, strlen(magic)) == 0;
}

#endif
