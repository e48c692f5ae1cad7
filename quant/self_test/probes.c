#include "quant/self_test/probes.h"

#include "quant/checks.h"
#include "quantkern.h"

/* Rows of whole blocks, long enough for every tier's widest loop. A plain array leaves a tail as well. */
enum {
    PROBE_ROWS = 5,
    PROBE_COLUMNS = 96,
    PROBE_SIZE = PROBE_ROWS * PROBE_COLUMNS,
    PROBE_LENGTH = PROBE_SIZE - 3
};

/* Dividing by this differs from multiplying by its reciprocal, at some of the thresholds among the reals. */
#define QNT_PROBE_SCALE 0.3F

typedef struct probe_data {
    float reals[PROBE_SIZE], hostile[PROBE_SIZE]; /* the second has NaN and infinities too */
    int32_t sums[PROBE_SIZE];
    uint8_t bytes[PROBE_SIZE];

    float out_reals[PROBE_SIZE];
    int32_t out_words[PROBE_SIZE];
    uint8_t out_bytes[4 * PROBE_SIZE];
    uint32_t checksum;
    bool out_of_memory;
} probe_data;

static void probe_fill(probe_data *data) {
    uint32_t random = 1;
    for (size_t i = 0; i < PROBE_SIZE; i++) {
        random = random * 1664525 + 1013904223;
        const int32_t step = (int32_t)(random >> 24) - 128;
        data->reals[i] = i % 61 == 7 ? 0x1p-140F : ((float)step + (i % 3 ? 0.5F : 0.125F)) * QNT_PROBE_SCALE;
        data->hostile[i] = i % 37 == 5   ? NAN
                           : i % 41 == 6 ? (step < 0 ? -INFINITY : INFINITY)
                                         : data->reals[i];
        data->sums[i] = (int32_t)(random >> 8) - (1 << 23);
        data->bytes[i] = i % 16 < 4 ? (i / 16 % 2 ? 128 : 255) : (uint8_t)(random >> 16);
    }
}

/* Folds a call's status and all outputs into the checksum (FNV-1a), and clears them for the next call. */
static void probe_note(probe_data *data, qnt_status status) {
    uint32_t sum = data->checksum ^ (uint32_t)status;
    for (size_t i = 0; i < PROBE_SIZE; i++) {
        const uint32_t words[] = {qnt_f32_bits(data->out_reals[i]), (uint32_t)data->out_words[i],
                                  (uint32_t)qnt_load_i32(data->out_bytes, i)};
        for (size_t k = 0; k < 3; k++)
            sum = ((sum << 5 | sum >> 27) ^ words[k]) * 16777619;
    }
    data->checksum = sum;
    data->out_of_memory |= status == QNT_ERROR_MEMORY;
    memset(data->out_reals, 0, sizeof data->out_reals);
    memset(data->out_words, 0, sizeof data->out_words);
    memset(data->out_bytes, 0, sizeof data->out_bytes);
}

static qnt_tensor probe_matrix(const void *values, qnt_type type) {
    return (qnt_tensor){values, type, 2, {PROBE_ROWS, PROBE_COLUMNS}};
}

static void probe_convert(probe_data *data) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    probe_note(data, qnt_convert(&x, QNT_FLOAT16, data->out_bytes, NULL));
    probe_note(data, qnt_convert(&x, QNT_BFLOAT16, data->out_bytes, NULL));
}

static void probe_minmax(probe_data *data) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    const qnt_encoding by_column = {.granularity = QNT_PER_AXIS, .axis = 1};
    probe_note(data, qnt_minmax_f32(data->hostile, PROBE_LENGTH, data->out_reals, data->out_reals + 1));
    probe_note(data, qnt_minmax(&x, &by_column, data->out_reals, data->out_reals + PROBE_COLUMNS,
                                PROBE_COLUMNS, NULL));
}

static void probe_params(probe_data *data) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    const qnt_encoding by_column = {.granularity = QNT_PER_AXIS, .axis = 1};
    probe_note(data, qnt_quantize_dynamic(&x, &by_column, data->out_reals, data->out_words, PROBE_COLUMNS,
                                          data->out_bytes, NULL));
}

static void probe_quantize_to(probe_data *data, qnt_encoding encoding) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    probe_note(data, qnt_quantize(&x, &encoding, &(float){QNT_PROBE_SCALE}, NULL, 1, data->out_bytes, NULL));
}

static void probe_quantize(probe_data *data) {
    probe_note(data, qnt_quantize_f32_u8(data->reals, data->out_bytes, PROBE_LENGTH, QNT_PROBE_SCALE, 131));
    probe_quantize_to(data, (qnt_encoding){.type = QNT_INT8});
    probe_quantize_to(data, (qnt_encoding){.ties = QNT_TIES_AWAY, .reciprocal = true});
    probe_quantize_to(data, (qnt_encoding){.type = QNT_INT32});
}

