#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "base/text/jsonl.h"

static void values_nest_with_their_commas(void **state) {
    (void)state;
    char text[200] = {0};
    Jsonl json = jsonl_begin(fmemopen(text, sizeof text, "w"));
    jsonl_array(&json, "a");
    jsonl_object(&json, NULL);
    jsonl_close(&json);
    jsonl_count_or_null(&json, NULL, -1);
    jsonl_count_or_null(&json, NULL, 0);
    jsonl_real(&json, NULL, NAN);
    jsonl_real(&json, NULL, 0.03);
    jsonl_real(&json, NULL, 1234567.5);
    jsonl_close(&json);
    jsonl_bool(&json, "b", true);
    jsonl_end(&json);
    (void)fclose(json.stream);
    assert_string_equal(text, "{\"a\":[{},null,0,null,0.03,1234567.500],\"b\":true}\n");
}

static void any_bytes_make_a_valid_string(void **state) {
    (void)state;
    char text[200] = {0};
    Jsonl json = jsonl_begin(fmemopen(text, sizeof text, "w"));
    jsonl_string(&json, "s", "\"\\\t\u00E9\U0001F600 \xE9 \xC0\x80 \xED\xA0\x80 \xE2\x82");
    jsonl_end(&json);
    (void)fclose(json.stream);
    assert_string_equal(text, "{\"s\":\"\\\"\\\\\\u0009\u00E9\U0001F600 \\ufffd \\ufffd\\ufffd "
                              "\\ufffd\\ufffd\\ufffd \\ufffd\\ufffd\"}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_nest_with_their_commas),
        cmocka_unit_test(any_bytes_make_a_valid_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
