#include "inspector/tolerance/audit.h"
#include "inspector/cli/command.h"
#include "inspector/goldens/walk.h"

typedef struct audited_golden {
    char *name, *path;
    audit_findings *found; // NULL, with the error set, if the audit could not be made
    char *error;
    bool passed;
} audited_golden;

typedef struct audit_run {
    LIST_OF(audited_golden) goldens;
    unsigned waivers, threads; // the waivers add to those of each test
} audit_run;

static SCHEMA(audited_golden, {"name", VALUE(audited_golden, name)},
              {"golden", VALUE(audited_golden, path)},
              {POINTER(audited_golden, found, audit_findings)},
              {"passed", VALUE(audited_golden, passed)},
              {"error", VALUE(audited_golden, error), IF_SET});

static SCHEMA(audit_run, {"results", LIST(audit_run, goldens, audited_golden)});

// One golden that cannot be read does not keep the others from being audited.
static void audit_one(audit_run *self, const char *name, const char *path, const rule *rule_used,
                      unsigned waivers)
{
    pxi_error error;
    audit_findings *found =
        audit_golden(path, rule_used, self->waivers | waivers, self->threads, &error);
    LIST_ADD(self->goldens,
             (audited_golden){must_copy(name), secrets_hidden(path), found,
                              found ? NULL : must_copy(error.message), found && found->passed});
}

static void visit_golden(void *self, const char *name, const char *path, const recipe *made)
{
    audit_one(self, name, path, &made->rule, made->audit_waivers);
}

static bool audit_images(audit_run *self, const settings *given, pxi_error *error)
{
    rule rule_used;
    bool resolved = rule_resolve(&rule_used, given, NULL, error);
    FOR_EACH_VALUE (image, given, OPTION_AUDIT_IMAGE)
        if (resolved)
            audit_one(self, image->text, image->text, &rule_used, 0);
    RELEASE(rule, &rule_used);
    return resolved;
}

static bool check_usage(const invocation *call, pxi_error *error)
{
    const settings *given = &call->options;
    if (settings_has(given, OPTION_AUDIT_IMAGE)) {
        if (call->operand_count || settings_has(given, OPTION_CONFIG) ||
            settings_has(given, OPTION_GOLDENS) || settings_has(given, OPTION_VARIANT))
            return pxi_fail(error,
                            "--image takes the place of a suite, its variants and test names");
        return true;
    }
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (settings_has(given, id) && option_table[id].groups & GROUP_VERDICT)
            return pxi_fail(error, "--%s needs --image; a suite's tests have their own rules",
                            option_table[id].name);
    return true;
}

static void print_failure(const audited_golden *golden)
{
    const audit_findings *found = golden->found;
    printf("%s%s%s %s\n", terminal_style(stdout, STYLE_BAD), found ? "FAIL" : "ERROR",
           terminal_style(stdout, STYLE_PLAIN), found ? golden->path : golden->error);
    if (!found)
        return;
    FOR_EACH (const audit_check, flag, found->flags) {
        if (*flag == AUDIT_BLANK_GOLDEN)
            printf(LABEL "%.4g%% of what is compared is one colour\n", audit_check_name(*flag),
                   floor(1e4 * found->background_share) / 100);
        else
            printf(LABEL "%.3g%% of the image is masked or ignored\n", audit_check_name(*flag),
                   100 * found->masked_share);
    }
    FOR_EACH (const audit_check, kind, found->missed) {
        const damage_trial *trial = &found->trials.items[*kind];
        printf(LABEL "would pass: %s (%s pixels, largest delta %.4g)\n", audit_check_name(*kind),
               trial->text, format_count(trial->differing_pixels).text, trial->max_delta);
    }
}

static void print_run(const audit_run *self)
{
    size_t total = self->goldens.count, failed = 0, caught = 0, missed = 0, waived = 0;
    FOR_EACH (const audited_golden, golden, self->goldens) {
        failed += !golden->passed;
        if (!golden->passed)
            print_failure(golden);
        if (!golden->found)
            continue;
        waived += golden->found->waived.count;
        FOR_EACH (const damage_trial, trial, golden->found->trials) {
            caught += trial->outcome == DAMAGE_WAS_CAUGHT;
            missed += trial->outcome == DAMAGE_WAS_MISSED;
        }
    }
    printf("%s%s%s %zu of %zu golden%s sound; %zu of %zu damaged copies caught",
           terminal_style(stdout, failed ? STYLE_BAD : STYLE_GOOD), failed ? "FAIL" : "PASS",
           terminal_style(stdout, STYLE_PLAIN), total - failed, total, plural(total), caught,
           caught + missed);
    if (waived)
        printf("; %zu waived by audit-allow", waived);
    putchar('\n');
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    audit_run self = {.waivers = audit_waivers_resolve(given),
                      .threads = (unsigned)settings_number(given, OPTION_JOBS)};
    suite_choice choice = suite_choice_resolve(given);
    choice.command_line = NULL;
    bool walked = check_usage(call, error) &&
                  (settings_has(given, OPTION_AUDIT_IMAGE)
                       ? audit_images(&self, given, error)
                       : walk_goldens(choice, call->operands, visit_golden, &self, error));
    exit_status status = walked ? EXIT_PASSED : EXIT_ERROR;
    FOR_EACH (const audited_golden, golden, self.goldens)
        if (status != EXIT_ERROR && !golden->passed)
            status = golden->found ? EXIT_FAILED
                                   : cannot_check(error, "%s: %s", golden->name, golden->error);
    if (walked && command_present(call, &audit_run_schema, &self, document))
        print_run(&self);
    RELEASE(audit_run, &self);
    return status;
}

const command audit_command = {
    .name = "audit",
    .summary = "damage each golden, and list the damage that its rule would pass",
    .usage = "[NAME...] [OPTION...]\n--image FILE [OPTION...]",
    .example =
        "pixinspect audit\npixinspect audit --image golden.png --tolerance 8 --max-pixels 1%",
    .option_groups =
        GROUP_AUDIT | GROUP_SUITE | GROUP_GOLDENS | GROUP_VARIANT | GROUP_JOBS | GROUP_VERDICT,
    .rank = 72,
    .run = run,
};
