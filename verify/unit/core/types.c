/* Type descriptions, sizes and status sentences. */
#include "quantkern.h"
#include "verify/unit/testing.h"

TEST(every_type_is_found_by_its_name) {
    qnt_type type = 0, found = 0;
    for (; qnt_type_describe(type); type++) {
        assert_int_equal(qnt_type_from_name(qnt_type_describe(type)->name, &found), QNT_OK);
        assert_int_equal(found, type);
    }
    assert_true(type > QNT_Q4_0);
    assert_int_equal(qnt_type_from_name("int", &found), QNT_ERROR_TYPE);
}

static size_t storage(qnt_type type, size_t n) {
    size_t bytes = 0;
    assert_int_equal(qnt_storage_size(type, n, &bytes), QNT_OK);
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
    for (int status = QNT_OK; status <= QNT_ERROR_SELF_TEST; status++) {
        for (int other = -1; other < status; other++)
            assert_string_not_equal(qnt_status_string((qnt_status)status),
                                    qnt_status_string((qnt_status)other));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_found_by_its_name),
        cmocka_unit_test(storage_counts_packing_and_inner_scales),
        cmocka_unit_test(every_status_has_its_own_sentence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
