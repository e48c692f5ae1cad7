/* A linear layer over 4-bit weights. A row gives the same bits alone as in a batch, and on every CPU.
 *
 *     cc linear.c $(pkg-config --cflags --libs quantkern)
 */
#include <stdio.h>
#include <stdlib.h>

#include <quantkern.h>

enum { M = 8, N = 64, K = 256 };

static void check(qnt_status status) {
    if (status != QNT_OK) {
        fprintf(stderr, "%s\n", qnt_status_string(status));
        exit(1);
    }
}

int main(void) {
    static float w[N * K], x[M * K], y[M * N], alone[N];
    for (int i = 0; i < N * K; i++)
        w[i] = (float)(i * 37 % 101 - 50) / 500;
    for (int i = 0; i < M * K; i++)
        x[i] = (float)(i * 29 % 97 - 48) / 48;

    /* Blocks from a GGUF file would go in as they are, through qnt_linear_pack. */
    const qnt_linear_spec spec = {
        .n = N, .k = K, .weights = w, .weight_type = QNT_FLOAT32, .quantize_to = QNT_Q4_K};
    qnt_linear *linear = NULL;
    check(qnt_linear_create(&spec, NULL, 0, NULL, &linear));

    size_t bytes = 0;
    check(qnt_linear_workspace_size(linear, M, &bytes));
    void *workspace = malloc(bytes);
    check(workspace ? QNT_OK : QNT_ERROR_MEMORY);
    check(qnt_linear_f32(linear, x, M, y, workspace, bytes, NULL));
    check(qnt_linear_f32(linear, x, 1, alone, workspace, bytes, NULL));
    free(workspace);
    qnt_linear_free(linear);

    float exact = 0;
    for (int k = 0; k < K; k++)
        exact += x[k] * w[k];
    printf("y[0][0] is %.2f, and %.2f with float weights\n", (double)y[0], (double)exact);
    int same = 0;
    for (int n = 0; n < N; n++)
        same += y[n] == alone[n];
    printf("alone, the first row has %d of its %d outputs the same\n", same, N);
    return 0;
}
