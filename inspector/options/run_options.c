#include "inspector/options/run_options.h"

#include "base/parallel.h"

#define DIGITS "0123456789"
#define MOST_SHARDS 100000

SCHEMA(shard, {"index", VALUE(shard, index)}, {"count", VALUE(shard, count)});

static bool parse_shard(const char *text, shard *part)
{
    size_t first = strspn(text, DIGITS);
    size_t second = text[first] == '/' ? strspn(text + first + 1, DIGITS) : 0;
    if (!first || first > 6 || !second || second > 6 || text[first + 1 + second])
        return false;
    *part =
        (shard){(unsigned)strtoul(text, NULL, 10), (unsigned)strtoul(text + first + 1, NULL, 10)};
    return part->index >= 1 && part->index <= part->count && part->count <= MOST_SHARDS;
}

bool run_check_shard(const char *value, pxi_error *error)
{
    shard part;
    return parse_shard(value, &part) ||
           pxi_fail(error, "expected I/N with I from 1 to N, such as 2/4, not '%s'", value);
}

suite_choice suite_choice_resolve(const settings *given)
{
    const char *rendered = settings_text(given, OPTION_RENDER_OUTPUT);
    return (suite_choice){settings_text(given, OPTION_CONFIG),
                          or_empty(settings_text(given, OPTION_VARIANT)), given,
                          settings_has(given, OPTION_CONFIG),
                          rendered ? rendered : settings_text(given, OPTION_GOLDENS)};
}

void run_options_resolve(run_options *self, const settings *given)
{
    const unsigned places = GROUP_SUITE | GROUP_GOLDENS,
                   kept = places | GROUP_VARIANT | GROUP_VERDICT | GROUP_LAUNCH;
    bool renders = settings_has(given, OPTION_RENDER_OUTPUT);
    *self = (run_options){
        .suite = suite_choice_resolve(given),
        .results_folder = settings_text(given, OPTION_RESULTS),
        .part = {1, 1},
        .jobs = pxi_thread_count((unsigned)settings_number(given, OPTION_JOBS)),
        .repeat = (unsigned)settings_number(given, OPTION_REPEAT),
        .memcheck = settings_has(given, OPTION_MEMCHECK)
                        ? (memcheck_choice)settings_number(given, OPTION_MEMCHECK)
                        : MEMCHECK_NONE,
        .has_shard = settings_has(given, OPTION_SHARD),
        .explain = settings_flag(given, OPTION_EXPLAIN),
        .has_fail_on = settings_has(given, OPTION_FAIL_ON),
        .only_failed = settings_flag(given, OPTION_FAILED),
        .fail_fast = settings_flag(given, OPTION_FAIL_FAST),
        .no_skips = settings_flag(given, OPTION_NO_SKIPS),
        .renders = renders,
        .rerun = settings_as_command(given, renders ? "pixinspect render" : "pixinspect test",
                                     kept | GROUP_CHECKS, false),
        .exact_rerun = settings_as_command(
            given, "pixinspect test --mode pixel --tolerance 0 --max-pixels 0", kept, true),
        .prune = settings_as_command(given, "pixinspect prune", places, false),
    };
    if (renders) {
        command_line_add(&self->rerun, "-o");
        command_line_add(&self->rerun, self->suite.goldens);
    }
    if (self->has_shard)
        parse_shard(settings_text(given, OPTION_SHARD), &self->part);
}

void run_options_release(run_options *self)
{
    free(self->rerun);
    free(self->exact_rerun);
    free(self->prune);
}
