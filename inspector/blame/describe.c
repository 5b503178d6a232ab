#include "inspector/blame/describe.h"

#include "inspector/blame/rejection.h"
#include "inspector/blame/summary.h"
#include "inspector/blame/suspects.h"

char *blame_image_name(const json_t *image)
{
    if (blame_is(image, "object", "window"))
        return must_copy("the window");
    char *name =
        must_format("%s %ld", json_get_text(image, "object"), blame_integer(image, "name"));
    if (*json_get_text(image, "label"))
        text_append(&name, " \"%s\"", json_get_text(image, "label"));
    if (json_object_get(image, "level"))
        text_append(&name, " level %ld", blame_integer(image, "level"));
    if (json_object_get(image, "layer"))
        text_append(&name, " layer %ld", blame_integer(image, "layer"));
    return name;
}

json_t *history_describe_image(const history *past, const json_t *owner)
{
    const json_t *known = history_image(past, owner);
    json_t *image = json_is_object(known) ? json_deep_copy(known) : json_object();
    char *name = blame_image_name(image);
    json_set_text(image, "description", name);
    free(name);
    return image;
}

// GL counts rows from the bottom, and Vulkan from the top.
static void set_position(const history *past, json_t *entry, const json_t *image,
                         const json_t *point)
{
    double row = json_get_number(point, "y");
    json_set_number(entry, "x", json_get_number(point, "x"));
    json_set_number(entry, "y",
                    history_is_vulkan(past) ? row : json_get_number(image, "height") - 1 - row);
}

static void copy_or_null(json_t *to, const char *key, const json_t *from, const char *from_key)
{
    json_t *value = json_object_get(from, from_key);
    json_object_set(to, key, value ? value : json_null());
}

// Ranks a sample by whether it is on the pixel's way, then is a colour, then has changed.
static int prominence(const json_t *sample)
{
    return 4 * json_get_flag(sample, "followed") +
           2 * json_is_array(json_object_get(sample, "after")) + json_get_flag(sample, "changed");
}

static const json_t *best_sample(const json_t *point, const char *slot)
{
    const json_t *sample, *best = NULL;
    BLAME_EACH (sample, point, "samples")
        if ((!slot || blame_is(sample, "slot", slot)) &&
            (!best || prominence(sample) > prominence(best)))
            best = sample;
    return best;
}

static json_t *describe_attachments(const history *past, const json_t *point)
{
    json_t *attachments = json_array();
    const json_t *sample;
    BLAME_EACH (sample, point, "samples") {
        json_t *entry = history_describe_image(past, sample);
        copy_or_null(entry, "attachment", sample, "slot");
        copy_or_null(entry, "before", sample, "before");
        copy_or_null(entry, "after", sample, "after");
        copy_or_null(entry, "changed", sample, "changed");
        json_object_set_new(entry, "followed", json_boolean(json_get_flag(sample, "followed")));
        json_array_append_new(attachments, entry);
    }
    return attachments;
}

static json_t *describe_reads(const history *past, const json_t *point)
{
    json_t *reads = json_array();
    const json_t *read;
    BLAME_EACH (read, point, "reads") {
        if (!json_get_flag(read, "followed"))
            continue;
        json_t *entry = history_describe_image(past, read);
        if (!blame_is(read, "position", "unknown"))
            set_position(past, entry, entry, read);
        copy_or_null(entry, "position", read, "position");
        if (json_object_get(read, "uniform"))
            copy_or_null(entry, "uniform", read, "uniform");
        json_array_append_new(reads, entry);
    }
    return reads;
}

static void describe_point(const history *past, json_t *entry, const json_t *point)
{
    const json_t *main = best_sample(point, NULL);
    const json_t *colour = json_is_array(json_object_get(main, "after")) ? main : NULL;
    const json_t *depth = best_sample(point, "depth"), *stencil = best_sample(point, "stencil");
    if (!colour && main != stencil)
        depth = main; // also a depth texture that a texture call wrote
    json_t *target = history_describe_image(past, main), *changed = json_array();
    set_position(past, entry, target, point);
    copy_or_null(entry, "before", colour, "before");
    copy_or_null(entry, "after", colour, "after");
    copy_or_null(entry, "sample_type", colour, "sample_type");
    copy_or_null(entry, "depth_before", depth, "before");
    copy_or_null(entry, "depth_after", depth, "after");
    copy_or_null(entry, "stencil_before", stencil, "before");
    copy_or_null(entry, "stencil_after", stencil, "after");
    const json_t *planes[] = {colour, depth, stencil};
    const char *const names[] = {"color", "depth", "stencil"};
    for (size_t i = 0; i < 3; i++)
        if (json_get_flag(planes[i], "changed"))
            json_array_append_new(changed, json_string(names[i]));
    json_object_set_new(entry, "changed", changed);
    json_object_set_new(entry, "assumed", json_boolean(json_get_flag(point, "assumed")));
    if (json_get_flag(point, "uncertain"))
        json_object_set_new(entry, "uncertain", json_true());
    copy_or_null(target, "attachment", main, "slot");
    json_object_set_new(target, "on_screen", json_boolean(blame_is(target, "object", "window")));
    json_object_set_new(entry, "target", target);
    json_object_set_new(entry, "attachments", describe_attachments(past, point));
    json_object_set_new(entry, "reads", describe_reads(past, point));
}

json_t *history_describe(const history *past, const json_t *call, const json_t *point)
{
    json_t *entry = json_object(), *state = history_state(call), *shader;
    const char *const keys[] = {"call", "index", "kind", "group"};
    for (size_t i = 0; i < PXI_COUNT(keys); i++)
        copy_or_null(entry, keys[i], call, keys[i]);
    if (point)
        describe_point(past, entry, point);
    json_t *stack = json_object_get(call, "stack");
    if (json_array_size(stack) > 0) {
        json_object_set(entry, "caller", json_array_get(stack, 0));
        json_object_set(entry, "stack", stack);
    }
    BLAME_EACH (shader, json_object_get(state, "program"), "shaders")
        json_object_del(shader, "text");
    json_object_set_new(entry, "summary", blame_summarise(state, blame_is(call, "kind", "draw")));
    json_object_set_new(entry, "state", state);
    blame_describe_rejection(past, call, point, entry);
    blame_describe_suspects(point, entry);
    return entry;
}
