/* The cases of verify/vectors/field-cases.json. */
#ifndef TESTS_UNIT_FIELD_CASES_H
#define TESTS_UNIT_FIELD_CASES_H

#include "support/json.h"
#include "tests/unit/testing.h"

/* Fails the test if no case has that id. Release the result with json_decref. Never inlined: gcc warns of
 * its variables in a caller that uses setjmp. */
__attribute__((noinline)) static json_t *field_case(const char *id) {
    failure why;
    json_t *file = json_read_file("verify/vectors/field-cases.json", &why), *found = NULL;
    if (!file)
        fail_msg("%s", why.message);
    const json_t *cases = json_object_get(file, "cases");
    for (size_t i = 0; i < json_array_size(cases) && !found; i++) {
        json_t *fields = json_array_get(cases, i);
        if (strcmp(json_string_value(json_object_get(fields, "id")), id) == 0)
            found = json_incref(fields);
    }
    json_decref(file);
    if (!found)
        fail_msg("no field case is called %s", id);
    return found;
}

#endif
