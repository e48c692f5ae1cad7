#include "tests/unit/testing.h"

enum { LONGEST = 9000, ROOM = 2 * LONGEST + 300, UNTOUCHED = 0x55 };

TEST(streams_start_at_the_top_bit) {
    const uint8_t fields[] = {5, 0, 7, 1, 2};
    uint8_t stream[2];
    uint8_t back[5];
    assert_ok(qnt_bitstream_pack(fields, stream, 5, 3));
    assert_memory_equal(stream, "\xA3\x94", 2); /* 101 000 111 001 010 0 */
    assert_ok(qnt_bitstream_unpack(stream, back, 5, 3));
    assert_memory_equal(back, fields, 5);
}

TEST(streams_refuse_bad_arguments) {
    uint8_t stream[1] = {UNTOUCHED};
    assert_int_equal(qnt_bitstream_pack((uint8_t[]){1, 8}, stream, 2, 3), QNT_ERROR_CODE);
    assert_int_equal(qnt_bitstream_pack((uint8_t[]){0}, stream, 1, 0), QNT_ERROR_OPTION);
    assert_int_equal(qnt_bitstream_unpack((uint8_t[]){0, 0}, stream, 1, 9), QNT_ERROR_OPTION);
    assert_int_equal(qnt_bitstream_unpack(NULL, stream, 1, 1), QNT_ERROR_NULL);
    assert_int_equal(stream[0], UNTOUCHED);
    assert_ok(qnt_bitstream_pack(NULL, NULL, 0, 1));
}

/* The sparse form's size by its definition, or 0 if there is none. */
static size_t sparse_size(const int8_t *q, size_t n, size_t bits) {
    size_t least = SIZE_MAX;
    for (size_t width = 2; width <= 8; width++) {
        size_t entries = 0;
        for (size_t i = 0, last = 0; i < n; i++) {
            if (q[i] != 0 || i - last == ((size_t)1 << width) - 1) {
                entries++;
                last = i;
            }
        }
        const size_t size = (entries * width + 7) / 8 + (entries * bits + 7) / 8;
        least = size < least ? size : least;
    }
    return least ? 5 + 5 + 1 + ((size_t)1 << bits) + least : 0;
}

static size_t round_trip(const int8_t *q, size_t n, int32_t bits, qnt_idst_form form) {
    static uint8_t buffer[ROOM];
    static int8_t back[LONGEST];
    const qnt_idst_options options = {.bits = bits, .form = form};
    qnt_idst_layout measured;
    qnt_idst_layout layout;
    memset(buffer, UNTOUCHED, sizeof buffer);
    assert_ok(qnt_idst_measure(q, 1, n, &options, &measured));
    assert_ok(qnt_idst_encode(q, 1, n, &options, buffer, measured.size, &layout));
    assert_int_equal(layout.size, measured.size);
    assert_int_equal(buffer[layout.size], UNTOUCHED);
    memset(back, UNTOUCHED, sizeof back);
    assert_ok(qnt_idst_decode(buffer, &layout, back, n));
    assert_memory_equal(back, q, n);
    layout.size--;
    assert_int_equal(qnt_idst_decode(buffer, &layout, back, n), QNT_ERROR_FORMAT);
    return measured.size;
}

TEST(every_form_returns_its_codes_at_the_defined_size) {
    static int8_t q[LONGEST];
    FOR_EACH_TIER {
        for (int32_t attempt = 0; attempt < 400; attempt++) {
            const int32_t bits = 1 + attempt % 8;
            const size_t n = random_below(attempt % 3 ? LONGEST : 300);
            const uint32_t rarity = 1U << random_below(12);
            for (size_t i = 0; i < n; i++)
                q[i] = (int8_t)(random_below(rarity) ? 0 : (int)random_below(1U << bits) - (1 << (bits - 1)));
            const size_t dense = 5 + 1 + ((size_t)1 << bits) + (n * (size_t)bits + 7) / 8;
            const size_t sparse = sparse_size(q, n, (size_t)bits);
            assert_int_equal(round_trip(q, n, bits, QNT_IDST_DENSE), dense);
            assert_int_equal(round_trip(q, n, bits, QNT_IDST_SPARSE), sparse ? sparse : dense);
            assert_int_equal(round_trip(q, n, bits, QNT_IDST_AUTO),
                             sparse && sparse < dense ? sparse : dense);
        }
    }
    assert_ok(qnt_set_isa(NULL));
}

TEST(a_refused_encoding_writes_nothing) {
    uint8_t buffer[64] = {UNTOUCHED};
    qnt_idst_layout layout;
    qnt_idst_options options = {.bits = 3};
    assert_int_equal(qnt_idst_encode((int8_t[]){4}, 1, 1, &options, buffer, 64, &layout), QNT_ERROR_CODE);
    assert_int_equal(qnt_idst_encode((int8_t[]){-5}, 1, 1, &options, buffer, 64, &layout), QNT_ERROR_CODE);
    assert_int_equal(qnt_idst_encode((int8_t[]){3}, 1, 1, &options, buffer, 14, &layout), QNT_ERROR_BUFFER);
    assert_int_equal(qnt_idst_encode(NULL, 1, 1, &options, buffer, 64, &layout), QNT_ERROR_NULL);
    assert_int_equal(qnt_idst_measure(NULL, SIZE_MAX, 2, &options, &layout), QNT_ERROR_TOO_LARGE);
    options.reserved[1] = 1;
    assert_int_equal(qnt_idst_encode((int8_t[]){3}, 1, 1, &options, buffer, 64, &layout), QNT_ERROR_OPTION);
    assert_int_equal(buffer[0], UNTOUCHED);
}

TEST(an_unsorted_table_is_read_and_an_index_past_it_is_not) {
    uint8_t buffer[] = {1, 4, 0, 3, 9, 0xFB, 0, 0x92}; /* indices 2, 1, 0, 2 of {-5, 0, 9} */
    const qnt_idst_layout layout = {.size = sizeof buffer, .form = QNT_IDST_DENSE};
    size_t rank;
    size_t dims[QNT_IDST_MAX_RANK];
    size_t n;
    int8_t q[4];
    assert_ok(qnt_idst_shape(buffer, &layout, &rank, dims, &n));
    assert_true(rank == 1 && dims[0] == 4 && dims[1] == 1 && n == 4);
    assert_int_equal(qnt_idst_decode(buffer, &layout, q, 3), QNT_ERROR_SHAPE);
    assert_ok(qnt_idst_decode(buffer, &layout, q, 4));
    buffer[7] = 0x03;
    assert_int_equal(qnt_idst_decode(buffer, &layout, q, 4), QNT_ERROR_FORMAT);
    assert_memory_equal(q, ((int8_t[]){9, 0, -5, 9}), 4);
}
