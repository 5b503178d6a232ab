#include "capture/blame/tracked.h"

static struct blame_tracked *first_tracked;

static bool is_named(const struct blame_context *context, const struct blame_image *image)
{
    char label[BLAME_LABEL_SIZE] = "";
    if (blame_plan.image && image->kind != GL_FRAMEBUFFER_DEFAULT)
        blame_object_label(context, image->kind, image->name, label);
    return blame_plan_names(blame_image_object(image), image->name, label, image->level,
                            image->layers > 1 ? image->layer : -1);
}

static struct blame_point named_pixel(const struct blame_image *image)
{
    return (struct blame_point){(int)blame_plan.x, (int)(image->height - 1 - blame_plan.y)};
}

static struct blame_point guess(const struct blame_context *context,
                                const struct blame_image *image)
{
    long width = blame_plan.width, height = blame_plan.height;
    if (!width && image->kind != GL_FRAMEBUFFER_DEFAULT &&
        hook_config.boundary == CAPTURE_BOUNDARY_SWAP) {
        int window_width, window_height;
        context_surface_size(context->hook, context->hook->binding.draw, &window_width,
                             &window_height);
        width = window_width;
        height = window_height;
    }
    if (blame_plan.x >= width || blame_plan.y >= height) {
        width = image->width;
        height = image->height;
    }
    return (struct blame_point){blame_scale(blame_plan.x, width, image->width),
                                blame_scale(height - 1 - blame_plan.y, height, image->height)};
}

static void add_probe(struct blame_tracked *tracked, struct blame_point at)
{
    if (blame_probe_at(tracked, at))
        return;
    tracked->probes =
        blame_resize(tracked->probes, (size_t)tracked->probe_count + 1, sizeof *tracked->probes);
    tracked->probes[tracked->probe_count++] = (struct blame_probe){.at = at};
}

static void announce(const struct blame_context *context, const struct blame_tracked *tracked)
{
    struct blame_text text;
    blame_text_begin(&text);
    blame_open(&text, "image", '{');
    blame_put_image(&text, context, &tracked->image);
    blame_close(&text, '}');
    blame_open(&text, "probes", '[');
    for (int i = 0; i < tracked->probe_count; i++) {
        blame_open(&text, NULL, '{');
        blame_put_place(&text, tracked, tracked->probes[i].at);
        blame_close(&text, '}');
    }
    blame_close(&text, ']');
    blame_text_send(&text, BLAME_RECORD_IMAGE);
}

struct blame_tracked *blame_track(const struct blame_context *context,
                                  const struct blame_image *image)
{
    struct blame_tracked **link = &first_tracked;
    int number = 0;
    for (; *link; link = &(*link)->next, number++)
        if (blame_image_equal(&(*link)->image, image))
            return *link;
    struct blame_tracked *tracked = *link = blame_resize(NULL, 1, sizeof *tracked);
    *tracked = (struct blame_tracked){
        .image = *image, .number = number, .named = is_named(context, image)};
    add_probe(tracked, tracked->named ? named_pixel(image) : guess(context, image));
    for (int i = 0; i < blame_plan.probe_count; i++)
        if (blame_plan.probes[i].image == number)
            add_probe(tracked, (struct blame_point){(int)blame_plan.probes[i].x,
                                                    (int)blame_plan.probes[i].y});
    announce(context, tracked);
    return tracked;
}

struct blame_tracked *blame_tracked_first(void)
{
    return first_tracked;
}

struct blame_probe *blame_probe_at(const struct blame_tracked *tracked, struct blame_point at)
{
    for (int i = 0; i < tracked->probe_count; i++)
        if (tracked->probes[i].at.x == at.x && tracked->probes[i].at.y == at.y)
            return &tracked->probes[i];
    return NULL;
}

void blame_probe_check(const struct blame_tracked *tracked, struct blame_point at,
                       const struct blame_value *value, long next_call)
{
    const struct blame_probe *probe = blame_probe_at(tracked, at);
    if (!probe || !probe->last.encoding || !value->encoding ||
        blame_value_equal(&probe->last, value))
        return;
    struct blame_text text;
    blame_text_begin(&text);
    blame_put_place(&text, tracked, at);
    blame_put_number(&text, "index", (double)next_call);
    blame_text_send(&text, BLAME_RECORD_UNSEEN);
}

void blame_source_check(const struct blame_context *context, const struct blame_tracked *source,
                        struct blame_point at, long call)
{
    struct blame_value value = blame_read_pixel(context, &source->image, at.x, at.y);
    blame_probe_check(source, at, &value, call);
}

void blame_put_place(struct blame_text *text, const struct blame_tracked *tracked,
                     struct blame_point at)
{
    blame_put_number(text, "image", tracked->number);
    blame_put_number(text, "x", at.x);
    blame_put_number(text, "y", at.y);
}

// Whether this context can still read it: the frame may have deleted it, or given it another size.
static bool still_exists(const struct blame_context *context, const struct blame_image *image)
{
    if (image->kind == GL_FRAMEBUFFER_DEFAULT)
        return true;
    if (image->owner != blame_name_space(context))
        return false;
    struct blame_image now = image->kind == GL_TEXTURE
                                 ? blame_texture_image(context, image->name, 0, image->level)
                                 : blame_renderbuffer_image(context, image->name);
    return now.width == image->width && now.height == image->height;
}

void blame_report_named(const struct blame_context *context, long calls)
{
    for (const struct blame_tracked *tracked = first_tracked; tracked; tracked = tracked->next) {
        if (!tracked->named)
            continue;
        const struct blame_image *image = &tracked->image;
        struct blame_point at = tracked->probes[0].at;
        struct blame_value value = tracked->probes[0].last;
        if (still_exists(context, image))
            value = blame_read_pixel(context, image, at.x, at.y);
        blame_probe_check(tracked, at, &value, calls);
        struct blame_text text;
        blame_text_begin(&text);
        blame_put_place(&text, tracked, at);
        blame_put_value(&text, "value", &value);
        blame_put_sample_type(&text, &value);
        blame_text_send(&text, BLAME_RECORD_NAMED);
    }
}
