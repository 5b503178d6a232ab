#include "inspector/doctor/doctor.h"

#include "base/optional.h"
#include "inspector/doctor/probe.h"
#include "inspector/process/process.h"
#include "inspector/process/symbols.h"

#define SECONDS_FOR_A_VERSION 20

const char *doctor_status_name(unsigned status)
{
    return NAME_AT(status, "ok", "missing", "failed");
}

static ENUM_SCHEMA(doctor_status, doctor_status_name);

static SCHEMA(doctor_check, {"name", VALUE(doctor_check, name)},
              {"status", NESTED(doctor_check, status, doctor_status)},
              {"detail", VALUE(doctor_check, detail)},
              {"package", VALUE(doctor_check, package), IF_SET},
              {"api", VALUE(doctor_check, api), IF_SET},
              {"renderer", VALUE(doctor_check, renderer), IF_SET},
              {"version", VALUE(doctor_check, version), IF_SET},
              {"checks", NESTED(doctor_check, checks, check_set), IF_SET},
              {"readback", NESTED(doctor_check, readbacks, readback_set), IF_SET});

SCHEMA(doctor_report, {"version", VALUE(doctor_report, version)},
       {"checks", LIST(doctor_report, checks, doctor_check)},
       {"renderer", VALUE(doctor_report, renderer), IF_SET});

static const struct tool {
    const char *name, *program, *package, *purpose;
    bool has_version;
} tools[] = {
    {"Xvfb", "Xvfb", "xvfb", "programs with a window, where there is no display", false},
    {"apitrace", "eglretrace", "apitrace", "replaying and recording traces", false},
    {"Valgrind", "valgrind", "valgrind", "--memcheck valgrind", true},
    {"perf", "perf", "linux-perf", "profile --cpu", true},
    {"gdb", "gdb", "gdb", "--wrapper 'gdb --args'", true},
};

// `found` describes the tool, and is NULL if the tool is missing.
static doctor_check describe_tool(const struct tool *tool, const char *found)
{
    if (found)
        return (doctor_check){DOCTOR_OK, must_copy(tool->name), .detail = must_copy(found)};
    return (doctor_check){DOCTOR_MISSING, must_copy(tool->name),
                          must_format("needed for %s", tool->purpose),
                          .package = must_copy(tool->package)};
}

// The tool is run, because Ubuntu's perf is a script that is there even when the program is not.
static doctor_check check_tool(const struct tool *tool)
{
    char *path = process_find(tool->program, NULL, NULL, NULL);
    process_request request = {(char *[]){path, "--version", NULL},
                               .timeout = SECONDS_FOR_A_VERSION};
    process_result result = {0};
    bool works = path && (!tool->has_version ||
                          (process_run(&request, &result, NULL) && process_succeeded(&result)));
    char *version = result.output_tail;
    if (version)
        version[strcspn(version, "\n")] = '\0';
    doctor_check check = describe_tool(tool, !works ? NULL : version ? version : path);
    process_result_release(&result);
    free(path);
    return check;
}

static exit_status judge(doctor_report *report, const char *pattern, pxi_error *error)
{
    bool failed = false, matched = false;
    FOR_EACH (const doctor_check, check, report->checks) {
        failed |= check->status == DOCTOR_FAILED;
        if (!*or_empty(check->renderer))
            continue;
        if (!report->renderer)
            report->renderer = must_copy(check->renderer);
        matched |= !pattern || capture_pattern_matches(pattern, check->renderer);
    }
    if (report->renderer && !matched)
        return cannot_check(error, "no renderer here matches --require-renderer '%s'", pattern);
    if (!report->renderer && !failed)
        return cannot_check(error,
                            "this machine cannot capture: it has no working graphics driver");
    return failed ? EXIT_FAILED : EXIT_PASSED;
}

exit_status doctor_examine(const capture_options *options, doctor_report *report, pxi_error *error)
{
    static const struct tool libdw = {
        "libdw", .package = PXI_HAVE_SYMBOLS ? "libdw1" : "libdw-dev",
        .purpose = PXI_HAVE_SYMBOLS ? "functions and lines in backtraces"
                                    : "functions and lines in backtraces; " PXI_WITHOUT_SYMBOLS};
    *report = (doctor_report){.version = must_copy(pxi_version())};
    for (probe_api api = 0; api < PROBE_API_COUNT; api++)
        LIST_ADD(report->checks, probe_check(api, options));
    for (size_t i = 0; i < PXI_COUNT(tools); i++)
        LIST_ADD(report->checks, check_tool(&tools[i]));
    LIST_ADD(report->checks,
             describe_tool(&libdw, symbolizer_is_available() ? "libdw.so.1" : NULL));
    return judge(report, options->require_renderer, error);
}
