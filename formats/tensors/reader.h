/* Reads tensor files, whose containers are told apart by content. Opening checks the whole structure; data is
 * then loaded one tensor at a time, so memory follows the largest tensor. Failures name the file and the
 * tensor. A file is for one thread at a time.
 *
 *     tensor_file *file = tensor_file_open(path, "x", &why);
 *     for (size_t i = 0; i < file->count; i++) {
 *         tensor_data data;
 *         if (tensor_load_real(file, &file->entries[i], &data, &why))
 *             use(&data.tensor);
 *         tensor_unload(&data);
 *     }
 *     tensor_file_close(file);
 */
#ifndef QNT_FORMATS_TENSORS_READER_H
#define QNT_FORMATS_TENSORS_READER_H

#include "formats/tensors/tensor_file.h"

/* `npy_name` is what an .npy file's tensor is called; NULL takes the file's stem. */
tensor_file *tensor_file_open(const char *path, const char *npy_name, failure *why);

/* The same for bytes in memory, which must outlive the result. */
tensor_file *tensor_file_parse(const void *bytes, size_t size, const char *path, const char *npy_name,
                               failure *why);

/* The same for an open input, which is taken over even on failure. */
tensor_file *tensor_file_adopt(input_file *input, const char *path, const char *npy_name, failure *why);

/* Takes NULL. */
void tensor_file_close(tensor_file *file);

/* Row-major, little-endian data of any alignment, valid until it is unloaded. */
typedef struct tensor_data {
    qnt_tensor tensor;

    /* Private. */
    tensor_file *file;
    size_t stored_offset, stored_size;
    void *owned;
} tensor_data;

/* The elements as they are stored. The entry gives their type: data->tensor.type means nothing. */
bool tensor_load(tensor_file *file, const tensor_entry *entry, tensor_data *data, failure *why);

/* The values in a real type that the library takes. Booleans, integers and codes are widened to one. */
bool tensor_load_real(tensor_file *file, const tensor_entry *entry, tensor_data *data, failure *why);

/* For one who reads the data once, in order, from any thread: maps these bytes, and gives back the pages
 * well before them. */
void tensor_stream(const tensor_data *data, size_t offset, size_t size);

/* Also takes data that failed to load, or was zeroed. */
void tensor_unload(tensor_data *data);

/* Gives back the few pages that unloading keeps. For a file that stays open after its last use. */
void tensor_file_release(tensor_file *file);

/* The values as an aligned float32 array to free. */
float *tensor_read_floats(tensor_file *file, const tensor_entry *entry, failure *why);

#endif
