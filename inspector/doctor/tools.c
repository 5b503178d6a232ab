#include "inspector/doctor/doctor.h"

#include "base/size.h"
#include "inspector/process/process.h"
#include "inspector/process/symbols.h"
#include "inspector/support/memory.h"

#include <stdlib.h>
#include <string.h>

#define SECONDS_FOR_A_VERSION 20

json_t *doctor_add(json_t *checks, const char *name, doctor_status status, const char *detail,
                   const char *package)
{
    static const char *const statuses[] = {"ok", "missing", "failed"};
    json_t *row = json_pack("{s:s, s:s, s:o}", "name", name, "status", statuses[status], "detail",
                            json_text(detail));
    if (status != DOCTOR_OK && package)
        json_set_text(row, "package", package);
    json_array_append_new(checks, row);
    return row;
}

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

// Ubuntu's perf is a script that is there even when the program behind it is not.
static void check_tool(json_t *checks, const struct tool *tool)
{
    char *path = process_find(tool->program, NULL, NULL, NULL);
    process_request request = {(char *[]){path, "--version", NULL},
                               .timeout = SECONDS_FOR_A_VERSION};
    process_result result = {0};
    bool works = path && (!tool->has_version ||
                          (process_run(&request, &result, NULL) && process_succeeded(&result)));
    const char *version = result.output_tail;
    char *detail = !works    ? must_format("needed for %s", tool->purpose)
                   : version ? must_format("%.*s", (int)strcspn(version, "\n"), version)
                             : must_copy(path);
    doctor_add(checks, tool->name, works ? DOCTOR_OK : DOCTOR_MISSING, detail, tool->package);
    free(detail);
    process_result_release(&result);
    free(path);
}

void doctor_check_tools(json_t *checks)
{
    for (size_t i = 0; i < PXI_COUNT(tools); i++)
        check_tool(checks, &tools[i]);
    bool symbols = symbolizer_is_available();
    doctor_add(checks, "libdw", symbols ? DOCTOR_OK : DOCTOR_MISSING,
               symbols ? "libdw.so.1" : "needed for functions and lines in backtraces", "libdw1");
}
