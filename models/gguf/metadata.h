/* Brings a GGUF model's metadata in line with its new types. The output takes it from the source's shards, so
 * that is where it is changed. */
#ifndef QNT_MODELS_GGUF_METADATA_H
#define QNT_MODELS_GGUF_METADATA_H

#include "formats/imatrix.h"
#include "models/checkpoint/conversion.h"

/* `imatrix_path` is NULL if there is no matrix. */
bool describe_quantized(conversion *work, uint32_t file_type, const char *imatrix_path, const imatrix *matrix,
                        failure *why);

/* `element` is the type that most weights now have. */
bool describe_restored(conversion *work, const element_type *element, failure *why);

#endif
