#include "inspector/options/rule.h"

#include "diff/metrics/map.h"
#include "diff/modes.h"

const char *mode_name(unsigned mode)
{
    return pxi_mode_at(mode) ? pxi_mode_at(mode)->name : NULL;
}

static short_text join_modes(unsigned modes, const char *separator)
{
    short_text all = {""};
    char *end = all.text;
    for (pxi_mode mode = 0; mode_name(mode); mode++)
        if (modes & MODE_BIT(mode))
            end = stpcpy(stpcpy(end, end > all.text ? separator : ""), mode_name(mode));
    return all;
}

short_text names_of_modes(unsigned modes)
{
    return join_modes(modes, " ");
}

bool rule_check_mode(const char *value, pxi_error *error)
{
    return name_find(mode_name, value, &(unsigned){0}) ||
           pxi_fail(error, "expected one of %s, not '%s'", join_modes(~0u, "|").text, value);
}

BY_NUMBER(metric_name, pxi_metric_name)

// The bits of the metrics in a list such as "flip,ssim", or 0 if any name is unknown.
static unsigned read_metrics(const char *list)
{
    char *names = must_copy(list), *rest;
    unsigned bits = 0, metric;
    bool known = true;
    for (char *name = strtok_r(names, ", ", &rest); known && name;
         name = strtok_r(NULL, ", ", &rest))
        if ((known = name_find(metric_name, name, &metric)))
            bits |= PXI_METRIC_BIT(metric);
    free(names);
    return known ? bits : 0;
}

bool rule_check_metrics(const char *value, pxi_error *error)
{
    return read_metrics(value) ||
           pxi_fail(error,
                    "expected some of flip,ssim,yiq, not '%s' (RMSE and PSNR are always measured)",
                    value);
}

option_id rule_map_option(pxi_metric metric)
{
    return metric == PXI_METRIC_FLIP   ? OPTION_FLIP_MAP
           : metric == PXI_METRIC_SSIM ? OPTION_SSIM_MAP
                                       : OPTION_YIQ_MAP;
}

// An option that tunes a metric also applies wherever that metric is only measured.
static bool applies(const pxi_options *limits, option_id id)
{
    bool tunes_yiq = id == OPTION_YIQ_THRESHOLD || id == OPTION_IGNORE_ANTIALIASING;
    return !option_table[id].modes || option_table[id].modes & MODE_BIT(limits->mode) ||
           (id == OPTION_PPD && limits->metrics & PXI_METRIC_BIT(PXI_METRIC_FLIP)) ||
           (tunes_yiq && limits->metrics & PXI_METRIC_BIT(PXI_METRIC_YIQ));
}

// A limit for another mode may have come from a suite's defaults, and then counts as not given.
static option_value applied(const pxi_options *limits, const settings *given, option_id id)
{
    return applies(limits, id) ? settings_value(given, id) : (option_value){0};
}

static void resolve_limits(pxi_options *limits, const settings *given)
{
    option_value allowance = applied(limits, given, OPTION_MAX_PIXELS);
    limits->tolerance = applied(limits, given, OPTION_TOLERANCE).number;
    limits->max_pixels = allowance.percent ? 0 : (uint64_t)allowance.number;
    limits->max_pixels_percent = allowance.percent ? allowance.number : 0;
    limits->hard_limit = settings_number(given, OPTION_HARD_LIMIT);
    limits->has_hard_limit = settings_has(given, OPTION_HARD_LIMIT);
    limits->max_flip = applied(limits, given, OPTION_MAX_FLIP).number;
    limits->min_ssim = applied(limits, given, OPTION_MIN_SSIM).number;
    limits->has_min_ssim = applied(limits, given, OPTION_MIN_SSIM).text != NULL;
    limits->pixels_per_degree = settings_number(given, OPTION_PPD);
    limits->yiq_threshold = settings_number(given, OPTION_YIQ_THRESHOLD);
    limits->ignore_antialiasing = settings_flag(given, OPTION_IGNORE_ANTIALIASING);
    limits->ignore_hidden = settings_flag(given, OPTION_IGNORE_HIDDEN);
    limits->ignore_metadata = settings_flag(given, OPTION_IGNORE_METADATA);
    limits->no_causes = settings_flag(given, OPTION_NO_CAUSES);
}

static bool check(const rule *self, const settings *given, option_id *culprit, pxi_error *error)
{
    const char *mode = mode_name(self->limits.mode);
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        if (applies(&self->limits, id) || !settings_has(given, id) ||
            settings_value(given, id).inherited)
            continue;
        *culprit = id;
        return pxi_fail(error, "%s has no effect in %s mode (it is for: %s)", option_table[id].name,
                        mode, names_of_modes(option_table[id].modes).text);
    }
    option_id limit = self->limits.mode == PXI_MODE_FLIP ? OPTION_MAX_FLIP : OPTION_MIN_SSIM;
    return !applies(&self->limits, limit) || settings_has(given, limit) ||
           pxi_fail(error,
                    "%s mode needs --%s, which has no default; `--metrics %s` measures a pair "
                    "without judging it",
                    mode, option_table[limit].name, mode);
}

