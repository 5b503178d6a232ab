#include "inspector/profile/text.h"
#include "inspector/profile/memory_text.h"

enum {
    NAME_WIDTH = 28,
    PASSES_SHOWN = 60,
    CALLS_SHOWN = 8,
    SITES_SHOWN = 3,
    WARNINGS_SHOWN = 8,
    HOTSPOTS_SHOWN = 6,
    FUNCTIONS_SHOWN = 12,
    CALLERS_SHOWN = 3,
    FUNCTION_WIDTH = 44
};

// The first few items of a list, for FOR_EACH.
#define FIRST(list, most) \
    ((__typeof__(list)){.items = (list).items, .count = PXI_MIN((list).count, most)})

static const char *const time_labels[TIME_COUNT] = {"frame", "CPU", "GPU", "present"};

static void PXI_PRINTF(1) print_heading(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("\n%s", terminal_style(stdout, STYLE_BOLD));
    vprintf(format, arguments);
    printf("%s\n", terminal_style(stdout, STYLE_PLAIN));
    va_end(arguments);
}

// Prints a program's text without its control characters, cut or padded to a width unless that is
// 0.
static void print_cell(const char *text, int width)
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

static void print_rest(size_t count, size_t shown)
{
    if (count > shown)
        printf("  %zu more with --json\n", count - shown);
}

static void print_frames(const profile_result *profile)
{
    const graphics_context *context = &profile->run.context;
    printf("%u frame%s", profile->frames, plural(profile->frames));
    if (profile->runs > 1)
        printf(" in %u runs", profile->runs);
    printf(" after %s%u of warm-up, %.1f FPS, on %s (%s)\n",
           profile->run.steps.count ? "the steps and " : "", profile->warm_up, profile->fps,
           or_empty(context->renderer), or_empty(context->api));
    if (profile->group)
        printf("All other figures are of the group '%s'\n", profile->group);
    print_heading("%-10s %10s %9s %9s %9s %9s %9s", "Time, ms", "total", "mean", "median", "p95",
                  "p99", "worst");
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        const time_figures *time = &profile->times[kind];
        if (time->is_known)
            printf("  %-8s %10.1f %9.3f %9.3f %9.3f %9.3f %9.3f in frame %u\n", time_labels[kind],
                   time->total, time->mean, time->median, time->p95, time->p99, time->max,
                   time->worst_frame);
    }
    if (profile->frames_timed_apart && !profile->group)
        puts("  The frames were timed in a run of their own, because timing the GPU delayed them.");
    printf("  %.6g draw%s and %.0f primitives a frame", profile->load.draws / profile->frames,
           profile->load.draws == profile->frames ? "" : "s",
           profile->load.primitives / profile->frames);
    if (profile->uncounted_draws)
        printf("; those of %.6g draws could not be counted",
               profile->uncounted_draws / profile->frames);
    putchar('\n');
}

static void print_pass_name(const pass_figures *pass)
{
    int indent = 2 * PXI_MIN((int)pass->depth, NAME_WIDTH / 4);
    printf("  %*s", indent, "");
    print_cell(pass->name, NAME_WIDTH - indent);
}

static void print_passes(const profile_result *profile)
{
    if (profile->passes.count == 0)
        return;
    print_heading("%-*s %7s %9s %9s %9s %7s %7s %11s", NAME_WIDTH + 2, "Passes, GPU ms a frame",
                  "count", "inclusive", "self", "each run", "share", "draws", "primitives");
    FOR_EACH (const pass_figures, pass, FIRST(profile->passes, PASSES_SHOWN)) {
        print_pass_name(pass);
        printf(" %7.0f %9.3f %9.3f %9.3f %6.1f%% %7.6g %11.0f%s\n", pass->count, pass->gpu,
               pass->self, pass->mean, 100 * pass->share, pass->load.draws / profile->timed_frames,
               pass->load.primitives / profile->timed_frames, pass->inferred ? "  inferred" : "");
    }
    print_rest(profile->passes.count, PASSES_SHOWN);
    double gpu_ms = profile->times[TIME_GPU].mean, inside_ms = 0;
    FOR_EACH (const pass_figures, pass, profile->passes)
        inside_ms += pass->depth ? 0 : pass->gpu;
    if (gpu_ms - inside_ms >= 0.001)
        printf("  %-*s %7s %9.3f %19s %6.1f%%\n", NAME_WIDTH, "(outside every pass)", "",
               gpu_ms - inside_ms, "", 100 * (gpu_ms - inside_ms) / gpu_ms);
}

