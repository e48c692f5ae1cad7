/* The quantize and parameter cases of field-cases.json, on every tier. */
#include "tests/unit/field_cases.h"
#include "kernels/scalar.h"
#include "verify/known_answers/op.h"
#include "verify/tables.h"

enum { UNTOUCHED = 0xA5 };

static void check_case(op_case *c, op_case *expected) {
    qnt_encoding encoding = {0};
    qnt_tensor x = {.type = QNT_FLOAT32, .rank = 1};
    const float *values = x.data = op_floats(c, "x", &x.dims[0]);
    void *codes = memset(op_allocate(c, x.dims[0], 1), UNTOUCHED, x.dims[0]);
    float scale = 0;
    int32_t zero_point = 0;
    assert_ok(qnt_type_from_name(op_text(c, "dtype"), &encoding.type));
    if (op_has(c, "scale")) {
        scale = op_float(c, "scale");
        zero_point = op_int32(c, "zero_point");
        assert_ok(qnt_quantize(&x, &encoding, &scale, &zero_point, 1, codes, NULL));
    } else {
        assert_ok(qnt_quantize_dynamic(&x, &encoding, &scale, &zero_point, 1, codes, NULL));
    }

    if (op_has(expected, "scale"))
        assert_true(scale == op_float(expected, "scale") && zero_point == op_int32(expected, "zero_point"));
    if (op_has(expected, "scale_at_least")) {
        assert_true(isnormal(scale) && scale >= op_float(expected, "scale_at_least") && isfinite(1 / scale));
        for (size_t i = 0; i < x.dims[0]; i++) {
            const int32_t steps = qnt_load_code(codes, i, encoding.type) - zero_point;
            assert_true(values[i] == 0 ? steps == 0 : fabsf((float)steps * scale - values[i]) <= scale);
        }
    } else if (op_has(expected, "packed")) {
        size_t bytes = 0;
        const void *packed = op_codes(expected, "packed", QNT_UINT8, &bytes);
        assert_memory_equal(codes, packed, bytes);
        assert_int_equal(qnt_load_u8(codes, bytes), UNTOUCHED);
    } else {
        size_t n = 0;
        assert_memory_equal(codes, op_codes(expected, "q", encoding.type, &n), x.dims[0]);
    }
}

static void check_on_every_tier(void **id) {
    failure why;
    json_t *fields = field_case(*id);
    static op_case c, expected;
    c = (op_case){.fields = fields, .why = &why};
    expected = (op_case){.fields = json_object_get(fields, "expected"), .why = &why};
    if (setjmp(c.bail_out) != 0)
        fail_msg("%s", why.message);
    if (setjmp(expected.bail_out) != 0)
        fail_msg("%s", why.message);
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        if (runnable_kernels(tier)) {
            qnt_use_kernels(runnable_kernels(tier));
            check_case(&c, &expected);
        }
    }
    op_release(&c);
    op_release(&expected);
    json_decref(fields);
}

#define FIELD_CASE(id) \
    { id, check_on_every_tier, NULL, NULL, id }

int main(void) {
    const struct CMUnitTest tests[] = {
        FIELD_CASE("ties-body-and-tail"), FIELD_CASE("divide-not-reciprocal"),
        FIELD_CASE("infinity-saturates"), FIELD_CASE("nan-to-zero-point"),
        FIELD_CASE("all-zero-range"),     FIELD_CASE("subnormal-scale"),
        FIELD_CASE("all-positive-range"), FIELD_CASE("int4-odd-length"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
