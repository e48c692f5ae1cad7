#include "support/text.h"
#include "support/failure.h"
#include "support/globs.h"
#include "tests/unit/testing.h"

TEST(every_character_survives_encoding) {
    for (uint32_t character = 0; character <= 0x10FFFF; character += character < 0x11000 ? 1 : 257) {
        char bytes[4];
        uint32_t decoded = character;
        const size_t length = utf8_encode(character, bytes);
        const bool surrogate = character >= 0xD800 && character <= 0xDFFF;
        assert_int_equal(utf8_decode(bytes, length, &decoded), surrogate ? 0 : length);
        assert_int_equal(decoded, character);
    }
}

TEST(stray_bytes_are_replaced) {
    char *repaired = utf8_repaired("\xC3\xA9|\xE9|\xC0\x80|\xE2\x82");
    assert_string_equal(repaired, "\u00E9|\uFFFD|\uFFFD\uFFFD|\uFFFD\uFFFD");
    free(repaired);
}

TEST(controls_are_shown_as_escapes) {
    const char *name = "a\033[0m\n\xC2\x9B\xFF\xE2\x80\x8F.\u00E9";
    char shown[64] = "";
    FILE *stream = fmemopen(shown, sizeof shown, "w");
    text_print(stream, name);
    fclose(stream);
    assert_string_equal(shown, "a\\x1b[0m\\x0a\\u009b\\xff\\u200f.\u00E9");
    assert_int_equal(text_width(name), strlen(shown) - 1);
}

TEST(a_long_name_does_not_hide_the_cause) {
    failure why;
    failed(&why, "the cause");
    failed_in(&why, "%5000s", "tensor");
    failed_in(&why, "%5000s", "file");
    assert_non_null(strstr(why.message, "...: the cause"));
}

TEST(globs_cross_dots_and_names_match_themselves) {
    assert_true(glob_matches("h.*.bias", "h.0.attn/q.bias"));
    assert_true(glob_matches("w[0]", "w[0]"));
    assert_false(glob_matches("bias", "h.0.bias"));
}