static void print_bound(const bottleneck *time)
{
    if (time->has_bound)
        printf(" %9.3f %15.3f  %s%s\n", time->median, time->without_raster, bound_name(time->bound),
               time->bound == BOUND_MIXED ? "" : "-bound");
    else
        printf(" %9.3f %15s  draws nothing\n", time->median, "");
}

static void print_bottleneck(const profile_result *profile)
{
    print_heading("%-*s %9s %15s", NAME_WIDTH + 2, "Bottleneck, median GPU ms", "as it is",
                  "without raster");
    printf("  %-*s", NAME_WIDTH, profile->group ? "(whole group)" : "(whole frame)");
    print_bound(profile->bottleneck);
    FOR_EACH (const pass_figures, pass, FIRST(profile->passes, PASSES_SHOWN)) {
        print_pass_name(pass);
        print_bound(&pass->time);
    }
    puts("  The stages overlap, so the difference is not the cost of the fragments.");
}

static void print_draws(const profile_result *profile)
{
    print_heading("%-*s %9s %7s %11s  %s", NAME_WIDTH + 2, "Costliest draws, a frame", "GPU ms",
                  "share", "primitives", "program");
    FOR_EACH (const draw_figures, draw, profile->costliest_draws) {
        printf("  %-*s %9.3f %6.1f%%", NAME_WIDTH, draw->call, draw->gpu, 100 * draw->share);
        printf(draw->has_primitives ? " %11.0f  " : "           -  ", draw->primitives);
        print_cell(draw->program ? draw->program : "-", 0);
        printf("\n    draw %u%s", draw->index, *draw->group ? " of " : "");
        print_cell(draw->group, 0);
        for (size_t i = 0; i < draw->stack.count; i++) {
            fputs(i ? "\n      by " : ", at ", stdout);
            print_cell(draw->stack.items[i], 0);
        }
        putchar('\n');
    }
}

static void print_calls(const profile_result *profile)
{
    print_heading("%-*s %7s %9s %12s", NAME_WIDTH + 2, "Costliest calls", "count", "total ms",
                  "ms per call");
    FOR_EACH (const call_figures, call, FIRST(profile->calls, CALLS_SHOWN))
        printf("  %-*s %7.0f %9.3f %12.4f\n", NAME_WIDTH, call->call, call->count, call->total,
               call->mean);
    FOR_EACH (const call_figures, call, profile->calls)
        if (call->gpu)
            return;
    puts("  This is the CPU's time in each call; --time-calls adds the GPU's.");
}

static void print_occurrence(const char *indent, const occurrence *each)
{
    printf("%s%.0f times%s", indent, each->count, *each->group ? " in " : "");
    print_cell(each->group, 0);
    printf("%s%s", each->text ? ": " : each->caller ? " at " : "", or_empty(each->caller));
    print_cell(or_empty(each->text), 0);
    putchar('\n');
}

static void print_stalls(const profile_result *profile)
{
    print_heading("Stalls%s", profile->stalls.count ? "" : ": none");
    FOR_EACH (const stall, each, profile->stalls) {
        printf("  %s%s%s, %.3g a frame", terminal_style(stdout, STYLE_CAUTION), each->call,
               terminal_style(stdout, STYLE_PLAIN), each->per_frame);
        if (each->was_timed)
            printf(", %.3f ms in all", each->total);
        printf("\n    %s\n", each->remedy);
        FOR_EACH (const occurrence, site, FIRST(each->sites, SITES_SHOWN))
            print_occurrence("      ", site);
    }
}

static bool warnings_fail(const profile_result *profile)
{
    FOR_EACH (const budget_check, check, profile->budget)
        if (check->limit == LIMIT_PERFORMANCE_WARNINGS && !check->passed)
            return true;
    return false;
}

static void print_warnings(const profile_result *profile)
{
    const occurrence *first = profile->performance_warnings.items;
    size_t count = profile->performance_warnings.count;
    if (count && warnings_fail(profile)) {
        print_heading("Performance warnings");
        FOR_EACH (const occurrence, warning, FIRST(profile->performance_warnings, WARNINGS_SHOWN))
            print_occurrence("  ", warning);
        print_rest(count, WARNINGS_SHOWN);
    } else if (count) {
        printf("%sPerformance warning%s, %.0f times%s", terminal_style(stdout, STYLE_BOLD),
               terminal_style(stdout, STYLE_PLAIN), first->count, *first->group ? " in " : "");
        print_cell(first->group, 0);
        printf(": ");
        note_print(stdout, first->text, count - 1);
    }
}

