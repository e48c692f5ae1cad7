/* The files that a converted checkpoint goes to. The name of the output chooses their form:
 *
 *     NAME.npy            one tensor
 *     NAME.safetensors    one file, even for a sharded input
 *     NAME.gguf           for a GGUF input: one file, or with `keep_split` a shard for each of the input's
 *     NAME.json           for a sharded input: an index, and a shard for each of the input's
 *
 * Any other name is a file like the input for GGUF, a whole model folder for a folder or an index, and
 * otherwise a safetensors file. The steps are
 * plan, add, begin, slot_write and commit. No file appears unless all are complete. */
#ifndef QNT_FORMATS_TENSORS_DESTINATION_H
#define QNT_FORMATS_TENSORS_DESTINATION_H

#include "formats/tensors/companions.h"
#include "formats/tensors/container.h"

typedef struct destination_file {
    char *path;
    json_t *metadata; /* the source's, as it is at destination_begin */
    tensor_slot **slots;
    size_t slot_count;
} destination_file;

typedef struct destination {
    const container *container;
    companion_list companions;

    /* Private to formats/tensors. */
    const checkpoint *source;
    destination_file *files;
    size_t file_count;
    char *index_path;
    char *folder; /* of the weights, with a final slash */
    bool made_folder;
    json_t *stale;         /* the paths of an older output's shards that no new one replaces */
    output_file **outputs; /* in the order of committing, which has the index last */
    size_t output_count;
} destination;

/* Touches no file. A NULL path stands for a file that will not be begun. */
bool destination_plan(destination *target, const checkpoint *source, const char *path, bool keep_split,
                      failure *why);

/* Where the tensors of one of the input's shards go. */
destination_file *destination_of_shard(const destination *target, size_t shard);

/* The slot is borrowed. An .npy file takes exactly one. */
bool destination_add(destination_file *file, tensor_slot *slot, failure *why);

/* `quantization` is as for model_config_write. */
bool destination_begin(destination *target, const json_t *quantization, failure *why);
bool destination_commit(destination *target, failure *why);

/* Removes whatever was not committed. Also takes a zeroed one, or one that failed at any step. */
void destination_close(destination *target);

#endif
