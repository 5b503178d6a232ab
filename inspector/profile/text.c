#include "inspector/profile/text.h"

#include "base/size.h"
#include "inspector/profile/measure.h"
#include "inspector/support/terminal.h"

#include <stdarg.h>

enum {
    NAME_WIDTH = 28,
    PASSES_SHOWN = 60,
    CALLS_SHOWN = 8,
    SITES_SHOWN = 3,
    WARNINGS_SHOWN = 8
};

void profile_print_heading(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("\n%s", terminal_style(stdout, STYLE_BOLD));
    vprintf(format, arguments);
    printf("%s\n", terminal_style(stdout, STYLE_PLAIN));
    va_end(arguments);
}

void profile_print_cell(const char *text, int width)
{
    int shown = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool starts_character = (*at & 0xc0) != 0x80;
        if (starts_character && width && shown == width)
            break;
        shown += starts_character;
        putchar(*at < ' ' || *at == 0x7f ? ' ' : *at);
    }
    printf("%*s", PXI_MAX(width - shown, 0), "");
}

static void print_rest(const json_t *list, size_t shown)
{
    if (json_array_size(list) > shown)
        printf("  %zu more with --json\n", json_array_size(list) - shown);
}

static const char *const clocks[][2] = {
    {"frame_ms", "frame"}, {"cpu_ms", "CPU"}, {"gpu_ms", "GPU"}, {"present_ms", "present"}};

static void print_frames(const json_t *document)
{
    double frames = json_get_number(document, "frames"), runs = json_get_number(document, "runs");
    printf("%.0f frame%s", frames, frames == 1 ? "" : "s");
    if (runs > 1)
        printf(" in %.0f runs", runs);
    printf(" after %.0f of warm-up, %.1f FPS, on %s (%s)\n", json_get_number(document, "warmup"),
           json_get_number(document, "fps"), json_get_text(document, "renderer"),
           json_get_text(document, "api"));
    if (json_object_get(document, "group"))
        printf("All other figures are of the group '%s'\n", json_get_text(document, "group"));
    profile_print_heading("%-10s %10s %9s %9s %9s %9s %9s", "Time, ms", "total", "mean", "median",
                          "p95", "p99", "worst");
    for (size_t i = 0; i < PXI_COUNT(clocks); i++) {
        const json_t *clock = json_object_get(document, clocks[i][0]);
        if (clock)
            printf("  %-8s %10.1f %9.3f %9.3f %9.3f %9.3f %9.3f in frame %.0f\n", clocks[i][1],
                   json_get_number(clock, "total"), json_get_number(clock, "mean"),
                   json_get_number(clock, "median"), json_get_number(clock, "p95"),
                   json_get_number(clock, "p99"), json_get_number(clock, "max"),
                   json_get_number(clock, "worst_frame"));
    }
    if (profile_is_vulkan(document))
        return;
    printf("  %.6g draws and %.0f primitives a frame", json_get_number(document, "draws") / frames,
           json_get_number(document, "primitives") / frames);
    if (json_get_number(document, "uncounted_draws"))
        printf("; those of %.6g draws could not be counted",
               json_get_number(document, "uncounted_draws") / frames);
    putchar('\n');
}

static void print_pass_name(const json_t *pass)
{
    int indent = 2 * PXI_MIN((int)json_get_number(pass, "depth"), NAME_WIDTH / 4);
    printf("  %*s", indent, "");
    profile_print_cell(json_get_text(pass, "name"), NAME_WIDTH - indent);
}

