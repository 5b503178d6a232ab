// The suite file, which is read and checked in every key. Nothing is run.
#include "inspector/suite/file/suite.h"
#include "tests/fuzz/support.h"

#include <string.h>

#define PATH "pixinspect.yml"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    suite parsed;
    pxi_error error = {""};
    if (suite_parse(&parsed, PATH, (const char *)data, size, &error)) {
        for (const suite_test *test = parsed.tests; test < parsed.tests + parsed.test_count;
             test++) {
            // A name becomes a folder among the goldens.
            REQUIRE(*test->name && *test->name != '/' && strncmp(test->name, "../", 3) != 0 &&
                    !strstr(test->name, "/../"));
            REQUIRE(test->combinations > 0 && test->combinations <= SUITE_MOST_CASES);
            for (size_t key = 0; matrix_key(test, key); key++)
                REQUIRE(matrix_value(test, test->combinations - 1, key));
        }
    } else {
        REQUIRE(strncmp(error.message, PATH ":", strlen(PATH ":")) == 0);
    }
    suite_release(&parsed);
    return 0;
}
