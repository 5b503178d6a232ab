#include "inspector/profile/text.h"

#include "base/size.h"

enum {
    ROWS_SHOWN = 6,
    FUNCTIONS_SHOWN = 12,
    CALLERS_SHOWN = 3,
    NAME_WIDTH = 44
};

static void print_share(const json_t *row, const char *key)
{
    printf("  %5.1f%%", 100 * json_get_number(row, key));
}

static void print_names(const char *heading, const json_t *rows)
{
    profile_print_heading("  %s", heading);
    for (size_t i = 0; i < PXI_MIN(json_array_size(rows), ROWS_SHOWN); i++) {
        const json_t *row = json_array_get(rows, i);
        print_share(row, "share");
        printf("  ");
        profile_print_cell(json_get_text(row, "name"), 0);
        if (json_object_get(row, "id"))
            printf(" (%.0f)", json_get_number(row, "id"));
        putchar('\n');
    }
}

static void print_function(const json_t *function)
{
    print_share(function, "share");
    print_share(function, "inclusive_share");
    printf("  ");
    profile_print_cell(json_get_text(function, "name"), NAME_WIDTH);
    putchar(' ');
    profile_print_cell(json_get_text(function, "module"), 0);
    const json_t *callers = json_object_get(function, "callers");
    for (size_t i = 0; i < PXI_MIN(json_array_size(callers), CALLERS_SHOWN); i++) {
        const json_t *caller = json_array_get(callers, i);
        printf("%s", i ? ", " : "\n                    from ");
        profile_print_cell(json_get_text(caller, "name"), 0);
        printf(" %.0f%%", 100 * json_get_number(caller, "share"));
    }
    putchar('\n');
}

static void print_lines(const json_t *lines)
{
    profile_print_heading("  Source lines");
    if (json_array_size(lines) == 0)
        puts("  none are known; build with -g, or install the debug symbols");
    for (size_t i = 0; i < PXI_MIN(json_array_size(lines), ROWS_SHOWN); i++) {
        const json_t *line = json_array_get(lines, i);
        print_share(line, "share");
        printf("  ");
        profile_print_cell(json_get_text(line, "file"), 0);
        printf(":%.0f in ", json_get_number(line, "line"));
        profile_print_cell(json_get_text(line, "function"), 0);
        putchar('\n');
    }
}

void profile_print_cpu(const json_t *cpu)
{
    profile_print_heading("CPU: %.0f samples of %s, from a run of its own",
                          json_get_number(cpu, "samples"), json_get_text(cpu, "event"));
    if (json_get_number(cpu, "samples") == 0)
        return;
    print_names("Threads", json_object_get(cpu, "threads"));
    print_names("Modules", json_object_get(cpu, "modules"));
    profile_print_heading("    Self   Total  Function");
    const json_t *functions = json_object_get(cpu, "functions");
    for (size_t i = 0; i < PXI_MIN(json_array_size(functions), FUNCTIONS_SHOWN); i++)
        print_function(json_array_get(functions, i));
    print_lines(json_object_get(cpu, "lines"));
}
