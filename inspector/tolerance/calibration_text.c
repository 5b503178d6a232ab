#include "inspector/tolerance/calibration_text.h"

#include "inspector/compare/text.h"
#include "inspector/tolerance/rule_edits.h"

#define INDENT "    "

static void print_problem(FILE *stream, const calibration *self)
{
    fprintf(stream, "FAIL %s\n", self->problem);
    const rejected_pair *first = self->rejected.items;
    if (!first)
        return;
    fprintf(stream, "%s against %s: ", first->actual, first->golden);
    comparison_print_summary(stream, &first->compared);
    fputc('\n', stream);
    comparison_print_details(stream, &first->compared);
    if (self->rejected.count > 1)
        fprintf(stream, "and %zu more\n", self->rejected.count - 1);
}

// JSON is also YAML, and keeps any path in one piece.
static void print_key(FILE *stream, const calibration *self, option_id id)
{
    json_t *value = rule_typed_value(&self->rule, id);
    if (!value)
        return;
    fprintf(stream, INDENT "%s: ", option_table[id].name);
    if (id == OPTION_MODE)
        fputs(mode_name(self->rule.limits.mode), stream);
    else if (json_is_number(value))
        fprintf(stream, "%.12g", rule_number(&self->rule, id));
    else
        json_dumpf(value, stream, JSON_ENCODE_ANY);
    json_decref(value);
    FOR_EACH (const chosen_limit, limit, self->limits)
        if (limit->option == id && limit->needed != limit->allowed)
            fprintf(stream, "  # the worst pair needs %.7g", limit->needed);
    fputc('\n', stream);
}

// The advice names only what has not been tried.
static void print_audit(FILE *stream, const calibration *self)
{
    const audit_check_list *missed = &self->audit->missed;
    if (missed->count == 0) {
        fputs(INDENT "# It catches every damage that 'audit' tries.\n", stream);
        return;
    }
    fputs(INDENT "# Beware: this rule would pass these kinds of damage:", stream);
    FOR_EACH (const audit_check, kind, *missed)
        fprintf(stream, "%s %s", kind > missed->items ? "," : "", audit_check_name(*kind));
    bool tried_driver = self->rule.limits.mode == PXI_MODE_DRIVER,
         left_out = self->unstable_regions.count > 0;
    fprintf(stream, "\n" INDENT "# Try %s%s%sa golden for each kind of rendering.\n",
            tried_driver ? "" : "--mode driver, ", left_out ? "--no-mask, " : "",
            tried_driver && !left_out ? "" : "or ");
}

void calibration_print(FILE *stream, const calibration *self)
{
    if (self->problem)
        print_problem(stream, self);
    if (!self->has_rule)
        return;
    fprintf(stream, INDENT "# Accepts all %zu images, with %.4g%% headroom.\n",
            (size_t)self->image_count,
            self->limits.count ? self->headroom_percent : floor(100 * (1 - self->driver_score)));
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        print_key(stream, self, id);
    size_t found = self->unstable_region_count,
           regions = self->mask ? found : self->unstable_regions.count;
    if (found > regions)
        fprintf(stream, INDENT "# There are %zu unstable regions, too many for rectangles.\n",
                found);
    if (regions)
        fprintf(stream, INDENT "# Leaves out %zu unstable region%s, %.2g%% of the picture.%s\n",
                regions, plural(regions), 100 * self->unstable_share,
                self->mask ? "" : " -o FILE writes a mask instead.");
    print_audit(stream, self);
}
