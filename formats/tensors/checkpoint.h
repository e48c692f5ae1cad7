/* The tensors of one model: a tensor file, the shards of an index or a split GGUF file, or a model folder. */
#ifndef QNT_FORMATS_TENSORS_CHECKPOINT_H
#define QNT_FORMATS_TENSORS_CHECKPOINT_H

#include "formats/tensors/model_config.h"
#include "formats/tensors/reader.h"

#define INDEX_WEIGHT_MAP "weight_map"

typedef struct checkpoint {
    const char *path;   /* borrowed */
    char *weights_path; /* the index or the only file */
    bool is_folder;
    model_config config; /* not read for a file that holds one tensor */
    tensor_file **shards;
    size_t shard_count, tensor_count;
    json_t *index, *shard_names; /* NULL for a single file */
    json_t *homes;               /* private: each tensor's shard number */
} checkpoint;

/* An index is told from a tensor file by content. Tensor names are unique across the shards. */
bool checkpoint_open(checkpoint *model, const char *path, failure *why);

/* Also takes one that failed to open. */
void checkpoint_close(checkpoint *model);

/* Whether it is a file with one tensor, of which the user knows what it is, rather than a model. */
bool checkpoint_is_lone_tensor(const checkpoint *model);

/* tensor_file_find_joined, in whichever shard holds the tensor. */
const tensor_entry *checkpoint_find(const checkpoint *model, const char *name, size_t length,
                                    const char *suffix);

/* An object whose keys are the index's shards, as paths from its folder that do not leave it. */
json_t *index_shard_names(const json_t *index, failure *why);

#endif
