/* Quantizes a buffer with one scale, and then a matrix with a scale for each row. */
#include <stdio.h>

#include <quantkern.h>

static int fail(qnt_status status) {
    fprintf(stderr, "quantkern: %s\n", qnt_status_string(status));
    return 1;
}

int main(void) {
    const float x[2][3] = {{-1.0F, 0.25F, 0.75F}, {10, 20, -40}};
    int8_t q[2][3];

    qnt_status status = qnt_quantize_f32_i8(x[0], q[0], 3, 0.5F, 0);
    if (status != QNT_OK)
        return fail(status);
    printf("scale 0.5: %d %d %d\n", q[0][0], q[0][1], q[0][2]);

    const qnt_tensor matrix = {.data = x, .type = QNT_FLOAT32, .rank = 2, .dims = {2, 3}};
    const qnt_encoding encoding = {
        .type = QNT_INT8, .scheme = QNT_SYMMETRIC, .granularity = QNT_PER_AXIS, .axis = 0};
    float scales[2];
    status = qnt_quantize_dynamic(&matrix, &encoding, scales, NULL, 2, q, NULL);
    if (status != QNT_OK)
        return fail(status);
    for (int row = 0; row < 2; row++)
        printf("scale %.4f: %d %d %d\n", scales[row], q[row][0], q[row][1], q[row][2]);
    return 0;
}