static void probe_quantize_f32_i8(probe_data *data) {
    probe_note(data,
               qnt_quantize_f32_i8(data->reals, (int8_t *)data->out_bytes, PROBE_LENGTH, QNT_PROBE_SCALE, 3));
    probe_note(data, qnt_quantize_f32_i8(data->hostile, (int8_t *)data->out_bytes, PROBE_LENGTH,
                                         QNT_PROBE_SCALE, 0));
}

static void probe_dequantize(probe_data *data) {
    probe_note(data, qnt_dequantize_u8_f32(data->bytes, data->out_reals, PROBE_LENGTH, QNT_PROBE_SCALE, 131));
}

static void probe_fake_quantize(probe_data *data) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    probe_note(data, qnt_fake_quantize(&x, NULL, &(float){QNT_PROBE_SCALE}, &(int32_t){3}, 1, data->out_reals,
                                       NULL));
}

static void probe_calibrate_by(probe_data *data, qnt_calibration calibration) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    const qnt_encoding few_codes = {.qmin = -8, .qmax = 7};
    probe_note(data,
               qnt_calibrate(&x, &calibration, &few_codes, data->out_reals, data->out_reals + 1, 1, NULL));
}

static void probe_summary(probe_data *data) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    qnt_observer *observer = NULL;
    qnt_statistics statistics = {0};
    probe_note(data, qnt_observer_create(NULL, &observer));
    probe_note(data, qnt_observe(observer, &x, NULL));
    probe_note(data, qnt_observer_statistics(observer, NULL, &statistics, 1, NULL));
    const double figures[] = {statistics.min, statistics.max, statistics.mean};
    memcpy(data->out_bytes, figures, sizeof figures);
    probe_note(data, QNT_OK);
    qnt_observer_free(observer);
}

static void probe_histogram(probe_data *data) {
    probe_calibrate_by(data, (qnt_calibration){.method = QNT_METHOD_PERCENTILE, .percentile = 90});
    probe_calibrate_by(data, (qnt_calibration){.method = QNT_METHOD_MSE});
}

static void probe_select(probe_data *data) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    probe_note(data, qnt_percentile_range(&x, 50, 99, data->out_reals, data->out_reals + 1));
}

static void probe_range(probe_data *data) {
    const qnt_code_range bytes = {QNT_UINT8, -30, 40}, sums = {QNT_INT32, -5000, 9000};
    probe_note(data, qnt_range_quantize(data->hostile, data->out_bytes, PROBE_LENGTH, bytes, NULL));
    probe_note(data, qnt_range_dequantize(data->sums, data->out_reals, PROBE_LENGTH, sums, NULL));
    probe_note(data, qnt_range_requantize(data->sums, data->out_bytes, PROBE_LENGTH, sums,
                                          (qnt_code_range){QNT_UINT8, 1950, 2050}, QNT_PATH_FIXED, NULL));
}

static void probe_requantize(probe_data *data) {
    const qnt_tensor sums = probe_matrix(data->sums, QNT_INT32);
    const qnt_requantization fixed = {.mode = QNT_REQUANTIZE_GEMMLOWP,
                                      .count = 1,
                                      .q31 = &(int32_t){1431655765},
                                      .shifts = &(int32_t){-15}};
    probe_note(data, qnt_requantize_i32_u8(data->sums, data->out_bytes, PROBE_LENGTH, 1.7e-5F, 131));
    probe_note(data, qnt_requantize(&sums, &fixed, data->out_bytes, NULL));
}

/* 3 by 3 over an image of 5 by 4, with the real bias whose multiply and add a compiler would like to fuse. */
static void probe_convolution(probe_data *data, size_t channels, size_t groups) {
    const qnt_layer_spec spec = {.input_channels = channels,
                                 .output_channels = channels,
                                 .groups = groups,
                                 .kernel = {3, 3},
                                 .pads = {1, 1, 1, 1},
                                 .input_type = QNT_UINT8,
                                 .input_scale = QNT_PROBE_SCALE,
                                 .input_zero_point = 3,
                                 .weights = data->bytes,
                                 .weight_type = QNT_INT8,
                                 .weight_scales = &(float){0.007F},
                                 .weight_scale_count = 1,
                                 .bias = data->reals,
                                 .output_type = QNT_FLOAT32};
    qnt_layer *layer = NULL;
    probe_note(data, qnt_layer_create(&spec, NULL, 0, &layer));
    probe_note(data, qnt_layer_convolve(layer, data->bytes, 1, 5, 4, data->out_reals, NULL));
    qnt_layer_free(layer);
}

static void probe_gemm(probe_data *data) {
    qnt_weights *weights = NULL;
    probe_note(data, qnt_weights_pack_i8((const int8_t *)data->bytes, 13, 35, &weights));
    probe_note(data, qnt_gemm_u8_i32(data->bytes, 13, 3, weights, data->out_words));
    probe_note(data, qnt_gemm_i8_i32((const int8_t *)data->bytes, 1, -3, weights, data->out_words));
    qnt_weights_free(weights);
    probe_convolution(data, 7, 1);
}