static void print_shares(const char *heading, const hotspot_list *spots)
{
    print_heading("  %s", heading);
    FOR_EACH (const hotspot, spot, FIRST(*spots, HOTSPOTS_SHOWN)) {
        printf("  %5.1f%%  ", 100 * spot->share);
        print_cell(spot->is_line ? spot->file : spot->name, 0);
        if (spot->thread_id)
            printf(" (%u)", spot->thread_id);
        if (spot->is_line)
            printf(":%u in ", spot->line);
        print_cell(or_empty(spot->function), 0);
        putchar('\n');
    }
}

static void print_function(const hotspot *function)
{
    printf("  %5.1f%%  %5.1f%%  ", 100 * function->share, 100 * function->inclusive_share);
    print_cell(function->name, FUNCTION_WIDTH);
    putchar(' ');
    print_cell(function->module, 0);
    FOR_EACH (const hotspot, caller, FIRST(function->below, CALLERS_SHOWN)) {
        printf("%s", caller > function->below.items ? ", " : "\n                    from ");
        print_cell(caller->name, 0);
        printf(" %.0f%%", 100 * caller->share);
    }
    putchar('\n');
}

static void print_cpu(const cpu_figures *cpu)
{
    print_heading("CPU: %.0f samples of %s, from a run of its own", cpu->flame.samples, cpu->event);
    if (cpu->flame.samples == 0)
        return;
    print_shares("Threads", &cpu->threads);
    print_shares("Modules", &cpu->modules);
    print_heading("    Self   Total  Function");
    FOR_EACH (const hotspot, function, FIRST(cpu->functions, FUNCTIONS_SHOWN))
        print_function(function);
    print_shares("Source lines", &cpu->lines);
    if (cpu->lines.count == 0)
        puts("  none are known; build with -g, or install the debug symbols");
}

static void print_change(const char *name, const time_change *row)
{
    printf("  ");
    print_cell(name, NAME_WIDTH);
    printf(row->has_before ? " %9.3f" : "         -", row->before);
    printf(row->has_after ? " %9.3f" : "         -", row->after);
    printf(row->noise ? " %9.3f" : "         -", row->noise);
    printf(row->has_relative_change ? " %+8.1f%%" : "         -", 100 * row->relative_change);
    text_style style = row->verdict == CHANGE_SLOWER   ? STYLE_BAD
                       : row->verdict == CHANGE_FASTER ? STYLE_GOOD
                                                       : STYLE_PLAIN;
    printf("  %s", terminal_style(stdout, style));
    for (const char *letter = change_verdict_name(row->verdict); *letter; letter++)
        putchar(*letter == '-' ? ' ' : *letter);
    printf("%s\n", terminal_style(stdout, STYLE_PLAIN));
}

static void print_baseline(const profile_result *profile)
{
    print_heading("%-*s %9s %9s %9s %9s", NAME_WIDTH + 2, "Baseline, median ms", "before", "after",
                  "noise", "change");
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        char name[16];
        snprintf(name, sizeof name, "(%s)", time_labels[kind]);
        if (profile->time_changes[kind].has_both)
            print_change(name, &profile->time_changes[kind]);
    }
    FOR_EACH (const time_change, row, FIRST(profile->pass_changes, PASSES_SHOWN))
        print_change(row->path, row);
    print_rest(profile->pass_changes.count, PASSES_SHOWN);
}

// Performance warnings have their own list, without those of the warm-up.
static void keep_failing_messages(message_list *messages)
{
    size_t kept = 0;
    FOR_EACH (api_message, message, *messages) {
        if (message->fails)
            messages->items[kept++] = *message;
        else
            RELEASE(api_message, message);
    }
    messages->count = kept;
}

void profile_print(profile_result *profile, bool passed)
{
    schema_make_presentable(&profile_result_schema, profile);
    if (profile->has_figures) {
        print_frames(profile);
        print_passes(profile);
        if (profile->bottleneck)
            print_bottleneck(profile);
        if (profile->costliest_draws.count)
            print_draws(profile);
        if (profile->calls.count)
            print_calls(profile);
        print_stalls(profile);
        print_warnings(profile);
        memory_print(profile);
        if (profile->cpu)
            print_cpu(profile->cpu);
        if (profile->has_baseline)
            print_baseline(profile);
    }
    fflush(stdout);
    keep_failing_messages(&profile->run.messages);
    capture_print_findings(&profile->run, passed, stdout);
    if (passed && profile->budget.count)
        printf("%sPASS%s within the budget\n", terminal_style(stdout, STYLE_GOOD),
               terminal_style(stdout, STYLE_PLAIN));
}
