/* A GGUF model: its structure, its tensors' data, and what the presets read of its metadata and names. */
#include <stdlib.h>

#include "formats/tensors/gguf.h"
#include "models/gguf/presets.h"

enum { MOST_BYTES = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    failure why;
    tensor_file *file = tensor_file_parse(data, size, "input", NULL, &why);
    if (file && file->container == &gguf_container) {
        const checkpoint model = {.shards = &file, .shard_count = 1};
        type_chooser chooser;
        type_chooser_start(&chooser, preset_named("Q3_K_M"), &model, false, &why);
        for (const tensor_entry *entry = file->entries; entry < file->entries + file->count; entry++) {
            qnt_type type;
            if (may_be_quantized(entry) && choose_type(&chooser, entry, &type, &why) &&
                qnt_type_describe(type)->kind != QNT_KIND_SELF_SCALED)
                abort();
            if (entry->size <= MOST_BYTES)
                free(tensor_read_floats(file, entry, &why));
        }
    }
    tensor_file_close(file);
    return 0;
}
