/* What the files of a model folder are: its weights, other copies of them, and companions such as the
 * tokenizer. Lists of names are JSON arrays, whose strings need not be UTF-8. */
#ifndef QNT_FORMATS_TENSORS_MODEL_FOLDER_H
#define QNT_FORMATS_TENSORS_MODEL_FOLDER_H

#include <jansson.h>

#include "support/failure.h"

#define SAFETENSORS_SUFFIX ".safetensors"

/* The names in a folder that are not hidden, sorted. A folder that does not exist has none. */
json_t *folder_names(const char *folder, failure *why);

/* Such as model.safetensors.index.json and unet.safetensors.index.fp16.json. */
bool is_index_name(const char *name);

/* The path of the folder's index or only safetensors file, to free. */
char *folder_find_weights(const char *folder, failure *why);

typedef struct folder_contents {
    json_t *companions; /* paths from the folder, each subfolder before its files and with a final slash */
    json_t *weights;    /* files and subfolders with the usual names of weights, in any format */
} folder_contents;

/* Subfolders are entered if `deep`, except `skipped`. Release both lists, after a failure too. */
bool folder_sort_files(const char *folder, bool deep, const char *skipped, folder_contents *contents,
                       failure *why);

#endif
