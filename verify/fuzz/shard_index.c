/* A sharded checkpoint's index, in any encoding of JSON. Its bytes also serve as text to repair. */
#include <stdlib.h>
#include <string.h>

#include "formats/tensors/checkpoint.h"
#include "support/json.h"
#include "support/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    failure why;
    json_t *index = json_parse(data, size, &why);
    json_decref(index ? index_shard_names(index, &why) : NULL);
    json_decref(index);

    char *text = strndup((const char *)data, size);
    json_t *repaired = json_text(text);
    if (!repaired || text_width(text) > 4 * size)
        abort();
    json_decref(repaired);
    free(text);
    return 0;
}
