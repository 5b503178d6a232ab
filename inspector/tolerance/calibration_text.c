#include "inspector/tolerance/calibration_text.h"

#include "inspector/compare/text.h"
#include "inspector/tolerance/rule_edits.h"

#define INDENT "    "
#define NAMES_SHOWN 3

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

static void print_need(FILE *stream, const chosen_limit *limit)
{
    fputs("  # ", stream);
    print_plainly(stream, limit->image ? limit->image : "the worst pair", SIZE_MAX);
    fprintf(stream, limit->is_percent ? " needs %.3g%%" : " needs %.7g", limit->needed);
}

static void print_pictures(FILE *stream, const string_list *names, const char *what)
{
    if (names->count == 0)
        return;
    fprintf(stream, INDENT "# %s %s: ", format_count(names->count).text, what);
    for (size_t index = 0; index < PXI_MIN(names->count, NAMES_SHOWN); index++) {
        fputs(index ? ", " : "", stream);
        print_plainly(stream, names->items[index], SIZE_MAX);
    }
    if (names->count > NAMES_SHOWN)
        fprintf(stream, " and %s more", format_count(names->count - NAMES_SHOWN).text);
    fputc('\n', stream);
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
            print_need(stream, limit);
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
    if (self->audited) {
        fputs(", in ", stream);
        print_plainly(stream, self->audited, SIZE_MAX);
    }
    bool tried_driver =
             self->rule.limits.mode == PXI_MODE_DRIVER || self->rule.limits.mode == PXI_MODE_AUTO,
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
    print_pictures(stream, &self->unpaired, "left out, for lack of a counterpart");
    print_pictures(stream, &self->structural,
                   "may have loosened the rule, by differing in more than noise");
    print_audit(stream, self);
}
