#include "inspector/results/status.h"

const status_row status_table[STATUS_COUNT] = {
    [STATUS_ERROR] = {"error", EXIT_ERROR, "FAIL", "Error", "bad", "The check could not be made"},
    [STATUS_MEMORY_ERROR] = {"memory-error", EXIT_FAILED, "FAIL", "Memory error", "bad",
                             "The memory check found a fault"},
    [STATUS_CRASHED] = {"crashed", EXIT_FAILED, "FAIL", "Crashed", "bad", "The program crashed"},
    [STATUS_TIMED_OUT] = {"timed-out", EXIT_FAILED, "FAIL", "Timed out", "bad",
                          "The program did not finish in time"},
    [STATUS_API_ERROR] = {"api-error", EXIT_FAILED, "FAIL", "API error", "bad",
                          "The program made a GL or Vulkan error"},
    [STATUS_UNSTABLE] = {"unstable", EXIT_FAILED, "FAIL", "Unstable", "warn",
                         "Two runs of the same test gave different pixels"},
    [STATUS_SIZE_MISMATCH] = {"size-mismatch", EXIT_FAILED, "FAIL", "Wrong size", "bad",
                              "The images differ in size"},
    [STATUS_DIFFERENT] = {"different", EXIT_FAILED, "FAIL", "Different", "bad",
                          "The images differ"},
    [STATUS_NEW] = {"new", EXIT_FAILED, "FAIL", "New", "new", "There is no golden yet"},
    [STATUS_MISSING] = {"missing", EXIT_FAILED, "FAIL", "Missing", "warn",
                        "There is a golden, but nothing produced this image"},
    [STATUS_OVER_BUDGET] = {"over-budget", EXIT_FAILED, "FAIL", "Over budget", "warn",
                            "The test went over its performance budget"},
    [STATUS_UNEXPECTED_PASS] = {"unexpected-pass", EXIT_FAILED, "FAIL", "Unexpected pass", "warn",
                                "Expected to fail, but it matches"},
    [STATUS_UNEXPECTED_SKIP] = {"unexpected-skip", EXIT_FAILED, "FAIL", "Unexpected skip", "warn",
                                "It was skipped, and the run allows no skips"},
    [STATUS_NOT_RUN] = {"not-run", EXIT_FAILED, "FAIL", "Not run", "quiet",
                        "Another failure kept it from running"},
    [STATUS_EXPECTED_FAILURE] = {"expected-failure", EXIT_PASSED, "XFAIL", "Expected failure",
                                 "quiet", "It differs, as the suite file expects"},
    [STATUS_SKIPPED] = {"skipped", EXIT_PASSED, "SKIP", "Skipped", "quiet", "The test was not run"},
    [STATUS_RENDERED] = {"rendered", EXIT_PASSED, "MADE", "Rendered", "quiet",
                         "It was made for other images to be held to, and was not checked itself"},
    [STATUS_TOLERATED] = {"tolerated", EXIT_PASSED, "PASS", "Tolerated", "good",
                          "It differs, but within its rule"},
    [STATUS_IDENTICAL] = {"identical", EXIT_PASSED, "PASS", "Identical", "good",
                          "Every compared pixel is equal"},
};

ENUM_SCHEMA(result_status, status_name);

const char *status_name(unsigned status)
{
    return status < STATUS_COUNT ? status_table[status].name : NULL;
}