static void print_passes(const json_t *document)
{
    const json_t *passes = json_object_get(document, "passes");
    bool gl = !profile_is_vulkan(document);
    if (json_array_size(passes) == 0) {
        printf("  No passes: name them with %s\n",
               gl ? "glPushDebugGroup" : "vkCmdBeginDebugUtilsLabelEXT");
        return;
    }
    double frames = json_get_number(document, "timed_frames"), outside_ms = 0;
    profile_print_heading("%-*s %7s %9s %9s %9s %7s%s", NAME_WIDTH + 2, "Passes, GPU ms a frame",
                          "count", "inclusive", "self", "each run", "share",
                          gl ? "   draws  primitives" : "");
    size_t i;
    const json_t *pass;
    json_array_foreach (passes, i, pass) {
        outside_ms -= json_get_number(pass, "depth") ? 0 : json_get_number(pass, "gpu_ms");
        if (i >= PASSES_SHOWN)
            continue;
        print_pass_name(pass);
        printf(" %7.0f %9.3f %9.3f %9.3f %6.1f%%", json_get_number(pass, "count"),
               json_get_number(pass, "gpu_ms"), json_get_number(pass, "self_ms"),
               json_get_number(pass, "mean_ms"), 100 * json_get_number(pass, "share"));
        if (gl)
            printf(" %7.6g %11.0f", json_get_number(pass, "draws") / frames,
                   json_get_number(pass, "primitives") / frames);
        putchar('\n');
    }
    print_rest(passes, PASSES_SHOWN);
    double gpu_ms = json_get_number(json_object_get(document, "gpu_ms"), "mean");
    outside_ms += gpu_ms;
    if (outside_ms >= 0.001)
        printf("  %-*s %7s %9.3f %19s %6.1f%%\n", NAME_WIDTH, "(outside every pass)", "",
               outside_ms, "", 100 * outside_ms / gpu_ms);
}

static void print_bound(const json_t *figures)
{
    const char *bound = json_get_text(figures, "bound");
    if (*bound)
        printf(" %9.3f %15.3f  %s%s\n", json_get_number(figures, "median_ms"),
               json_get_number(figures, "without_raster_ms"), bound,
               strcmp(bound, "mixed") == 0 ? "" : "-bound");
    else
        printf(" %9.3f %15s  draws nothing\n", json_get_number(figures, "median_ms"), "");
}

static void print_bottleneck(const json_t *document)
{
    profile_print_heading("%-*s %9s %15s", NAME_WIDTH + 2, "Bottleneck, median GPU ms", "as it is",
                          "without raster");
    printf("  %-*s", NAME_WIDTH,
           json_object_get(document, "group") ? "(whole group)" : "(whole frame)");
    print_bound(json_object_get(document, "bottleneck"));
    const json_t *passes = json_object_get(document, "passes");
    for (size_t i = 0; i < PXI_MIN(json_array_size(passes), PASSES_SHOWN); i++) {
        print_pass_name(json_array_get(passes, i));
        print_bound(json_array_get(passes, i));
    }
    puts("  The stages overlap, so the difference is not the cost of the fragments.");
}

static void print_calls(const json_t *calls)
{
    bool on_gpu = false;
    for (size_t i = 0; i < json_array_size(calls); i++)
        on_gpu |= json_object_get(json_array_get(calls, i), "gpu_ms") != NULL;
    profile_print_heading("%-*s %7s %9s %12s", NAME_WIDTH + 2, "Costliest calls", "count",
                          "total ms", "ms per call");
    for (size_t i = 0; i < PXI_MIN(json_array_size(calls), CALLS_SHOWN); i++) {
        const json_t *call = json_array_get(calls, i);
        printf("  %-*s %7.0f %9.3f %12.4f\n", NAME_WIDTH, json_get_text(call, "call"),
               json_get_number(call, "count"), json_get_number(call, "total_ms"),
               json_get_number(call, "mean_ms"));
    }
    if (!on_gpu)
        puts("  This is the CPU's time in each call; --time-calls adds the GPU's.");
}

static void print_count_in(const json_t *entry)
{
    printf("%.0f times", json_get_number(entry, "count"));
    if (*json_get_text(entry, "group")) {
        printf(" in ");
        profile_print_cell(json_get_text(entry, "group"), 0);
    }
}

static void print_stall(const json_t *stall)
{
    printf("  %s%s%s, %.3g a frame", terminal_style(stdout, STYLE_CAUTION),
           json_get_text(stall, "call"), terminal_style(stdout, STYLE_PLAIN),
           json_get_number(stall, "per_frame"));
    if (json_object_get(stall, "total_ms"))
        printf(", %.3f ms in all", json_get_number(stall, "total_ms"));
    printf("\n    %s\n", json_get_text(stall, "remedy"));
    const json_t *sites = json_object_get(stall, "sites");
    for (size_t i = 0; i < PXI_MIN(json_array_size(sites), SITES_SHOWN); i++) {
        const json_t *site = json_array_get(sites, i);
        printf("      ");
        print_count_in(site);
        printf("%s%s\n", json_object_get(site, "caller") ? " at " : "",
               json_get_text(site, "caller"));
    }
}

