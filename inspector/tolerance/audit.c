#include "inspector/tolerance/audit.h"

#include "base/parallel.h"
#include "inspector/support/memory.h"
#include "inspector/tolerance/damage.h"

#include <stdlib.h>

#define BLANK_GOLDEN "blank-golden"
#define LARGE_MASK "large-mask"
#define NEARLY_BLANK 0.995 // of the compared pixels
#define MOST_OF_THE_IMAGE 0.5

typedef struct outcome {
    const char *name; // NULL if the comparison could not be made
    uint64_t pixels;
    double max_delta;
    pxi_error error;
} outcome;

typedef struct trials {
    specimen golden;
    pxi_options options;
    outcome outcomes[DAMAGE_KINDS];
} trials;

bool audit_check_allowance(const char *value, pxi_error *error)
{
    char known[256];
    size_t used = 0;
    for (const damage *kind = damages; kind < damages + DAMAGE_KINDS; kind++) {
        if (strcmp(value, kind->name) == 0)
            return true;
        used += (size_t)snprintf(known + used, sizeof known - used, "%s, ", kind->name);
    }
    return strcmp(value, BLANK_GOLDEN) == 0 || strcmp(value, LARGE_MASK) == 0 ||
           pxi_fail(error, "expected %s" BLANK_GOLDEN " or " LARGE_MASK ", not '%s'", known, value);
}

// A damage that leaves a golden as it was, but for rounding, proves nothing about the rule:
// flipping a symmetrical picture, say. That is judged without the mask, which must not be an
// excuse.
static void judge(const trials *self, const pxi_image *damaged, outcome *found)
{
    pxi_options exact = PXI_OPTIONS(.threads = 1, .no_causes = true);
    pxi_result *extent = pxi_compare(damaged, self->golden.image, &exact, &found->error);
    pxi_result *verdict =
        extent ? pxi_compare(damaged, self->golden.image, &self->options, &found->error) : NULL;
    if (verdict) {
        found->name = !verdict->passed                               ? "caught"
                      : extent->max_delta > self->golden.same_within ? "missed"
                                                                     : "no-effect";
        found->pixels = extent->differing_pixels;
        found->max_delta = extent->max_delta;
    }
    pxi_result_free(extent);
    pxi_result_free(verdict);
}

static void try_damage(void *context, size_t index)
{
    trials *self = context;
    outcome *found = &self->outcomes[index];
    pxi_pixels copy = self->golden.pixels;
    copy.data = must_allocate(copy.height, (size_t)copy.stride);
    memcpy(copy.data, self->golden.pixels.data, copy.height * (size_t)copy.stride);
    damages[index].inflict(&self->golden, &copy);
    pxi_image *damaged =
        pxi_image_wrap(copy.data, copy.width, copy.height, 0, copy.format, &found->error);
    if (damaged)
        judge(self, damaged, found);
    pxi_image_close(damaged);
    free(copy.data);
}

static bool allows(const settings *given, const char *kind)
{
    for (size_t index = 0; given && index < given->of[OPTION_AUDIT_ALLOW].count; index++)
        if (strcmp(given->of[OPTION_AUDIT_ALLOW].values[index].text, kind) == 0)
            return true;
    return false;
}

static void describe(const trials *self, const settings *given, const settings *also_allowed,
                     json_t *result)
{
    json_t *missed = json_array(), *flags = json_array(), *allowed = json_array();
    json_t *list = json_array();
    for (size_t index = 0; index < DAMAGE_KINDS; index++) {
        const outcome *found = &self->outcomes[index];
        const char *kind = damages[index].name;
        json_array_append_new(list, json_pack("{s:s, s:s, s:s, s:I, s:o}", "kind", kind, "text",
                                              damages[index].description, "outcome", found->name,
                                              "differing_pixels", (json_int_t)found->pixels,
                                              "max_delta", json_measure(found->max_delta)));
        if (strcmp(found->name, "missed") == 0)
            json_array_append_new(allows(given, kind) || allows(also_allowed, kind) ? allowed
                                                                                    : missed,
                                  json_string(kind));
    }
    const specimen *golden = &self->golden;
    double compared = (double)golden->compared_pixels;
    const struct {
        const char *flag, *key;
        double share, limit;
    } checks[] = {
        {BLANK_GOLDEN, "background_share", (double)golden->background_pixels / compared,
         NEARLY_BLANK},
        {LARGE_MASK, "masked_share", 1 - compared / golden->pixels.width / golden->pixels.height,
         MOST_OF_THE_IMAGE},
    };
    for (size_t index = 0; index < PXI_COUNT(checks); index++) {
        const char *flag = checks[index].flag;
        json_set_number(result, checks[index].key, checks[index].share);
        if (checks[index].share > checks[index].limit)
            json_array_append_new(allows(given, flag) || allows(also_allowed, flag) ? allowed
                                                                                    : flags,
                                  json_string(flag));
    }
    json_object_set_new(result, "passed",
                        json_boolean(!json_array_size(missed) && !json_array_size(flags)));
    json_object_set_new(result, "missed", missed);
    json_object_set_new(result, "flags", flags);
    json_object_set_new(result, "allowed", allowed);
    json_object_set_new(result, "damage", list);
}

bool audit_golden(const char *path, const settings *given, const settings *also_allowed,
                  unsigned threads, json_t *result, pxi_error *error)
{
    rule held_to;
    trials self = {0};
    bool sound =
        rule_open(&held_to, given, error) && specimen_open(&self.golden, path, &held_to, error);
    if (sound) {
        self.options = held_to.options;
        self.options.threads = 1;
        self.options.metrics = 0;
        self.options.no_causes = true;
        pxi_parallel_for(DAMAGE_KINDS, threads, try_damage, &self);
    }
    for (size_t index = 0; sound && index < DAMAGE_KINDS; index++)
        if (!self.outcomes[index].name)
            sound = pxi_fail(error, "%s", self.outcomes[index].error.message);
    if (sound) {
        json_object_set(result, "rule", held_to.description);
        describe(&self, given, also_allowed, result);
    }
    specimen_close(&self.golden);
    rule_close(&held_to);
    return sound;
}