bool rule_resolve(rule *self, const settings *given, option_id *culprit, pxi_error *error)
{
    *self = (rule){.limits = PXI_OPTIONS(),
                   .layer = text_unless_empty(settings_text(given, OPTION_LAYER))};
    name_find(mode_name, settings_text(given, OPTION_MODE), &self->limits.mode);
    FOR_EACH_VALUE (list, given, OPTION_METRICS)
        self->limits.metrics |= read_metrics(list->text);
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++) {
        self->maps[metric] = text_unless_empty(settings_text(given, rule_map_option(metric)));
        self->limits.metrics |= self->maps[metric] ? PXI_METRIC_BIT(metric) : 0;
        self->limits.keep_maps |= self->maps[metric] != NULL;
    }
    resolve_limits(&self->limits, given);
    FOR_EACH_VALUE (area, given, OPTION_IGNORE)
        LIST_ADD(self->ignored, area->rectangle);
    FOR_EACH_VALUE (mask, given, OPTION_MASK)
        string_list_add(&self->masks, mask->text);
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        if (option_table[id].groups & GROUP_VERDICT && applies(&self->limits, id) &&
            id != OPTION_NO_CAUSES)
            FOR_EACH_VALUE (value, given, id)
                named_texts_add(&self->stated, option_table[id].name, value->text);
    return check(self, given, culprit ? culprit : &(option_id){0}, error);
}

bool rule_of_texts(rule *self, const named_texts *options, pxi_error *error)
{
    settings given = {0};
    bool ok = true;
    FOR_EACH (const named_text, each, *options) {
        option_id id = option_of_key(each->name);
        pxi_error trouble = {"this release has no such option"};
        ok = ok && ((id < OPTION_TOTAL && option_table[id].groups & GROUP_VERDICT &&
                     settings_set(&given, id, each->text, &trouble)) ||
                    pxi_fail(error, "%s: %s", each->name, trouble.message));
    }
    FOR_EACH (option_value, value, given)
        value->inherited = true;
    *self = (rule){0};
    ok = ok && rule_resolve(self, &given, NULL, error);
    settings_release(&given);
    return ok;
}

rule rule_without_tolerances(const rule *from)
{
    rule exact;
    COPY(rule, &exact, from);
    exact.limits = (pxi_options)PXI_OPTIONS(.ignore_hidden = from->limits.ignore_hidden,
                                            .ignore_metadata = from->limits.ignore_metadata);
    RELEASE_LIST(named_text, &exact.stated);
    FOR_EACH (const named_text, each, from->stated)
        if (words_contain("ignore mask layer ignore-hidden ignore-metadata", each->name))
            named_texts_add(&exact.stated, each->name, each->text);
    return exact;
}

const char *rule_stated(const rule *self, option_id id)
{
    return named_texts_find(&self->stated, option_table[id].name);
}

bool rule_has_mask(const rule *self, const char *path)
{
    FOR_EACH (char *const, mask, self->masks)
        if (pxi_same_file(path, *mask))
            return true;
    return false;
}

// An option that can be repeated is a list, but a mask is one only if there are several.
json_t *rule_write_stated(const rule *self, const char *name)
{
    option_id id = option_of_key(name);
    if (id == OPTION_MASK ? self->masks.count < 2
                          : id == OPTION_TOTAL || !option_table[id].repeatable)
        return json_text(named_texts_find(&self->stated, name));
    json_t *list = json_array();
    FOR_EACH (const named_text, each, self->stated)
        if (strcmp(each->name, name) == 0)
            json_array_append_new(list, json_text(each->text));
    return list;
}

static json_t *write_rule(const void *value)
{
    const rule *self = value;
    json_t *all = json_object();
    FOR_EACH (const named_text, each, self->stated)
        if (each == self->stated.items || strcmp(each[-1].name, each->name) != 0)
            json_object_set_new(all, each->name, rule_write_stated(self, each->name));
    return all;
}

// A stored rule is kept as it was written, even if this release cannot resolve its options.
static bool read_rule(void *value, json_t *json, pxi_error *error)
{
    (void)error;
    rule *self = value;
    settings given = {0};
    named_texts stated = {0};
    bool ok = json_is_object(json);
    const char *name;
    json_t *texts;
    json_object_foreach (json, name, texts) {
        option_id id = option_of_key(name);
        for (size_t index = 0; ok && index < (json_is_array(texts) ? json_array_size(texts) : 1);
             index++) {
            const char *text =
                json_string_value(json_is_array(texts) ? json_array_get(texts, index) : texts);
            if ((ok = text != NULL))
                named_texts_add(&stated, name, text);
            if (ok && id < OPTION_TOTAL)
                settings_set(&given, id, text, NULL);
        }
    }
    rule_resolve(self, &given, NULL, NULL);
    RELEASE_LIST(named_text, &self->stated);
    self->stated = stated;
    settings_release(&given);
    return ok;
}

ENUM_SCHEMA(pxi_mode, mode_name);

const schema rule_schema = {sizeof(rule),
                            FIELDS({LIST(rule, ignored, pxi_rectangle)},
                                   {LIST(rule, masks, string)}, {VALUE(rule, layer)},
                                   {ARRAY(rule, maps)}, {MAP(rule, stated, named_text)}),
                            .write = write_rule, .read = read_rule};