static void print_findings(const json_t *document)
{
    size_t i;
    const json_t *stall, *stalls = json_object_get(document, "stalls");
    if (!profile_is_vulkan(document))
        profile_print_heading("Stalls%s", json_array_size(stalls) ? "" : ": none");
    json_array_foreach (stalls, i, stall)
        print_stall(stall);
    const json_t *warnings = json_object_get(document, "performance_warnings");
    if (json_array_size(warnings))
        profile_print_heading("Performance warnings");
    for (i = 0; i < PXI_MIN(json_array_size(warnings), WARNINGS_SHOWN); i++) {
        printf("  ");
        print_count_in(json_array_get(warnings, i));
        printf(": ");
        profile_print_cell(json_get_text(json_array_get(warnings, i), "text"), 0);
        putchar('\n');
    }
    print_rest(warnings, WARNINGS_SHOWN);
}

static void print_change(const char *name, const json_t *row)
{
    printf("  ");
    profile_print_cell(name, NAME_WIDTH);
    static const char *const keys[] = {"before_ms", "after_ms", "noise_ms"};
    for (size_t i = 0; i < PXI_COUNT(keys); i++) {
        if (json_object_get(row, keys[i]))
            printf(" %9.3f", json_get_number(row, keys[i]));
        else
            printf(" %9s", "-");
    }
    if (json_object_get(row, "change"))
        printf(" %+8.1f%%", 100 * json_get_number(row, "change"));
    else
        printf(" %9s", "-");
    const char *verdict = json_get_text(row, "verdict");
    text_style style = strcmp(verdict, "slower") == 0   ? STYLE_BAD
                       : strcmp(verdict, "faster") == 0 ? STYLE_GOOD
                                                        : STYLE_PLAIN;
    printf("  %s", terminal_style(stdout, style));
    for (; *verdict; verdict++)
        putchar(*verdict == '-' ? ' ' : *verdict);
    printf("%s\n", terminal_style(stdout, STYLE_PLAIN));
}

static void print_baseline(const json_t *baseline)
{
    profile_print_heading("%-*s %9s %9s %9s %9s", NAME_WIDTH + 2, "Baseline, median ms", "before",
                          "after", "noise", "change");
    for (size_t i = 0; i < PXI_COUNT(clocks); i++) {
        char name[16];
        snprintf(name, sizeof name, "(%s)", clocks[i][1]);
        if (json_object_get(baseline, clocks[i][0]))
            print_change(name, json_object_get(baseline, clocks[i][0]));
    }
    const json_t *passes = json_object_get(baseline, "passes");
    for (size_t i = 0; i < PXI_MIN(json_array_size(passes), PASSES_SHOWN); i++)
        print_change(json_get_text(json_array_get(passes, i), "path"), json_array_get(passes, i));
    print_rest(passes, PASSES_SHOWN);
}

// Performance warnings have their own list, without those of the warm-up.
static void print_verdict(const json_t *document)
{
    size_t i;
    json_t *message, *messages = json_array(), *rest = json_deep_copy(document);
    json_array_foreach (json_object_get(document, "messages"), i, message)
        if (json_get_flag(message, "fails"))
            json_array_append_new(messages, json_deep_copy(message));
    json_object_set_new(rest, "messages", messages);
    fflush(stdout);
    capture_result outcome = {0};
    json_object_del(rest, "status");
    json_object_del(rest, "checks");
    (void)schema_read(&capture_outcome_schema, &outcome, rest, &(pxi_error){""});
    capture_print_findings(&outcome, json_get_flag(document, "passed"), stdout);
    RELEASE(capture_result, &outcome);
    json_decref(rest);
    if (json_get_flag(document, "passed") && json_object_get(document, "budget"))
        printf("%sPASS%s within the budget\n", terminal_style(stdout, STYLE_GOOD),
               terminal_style(stdout, STYLE_PLAIN));
}

void profile_print(const json_t *document)
{
    if (json_object_get(document, "frame_ms")) {
        print_frames(document);
        print_passes(document);
        if (json_object_get(document, "bottleneck"))
            print_bottleneck(document);
        if (json_array_size(json_object_get(document, "calls")))
            print_calls(json_object_get(document, "calls"));
        print_findings(document);
        if (json_object_get(document, "cpu"))
            profile_print_cpu(json_object_get(document, "cpu"));
        if (json_object_get(document, "baseline"))
            print_baseline(json_object_get(document, "baseline"));
    }
    print_verdict(document);
}
