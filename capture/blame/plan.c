#include "capture/blame/plan.h"

struct blame_plan blame_plan;

static struct {
    long image, x, y;
} requested[BLAME_MAX_PROBES];
static int requested_count;
static struct blame_tracked *first_tracked;

void blame_plan_read(void)
{
    struct blame_plan *plan = &blame_plan;
    long *fields[] = {&plan->frame,  &plan->surface, &plan->x,      &plan->y,        &plan->width,
                      &plan->height, &plan->dump,    &plan->detail, &plan->comparing};
    char *text = getenv(BLAME_ENV_PLAN);
    if (!text) {
        hook_problem("the program removed " BLAME_ENV_PLAN " from its environment");
        return;
    }
    for (size_t i = 0; i < HOOK_COUNT(fields); i++)
        *fields[i] = strtol(text, &text, 10);
    for (; *text && requested_count < BLAME_MAX_PROBES; requested_count++) {
        requested[requested_count].image = strtol(text, &text, 10);
        requested[requested_count].x = strtol(text, &text, 10);
        requested[requested_count].y = strtol(text, &text, 10);
    }
}

int blame_scale(long position, long extent, int size)
{
    int64_t scaled = extent > 0 ? (2 * (int64_t)position + 1) * size / (2 * (int64_t)extent) : 0;
    return scaled < 0 ? 0 : scaled >= size ? size - 1 : (int)scaled;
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
    *tracked = (struct blame_tracked){.image = *image, .number = number};
    add_probe(tracked, guess(context, image));
    for (int i = 0; i < requested_count; i++)
        if (requested[i].image == number)
            add_probe(tracked, (struct blame_point){(int)requested[i].x, (int)requested[i].y});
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