static void probe_depthwise(probe_data *data) { probe_convolution(data, 23, 23); }

/* A full band of rows and a single one. Each term is a product that a compiler would like to fuse. */
static void probe_linear(probe_data *data) {
    static const qnt_type types[] = {QNT_Q4_0, QNT_Q8_0, QNT_UINT4};
    uint8_t workspace[2048];
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        const qnt_linear_spec spec = {.n = 7,
                                      .k = 64,
                                      .weights = data->reals,
                                      .weight_type = QNT_FLOAT32,
                                      .quantize_to = types[i],
                                      .bias = data->reals};
        qnt_linear *linear = NULL;
        probe_note(data, qnt_linear_create(&spec, NULL, 0, NULL, &linear));
        probe_note(data, qnt_linear_f32(linear, data->reals + 1, 7, data->out_reals, workspace,
                                        sizeof workspace, NULL));
        qnt_linear_free(linear);
    }
}

static void probe_bitstream(probe_data *data) {
    probe_note(data, qnt_bitstream_unpack(data->bytes, data->out_bytes, PROBE_LENGTH, 5));
}

static void probe_pack(probe_data *data) { probe_quantize_to(data, (qnt_encoding){.type = QNT_INT4}); }

static void probe_minifloat(probe_data *data) {
    probe_quantize_to(data, (qnt_encoding){.type = QNT_FLOAT8_E4M3FN});
    probe_quantize_to(data, (qnt_encoding){.type = QNT_FLOAT4_E2M1FN});
}

static void probe_blocks(probe_data *data) {
    const qnt_tensor x = probe_matrix(data->hostile, QNT_FLOAT32);
    const qnt_encoding encoding = {.granularity = QNT_PER_BLOCK, .axis = 1, .block = 32};
    probe_note(data, qnt_quantize_dynamic(&x, &encoding, data->out_reals, data->out_words, PROBE_SIZE / 32,
                                          data->out_bytes, NULL));
}

static void probe_ggml(probe_data *data) {
    const qnt_tensor x = probe_matrix(data->reals, QNT_FLOAT32);
    probe_note(data,
               qnt_quantize(&x, &(qnt_encoding){.type = QNT_Q8_0}, NULL, NULL, 0, data->out_bytes, NULL));
    probe_note(data,
               qnt_quantize(&x, &(qnt_encoding){.type = QNT_Q4_0}, NULL, NULL, 0, data->out_bytes, NULL));
    /* Between them, these run every search. */
    static const qnt_type types[] = {QNT_Q3_K, QNT_Q4_K, QNT_IQ4_XS};
    const qnt_tensor block = {data->reals, QNT_FLOAT32, 1, {256}};
    float importance[256];
    for (size_t i = 0; i < 256; i++)
        importance[i] = (float)data->bytes[i];
    for (size_t k = 0; k < sizeof types / sizeof types[0]; k++) {
        const qnt_encoding encoding = {.type = types[k]};
        probe_note(data, qnt_quantize(&block, &encoding, NULL, NULL, 0, data->out_bytes, NULL));
        probe_note(data, qnt_quantize_weighted(&block, &encoding, importance, 256, data->out_bytes, NULL));
    }
}

typedef struct probe_row {
    void (*run)(probe_data *data);
    uint32_t checksum;
} probe_row;

/* At least a row for each family. `scripts/amalgamate --only` keeps those whose kernels it has. */
static const probe_row probe_rows[] = {
    {probe_convert, 0x90247D82},   {probe_minmax, 0x33590C5C},          {probe_params, 0xBA2D3627},
    {probe_quantize, 0xFF381699},  {probe_dequantize, 0x6E1E8ABC},      {probe_fake_quantize, 0x0F4093C8},
    {probe_summary, 0xA3210171},   {probe_histogram, 0xFFF49535},       {probe_select, 0xE804C356},
    {probe_range, 0x5A31C979},     {probe_requantize, 0x7282DF78},      {probe_gemm, 0x629802CD},
    {probe_depthwise, 0x4A7839DD}, {probe_bitstream, 0x96BB1645},       {probe_pack, 0xEC3763EA},
    {probe_minifloat, 0x032039AE}, {probe_blocks, 0xE74DA3F4},          {probe_ggml, 0x7B71D14E},
    {probe_linear, 0xC20E3CBD},    {probe_quantize_f32_i8, 0x01901862}, {NULL, 0},
};

qnt_status qnt_run_probes(void) {
    probe_data data = {0};
    probe_fill(&data);
    for (size_t row = 0; probe_rows[row].run; row++) {
        data.checksum = 2166136261;
        probe_rows[row].run(&data);
        QNT_REQUIRE(!data.out_of_memory, QNT_ERROR_MEMORY);
        QNT_REQUIRE(data.checksum == probe_rows[row].checksum, QNT_ERROR_SELF_TEST);
    }
    return QNT_OK;
}
