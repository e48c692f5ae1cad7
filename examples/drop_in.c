/* Needs one function: scripts/amalgamate --only qnt_quantize_f32_i8 */
#include <stdio.h>

#include "quantkern.h"

int main(void) {
    const float x[4] = {-1.0F, 0.25F, 0.75F, 100.0F};
    int8_t q[4];

    const qnt_status status = qnt_quantize_f32_i8(x, q, 4, 0.5F, 0); /* the scale, then the zero point */
    if (status != QNT_OK) {
        fprintf(stderr, "quantkern: %s\n", qnt_status_string(status));
        return 1;
    }
    printf("%d %d %d %d\n", q[0], q[1], q[2], q[3]);
    return 0;
}
