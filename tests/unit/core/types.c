/* Type descriptions, sizes and status sentences. */
#include <stdio.h>

#include "tests/unit/testing.h"

TEST(every_type_is_found_by_its_name) {
    qnt_type type = 0, found = 0;
    for (; qnt_type_describe(type); type++) {
        assert_ok(qnt_type_from_name(qnt_type_describe(type)->name, &found));
        assert_int_equal(found, type);
    }
    assert_true(type > QNT_Q4_0);
    assert_int_equal(qnt_type_from_name("int", &found), QNT_ERROR_TYPE);
    assert_int_equal(qnt_type_from_name("INT88", &found), QNT_ERROR_TYPE);
    assert_ok(qnt_type_from_name("Float8_E4M3fn", &found));
    assert_int_equal(found, QNT_FLOAT8_E4M3FN);
}

TEST(traits_name_the_element_and_the_scale) {
    const qnt_type_info *mxfp4 = qnt_type_describe(QNT_MXFP4), *q4_0 = qnt_type_describe(QNT_Q4_0);
    assert_true(mxfp4->block_bytes == 16 && mxfp4->element == QNT_FLOAT4_E2M1FN &&
                mxfp4->scale == QNT_FLOAT32);
    assert_true(q4_0->block_bytes == 18 && q4_0->element == QNT_Q4_0 && q4_0->scale == QNT_FLOAT16);
    assert_int_equal(qnt_type_describe(QNT_UINT4)->element, QNT_UINT4);
}

TEST(the_version_numbers_spell_the_version) {
    char spelled[40];
    (void)snprintf(spelled, sizeof spelled, "%d.%d.%d", QNT_VERSION_MAJOR, QNT_VERSION_MINOR,
                   QNT_VERSION_PATCH);
    assert_string_equal(spelled, qnt_version());
}

static size_t storage(qnt_type type, size_t n) {
    size_t bytes = 0;
    assert_ok(qnt_storage_size(type, n, &bytes));
    return bytes;
}

TEST(storage_counts_packing_and_inner_scales) {
    size_t bytes = 0;
    assert_int_equal(storage(QNT_INT16, 7), 14);
    assert_int_equal(storage(QNT_INT4, 67), 34);
    assert_int_equal(storage(QNT_UINT2, 9), 3);
    assert_int_equal(storage(QNT_MXFP4, 64), 32);
    assert_int_equal(storage(QNT_Q8_0, 64), 68);
    assert_int_equal(storage(QNT_Q4_0, 64), 36);
    assert_int_equal(qnt_storage_size(QNT_Q4_0, 33, &bytes), QNT_ERROR_BLOCK);
    assert_int_equal(qnt_storage_size(QNT_INT32, SIZE_MAX / 2, &bytes), QNT_ERROR_TOO_LARGE);
}

TEST(every_status_has_its_own_sentence) {
    for (int status = QNT_OK; status <= QNT_ERROR_NOT_FINITE; status++) {
        for (int other = -1; other < status; other++)
            assert_string_not_equal(qnt_status_string((qnt_status)status),
                                    qnt_status_string((qnt_status)other));
    }
}
