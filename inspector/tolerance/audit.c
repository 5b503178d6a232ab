#include "inspector/tolerance/audit.h"

#include "base/parallel.h"
#include "inspector/tolerance/damage.h"

#define NEARLY_BLANK 0.995 // of the compared pixels
#define MOST_OF_THE_IMAGE 0.5

static const char *outcome_name(unsigned outcome)
{
    return NAME_AT(outcome, "missed", "caught", "no-effect");
}

static ENUM_SCHEMA(audit_check, audit_check_name);
static ENUM_SCHEMA(damage_outcome, outcome_name);

static SCHEMA(damage_trial, {"kind", NESTED(damage_trial, kind, audit_check)},
              {"text", VALUE(damage_trial, text)},
              {"outcome", NESTED(damage_trial, outcome, damage_outcome)},
              {"differing_pixels", VALUE(damage_trial, differing_pixels)},
              {"max_delta", VALUE(damage_trial, max_delta)});

SCHEMA(audit_findings, {"rule", NESTED(audit_findings, rule, rule)},
       {"background_share", VALUE(audit_findings, background_share)},
       {"masked_share", VALUE(audit_findings, masked_share)},
       {"passed", VALUE(audit_findings, passed)},
       {"missed", LIST(audit_findings, missed, audit_check)},
       {"flags", LIST(audit_findings, flags, audit_check)},
       {"allowed", LIST(audit_findings, waived, audit_check)},
       {"damage", LIST(audit_findings, trials, damage_trial)});

typedef struct auditor {
    specimen golden;
    pxi_options options;
    damage_trial trials[DAMAGE_KINDS];
    pxi_error errors[DAMAGE_KINDS]; // empty unless a trial could not be made
} auditor;

// A damage that leaves a golden as it was, but for rounding, proves nothing about the rule:
// flipping a symmetrical picture, say. That is judged without the mask, which must not be an
// excuse.
static void judge_damage(const auditor *self, const pxi_image *damaged, damage_trial *trial,
                         pxi_error *error)
{
    pxi_options exact = PXI_OPTIONS(.threads = 1, .no_causes = true);
    pxi_result *extent = pxi_compare(damaged, self->golden.image, &exact, error);
    pxi_result *judged =
        extent ? pxi_compare(damaged, self->golden.image, &self->options, error) : NULL;
    if (judged) {
        trial->outcome = !judged->passed                                ? DAMAGE_WAS_CAUGHT
                         : extent->max_delta > self->golden.same_within ? DAMAGE_WAS_MISSED
                                                                        : DAMAGE_HAD_NO_EFFECT;
        trial->differing_pixels = extent->differing_pixels;
        trial->max_delta = extent->max_delta;
        *error->message = '\0';
    }
    pxi_result_free(extent);
    pxi_result_free(judged);
}

static void try_damage(void *context, size_t kind)
{
    auditor *self = context;
    pxi_pixels copy = self->golden.pixels;
    copy.data = must_duplicate(copy.data, copy.height * (size_t)copy.stride);
    damages[kind].inflict(&self->golden, &copy);
    pxi_image *damaged =
        pxi_image_wrap(copy.data, copy.width, copy.height, 0, copy.format, &self->errors[kind]);
    if (damaged)
        judge_damage(self, damaged, &self->trials[kind], &self->errors[kind]);
    pxi_image_close(damaged);
    free(copy.data);
}

static void add_weakness(audit_findings *found, audit_check check, unsigned waivers)
{
    audit_check_list *list = waivers >> check & 1   ? &found->waived
                             : check < DAMAGE_KINDS ? &found->missed
                                                    : &found->flags;
    LIST_ADD(*list, check);
}

static audit_findings *findings_of(const auditor *self, const rule *rule_used, unsigned waivers)
{
    const specimen *golden = &self->golden;
    double compared = (double)golden->compared_pixels;
    audit_findings found = {.background_share = (double)golden->background_pixels / compared,
                            .masked_share =
                                1 - compared / golden->pixels.width / golden->pixels.height};
    COPY(rule, &found.rule, rule_used);
    for (audit_check kind = 0; kind < DAMAGE_KINDS; kind++) {
        damage_trial trial = self->trials[kind];
        trial.kind = kind;
        trial.text = must_copy(damages[kind].description);
        LIST_ADD(found.trials, trial);
        if (trial.outcome == DAMAGE_WAS_MISSED)
            add_weakness(&found, kind, waivers);
    }
    if (found.background_share > NEARLY_BLANK)
        add_weakness(&found, AUDIT_BLANK_GOLDEN, waivers);
    if (found.masked_share > MOST_OF_THE_IMAGE)
        add_weakness(&found, AUDIT_LARGE_MASK, waivers);
    found.passed = found.missed.count + found.flags.count == 0;
    return DUPLICATE(&found);
}

audit_findings *audit_golden(const char *path, const rule *rule_used, unsigned waivers,
                             unsigned threads, pxi_error *error)
{
    comparer with;
    auditor self = {0};
    bool ok =
        comparer_open(&with, rule_used, error) && specimen_open(&self.golden, path, &with, error);
    if (ok) {
        self.options = with.options;
        // Auto mode is at its weakest on another renderer, unless the golden names none.
        if (self.options.mode == PXI_MODE_AUTO && self.golden.names_renderer)
            self.options.mode = PXI_MODE_DRIVER;
        self.options.threads = 1;
        self.options.metrics = 0;
        self.options.no_causes = true;
        pxi_parallel_for(DAMAGE_KINDS, threads, try_damage, &self);
    }
    for (audit_check kind = 0; ok && kind < DAMAGE_KINDS; kind++)
        ok = !*self.errors[kind].message || pxi_fail(error, "%s", self.errors[kind].message);
    audit_findings *found = ok ? findings_of(&self, rule_used, waivers) : NULL;
    specimen_close(&self.golden);
    comparer_close(&with);
    return found;
}
