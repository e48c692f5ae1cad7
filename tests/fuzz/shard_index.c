/* A sharded checkpoint's index, in any encoding of JSON. Its bytes also serve as a model's config, and as
 * text to repair. */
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

    model_config config;
    if (model_config_parse(&config, data, size, true, &why)) {
        output_file *output = output_open("/dev/null", &why);
        if (!output || !model_config_write(&config, config.fields, output, &why))
            abort();
        output_discard(output);
        model_config_free(&config);
    }

    char *text = strndup((const char *)data, size);
    json_t *repaired = json_text(text);
    if (!repaired || text_width(text) > 4 * size)
        abort();
    json_decref(repaired);
    free(text);
    return 0;
}
