#include "inspector/tolerance/audit.h"
#include "inspector/cli/command.h"
#include "inspector/compare/text.h"
#include "inspector/goldens/walk.h"
#include "inspector/support/secrets.h"
#include "inspector/support/terminal.h"
#include "inspector/support/text.h"

#include <math.h>
#include <string.h>

typedef struct audit {
    const settings *command_line;
    json_t *results;
    size_t failed, broken;
    pxi_error first_error;
} audit;

// One golden that cannot be read does not keep the others from being audited.
static bool visit(void *context, const suite_golden *golden, pxi_error *unused)
{
    (void)unused;
    audit *self = context;
    json_t *result = json_object();
    json_array_append_new(self->results, result);
    json_set_text(result, "name", golden->name);
    json_object_set_new(result, "golden", secrets_hidden_json(golden->path));
    pxi_error error;
    unsigned threads = (unsigned)settings_number(self->command_line, OPTION_JOBS);
    if (audit_golden(golden->path, golden->options, self->command_line, threads, result, &error)) {
        self->failed += !json_get_flag(result, "passed");
        return true;
    }
    json_object_set_new(result, "passed", json_false());
    json_set_text(result, "error", error.message);
    if (self->broken++ == 0)
        pxi_error_set(&self->first_error, "%s: %s", golden->name, error.message);
    return true;
}

static bool check_usage(const invocation *call, pxi_error *error)
{
    const settings *given = &call->options;
    if (settings_has(given, OPTION_AUDIT_IMAGE)) {
        if (call->operand_count || settings_has(given, OPTION_CONFIG) ||
            settings_has(given, OPTION_VARIANT))
            return pxi_fail(error,
                            "--image takes the place of a suite, its variants and test names");
        return rule_check(given, error);
    }
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (settings_has(given, id) && option_in_groups(id, "verdict"))
            return pxi_fail(error, "--%s needs --image; a suite's tests have their own rules",
                            option_table[id].name);
    return true;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    if (!check_usage(call, error))
        return EXIT_ERROR;
    audit self = {.command_line = &call->options, .results = json_array()};
    const setting *images = &call->options.of[OPTION_AUDIT_IMAGE];
    for (size_t index = 0; index < images->count; index++) {
        const char *path = images->values[index].text;
        visit(&self, &(suite_golden){.name = path, .path = path, .options = &call->options}, error);
    }
    // The command line's waivers add to a test's own, where other options would replace them.
    settings selection = call->options;
    selection.of[OPTION_AUDIT_ALLOW] = (setting){0};
    bool walked =
        images->count || suite_walk_goldens(&selection, call->operands, visit, &self, error);
    if (walked)
        json_object_set(document, "results", self.results);
    json_decref(self.results);
    if (walked && self.broken)
        return cannot_check(error, "%s", self.first_error.message);
    return !walked ? EXIT_ERROR : self.failed ? EXIT_FAILED : EXIT_PASSED;
}

static bool lists(const json_t *result, const char *key, const char *word)
{
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(result, key), index, entry)
        if (strcmp(json_string_value(entry), word) == 0)
            return true;
    return false;
}

static void print_failure(const json_t *result)
{
    bool broken = json_object_get(result, "error");
    printf("%s%s%s %s\n", terminal_style(stdout, STYLE_BAD), broken ? "ERROR" : "FAIL",
           terminal_style(stdout, STYLE_PLAIN), json_get_text(result, broken ? "error" : "golden"));
    if (lists(result, "flags", "blank-golden"))
        printf("  %-12s %.4g%% of what is compared is one colour\n", "blank-golden",
               floor(1e4 * json_get_number(result, "background_share")) / 100);
    if (lists(result, "flags", "large-mask"))
        printf("  %-12s %.3g%% of the image is masked or ignored\n", "large-mask",
               100 * json_get_number(result, "masked_share"));
    size_t index;
    const json_t *tried;
    json_array_foreach (json_object_get(result, "damage"), index, tried)
        if (lists(result, "missed", json_get_text(tried, "kind")))
            printf("  %-12s would pass: %s (%s pixels, largest delta %.4g)\n",
                   json_get_text(tried, "kind"), json_get_text(tried, "text"),
                   format_count(json_get_number(tried, "differing_pixels")).text,
                   json_get_number(tried, "max_delta"));
}

static void print(const invocation *call, const json_t *document)
{
    (void)call;
    const json_t *results = json_object_get(document, "results"), *result, *tried;
    size_t index, other, failed = 0, caught = 0, missed = 0, allowed = 0;
    json_array_foreach (results, index, result) {
        json_array_foreach (json_object_get(result, "damage"), other, tried) {
            caught += strcmp(json_get_text(tried, "outcome"), "caught") == 0;
            missed += strcmp(json_get_text(tried, "outcome"), "missed") == 0;
        }
        allowed += json_array_size(json_object_get(result, "allowed"));
        if (!json_get_flag(result, "passed")) {
            print_failure(result);
            failed++;
        }
    }
    size_t total = json_array_size(results);
    printf("%s%s%s %zu of %zu golden%s sound; %zu of %zu damaged copies caught",
           terminal_style(stdout, failed ? STYLE_BAD : STYLE_GOOD), failed ? "FAIL" : "PASS",
           terminal_style(stdout, STYLE_PLAIN), total - failed, total, total == 1 ? "" : "s",
           caught, caught + missed);
    if (allowed)
        printf("; %zu waived by audit-allow", allowed);
    putchar('\n');
}

const command audit_command = {
    .name = "audit",
    .summary = "damage each golden, and list the damage that its rule would pass",
    .usage = "[NAME...] [OPTION...]\n--image FILE [OPTION...]",
    .example =
        "pixinspect audit\npixinspect audit --image golden.png --tolerance 8 --max-pixels 1%",
    .option_groups = "audit suite variant jobs verdict",
    .rank = 72,
    .run = run,
    .print = print,
};
