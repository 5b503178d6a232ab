#include "inspector/compare/pair.h"

bool comparer_open(comparer *self, const rule *rule_used, pxi_error *error)
{
    *self = (comparer){.rule = rule_used, .options = rule_used->limits};
    bool opened = masks_open(&self->mask, &rule_used->masks, error);
    self->options.ignore = rule_used->ignored.items;
    self->options.ignore_count = rule_used->ignored.count;
    self->options.mask = self->mask.image;
    return opened;
}

void comparer_close(comparer *self)
{
    masks_close(&self->mask);
}

static bool check_input(const rule *rule_used, const pxi_image *input, pxi_error *error)
{
    if (rule_used->layer && input->codec && !input->layer)
        return pxi_fail(error, "%s: this command cannot choose a layer", input->name);
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++) {
        const char *map = rule_used->maps[metric];
        if (map && (pxi_same_file(map, input->name) || rule_has_mask(rule_used, map)))
            return pxi_fail(error, "--%s %s would overwrite an input",
                            option_table[rule_map_option(metric)].name, map);
    }
    return true;
}

bool pair_compare(const comparer *self, const pxi_image *actual, const pxi_image *golden,
                  comparison *found, pxi_error *error)
{
    pxi_result *measured =
        check_input(self->rule, actual, error) && check_input(self->rule, golden, error)
            ? pxi_compare(actual, golden, &self->options, error)
            : NULL;
    bool compared = measured != NULL;
    for (pxi_metric metric = 0; compared && metric < PXI_METRICS; metric++)
        compared = !self->rule->maps[metric] ||
                   pxi_result_save_map(measured, metric, self->rule->maps[metric], error);
    *found = compared ? comparison_of(measured, self->rule, actual, golden) : (comparison){0};
    pxi_result_free(measured);
    return compared;
}

comparison *pair_compare_files(const rule *rule_used, const char *actual, const char *golden,
                               const char *picture, unsigned threads, pxi_error *error)
{
    comparer with;
    comparison found;
    pxi_image *ours = NULL, *theirs = NULL;
    bool opened = comparer_open(&with, rule_used, error) &&
                  (ours = pxi_image_open_layer(actual, rule_used->layer, error)) &&
                  (theirs = pxi_image_open_layer(golden, rule_used->layer, error));
    with.options.picture_path = picture;
    with.options.no_causes |= !picture;
    with.options.triage = picture != NULL;
    with.options.threads = threads;
    with.options.trust_identical_files = true;
    bool compared = opened && pair_compare(&with, ours, theirs, &found, error);
    pxi_image_close(ours);
    pxi_image_close(theirs);
    comparer_close(&with);
    return compared ? DUPLICATE(&found) : NULL;
}
