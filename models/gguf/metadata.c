#include "models/gguf/metadata.h"

#include "formats/tensors/gguf.h"

#define FILE_TYPE "general.file_type"
#define IMATRIX_KEY(name) "quantize.imatrix." name

enum { QUANTIZATION_VERSION = 2, LONGEST_TEXT = 127, ALL_F32 = 0, MOSTLY_F16 = 1, MOSTLY_BF16 = 32 };

/* llama-quantize keeps no more of a name. */
static bool set_short_text(json_t *metadata, const char *key, const char *text) {
    return gguf_set_text(metadata, key, (text_span){text, strnlen(text, LONGEST_TEXT)});
}

/* Only the first shard has other keys than these. */
static bool describe_split(const conversion *work) {
    const checkpoint *source = &work->source;
    bool ok = true;
    for (size_t i = 0; ok && i < source->shard_count; i++) {
        json_t *metadata = source->shards[i]->metadata;
        if (i > 0)
            json_object_clear(metadata);
        json_object_del(metadata, GGUF_SPLIT_NUMBER);
        json_object_del(metadata, GGUF_SPLIT_COUNT);
        json_object_del(metadata, GGUF_SPLIT_TENSORS);
        ok = !work->request.keep_split || source->shard_count == 1 ||
             (gguf_set_integer(metadata, GGUF_SPLIT_NUMBER, GGUF_UINT16, i) &&
              gguf_set_integer(metadata, GGUF_SPLIT_COUNT, GGUF_UINT16, source->shard_count) &&
              gguf_set_integer(metadata, GGUF_SPLIT_TENSORS, GGUF_INT32, source->tensor_count));
    }
    return ok;
}

static bool describe_imatrix(json_t *metadata, const char *path, const imatrix *matrix) {
    return set_short_text(metadata, IMATRIX_KEY("file"), path) &&
           (!matrix->dataset || set_short_text(metadata, IMATRIX_KEY("dataset"), matrix->dataset)) &&
           gguf_set_integer(metadata, IMATRIX_KEY("entries_count"), GGUF_UINT32, matrix->count) &&
           (!matrix->chunks ||
            gguf_set_integer(metadata, IMATRIX_KEY("chunks_count"), GGUF_UINT32, matrix->chunks));
}

bool describe_quantized(conversion *work, uint32_t file_type, const char *imatrix_path, const imatrix *matrix,
                        failure *why) {
    json_t *metadata = work->source.shards[0]->metadata;
    return (gguf_set_integer(metadata, "general.quantization_version", GGUF_UINT32, QUANTIZATION_VERSION) &&
            gguf_set_integer(metadata, FILE_TYPE, GGUF_UINT32, file_type) &&
            (!imatrix_path || describe_imatrix(metadata, imatrix_path, matrix)) && describe_split(work)) ||
           failed_memory(why);
}

bool describe_restored(conversion *work, const element_type *element, failure *why) {
    const uint32_t file_type = element == element_from_library(QNT_FLOAT16)    ? MOSTLY_F16
                               : element == element_from_library(QNT_BFLOAT16) ? MOSTLY_BF16
                                                                               : ALL_F32;
    return (gguf_set_integer(work->source.shards[0]->metadata, FILE_TYPE, GGUF_UINT32, file_type) &&
            describe_split(work)) ||
           failed_memory(why);
}
