/* Cards: the reader, and the comparison of what it accepts with itself and with the input before. */
#include "formats/results/card.h"

#include <stdlib.h>

#include "formats/results/results.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static json_t *earlier;
    failure why;
    json_t *card = card_parse(data, size, &why);
    if (!card)
        return 0;
    if (!card_compare(card, card, &why))
        abort();
    const json_t *means = json_object_get(json_object_get(card, "versus"), "geometric_mean");
    if (results_number(means, card_columns[0]) != 1 || results_number(means, card_columns[1]) != 1)
        abort();
    if (earlier)
        card_compare(card, earlier, &why);
    json_decref(earlier);
    earlier = card;
    return 0;
}
