/* The files that a converted checkpoint goes to. The name of the output chooses their form:
 *
 *     NAME.npy                      one tensor
 *     NAME.safetensors              one file, even for a sharded input
 *     NAME.index.json, or a folder  for a sharded input: an index, and a shard for each of the input's
 *
 * Any other name is a safetensors file, or a folder if the input is sharded. The steps are plan, add,
 * begin, slot_write and commit. No file appears unless all are complete. */
#ifndef QNT_FORMATS_TENSORS_DESTINATION_H
#define QNT_FORMATS_TENSORS_DESTINATION_H

#include "formats/tensors/checkpoint.h"
#include "formats/tensors/writer.h"

typedef struct destination_file {
    char *path;
    json_t *metadata; /* starts as the input's; may be changed until destination_begin */
    tensor_slot **slots;
    size_t slot_count;
} destination_file;

typedef struct destination {
    bool is_npy;

    /* Private. */
    const checkpoint *source;
    destination_file *files;
    size_t file_count;
    char *index_path, *made_folder;
    output_file **outputs; /* one for each file, then the index's */
} destination;

/* Touches no file. A NULL path stands for a safetensors file that will not be begun. */
bool destination_plan(destination *target, const checkpoint *source, const char *path, failure *why);

/* Where the tensors of one of the input's shards go. */
destination_file *destination_of_shard(const destination *target, size_t shard);

/* The slot is borrowed. An .npy file takes exactly one. */
bool destination_add(destination_file *file, tensor_slot *slot, failure *why);

bool destination_begin(destination *target, failure *why);
bool destination_commit(destination *target, failure *why);

/* Removes whatever was not committed. Also takes a zeroed one, or one that failed at any step. */
void destination_close(destination *target);

#endif
