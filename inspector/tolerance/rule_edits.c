#include "inspector/tolerance/rule_edits.h"

static void restate(rule *self, option_id id, const char *text)
{
    size_t kept = 0;
    FOR_EACH (named_text, each, self->stated) {
        if (strcmp(each->name, option_table[id].name) == 0)
            RELEASE(named_text, each);
        else
            self->stated.items[kept++] = *each;
    }
    self->stated.count = kept;
    named_texts_add(&self->stated, option_table[id].name, text);
}

// For any number but max-pixels, which is whole.
static double *limit_of(pxi_options *limits, option_id id)
{
    return id == OPTION_TOLERANCE    ? &limits->tolerance
           : id == OPTION_HARD_LIMIT ? &limits->hard_limit
           : id == OPTION_MAX_FLIP   ? &limits->max_flip
           : id == OPTION_MIN_SSIM   ? &limits->min_ssim
           : id == OPTION_PPD        ? &limits->pixels_per_degree
                                     : &limits->yiq_threshold;
}

void rule_state_mode(rule *self)
{
    restate(self, OPTION_MODE, mode_name(self->limits.mode));
}

void rule_set_limit(rule *self, option_id id, double value)
{
    if (id == OPTION_MAX_PIXELS)
        self->limits.max_pixels = (uint64_t)value;
    else
        *limit_of(&self->limits, id) = value;
    self->limits.has_hard_limit |= id == OPTION_HARD_LIMIT;
    self->limits.has_min_ssim |= id == OPTION_MIN_SSIM;
    char text[32];
    snprintf(text, sizeof text, "%.12g", value);
    restate(self, id, text);
}

void rule_set_max_percent(rule *self, double percent)
{
    self->limits.max_pixels_percent = percent;
    char text[32];
    snprintf(text, sizeof text, "%.12g%%", percent);
    restate(self, OPTION_MAX_PIXELS, text);
}

void rule_add_ignored(rule *self, pxi_rectangle box)
{
    LIST_ADD(self->ignored, box);
    named_texts_add(&self->stated, option_table[OPTION_IGNORE].name, format_box(box).text);
}

void rule_replace_masks(rule *self, const char *path)
{
    string_list_release(&self->masks);
    string_list_add(&self->masks, path);
    restate(self, OPTION_MASK, path);
}

double rule_number(const rule *self, option_id id)
{
    pxi_options limits = self->limits;
    return id == OPTION_MAX_PIXELS ? (double)limits.max_pixels : *limit_of(&limits, id);
}

json_t *rule_typed_value(const rule *self, option_id id)
{
    const char *text = option_table[id].groups & GROUP_VERDICT ? rule_stated(self, id) : NULL;
    if (id == OPTION_NO_CAUSES)
        return self->limits.no_causes ? json_true() : NULL;
    if (text && option_table[id].type == TYPE_FLAG)
        return json_boolean(strcmp(text, "true") == 0);
    if (id == OPTION_MAX_PIXELS && self->limits.max_pixels_percent > 0)
        return json_string(text);
    if (text && (option_table[id].type == TYPE_NUMBER || option_table[id].type == TYPE_AMOUNT))
        return json_measure(rule_number(self, id));
    return text ? rule_write_stated(self, option_table[id].name) : NULL;
}
