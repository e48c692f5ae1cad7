/* An .npy, .npz or .safetensors file: its structure, every tensor's data, and its quantized tensors' records.
 * A record that is accepted must describe parts of the sizes that the library will read. */
#include <stdlib.h>

#include "formats/tensors/quantized.h"
#include "formats/tensors/reader.h"

enum { MOST_BYTES = 1 << 20 };

static void check_record(const tensor_file *file, const tensor_entry *entry) {
    const char *record = quantized_record_of(file, entry);
    quantized_form form;
    const tensor_entry *parts[PART_COUNT];
    size_t name_length;
    failure why;
    if (!record || !quantized_record_parse(record, file, entry, &form, parts, &name_length, &why))
        return;
    form = stored_form(&form);
    const qnt_tensor view = shape_view(&form.shape, form.original, NULL);
    size_t size;
    size_t groups;
    if (qnt_storage_size(form.encoding.type, shape_count(&form.shape), &size) != QNT_OK ||
        qnt_group_count(&view, &form.encoding, &groups) != QNT_OK || parts[PART_CODES]->size != size)
        abort();
    for (size_t part = PART_SCALES; part < (form.is_compressed ? PART_ZERO_POINTS : PART_COUNT); part++)
        if (parts[part] && parts[part]->count != groups)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    failure why;
    tensor_file *file = tensor_file_parse(data, size, "input", NULL, &why);
    const bool has_sound_records = file && quantized_records_check(file, &why);
    for (size_t i = 0; file && i < file->count; i++) {
        const tensor_entry *entry = &file->entries[i];
        if (tensor_file_find(file, entry->name) != entry)
            abort();
        if (entry->size <= MOST_BYTES)
            free(tensor_read_floats(file, entry, &why));
        if (has_sound_records)
            check_record(file, entry);
    }
    tensor_file_close(file);
    return 0;
}
