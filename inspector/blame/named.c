#include "inspector/blame/named.h"

#include "inspector/blame/describe.h"

// Adds the image's name unless it is there, as it may be: depth and stencil often share one.
static void add_name(json_t *names, const json_t *image)
{
    char *name = blame_image_name(image);
    json_object_set_new(names, name, json_null());
    free(name);
}

static json_t *names_of_all(const history *past)
{
    json_t *names = json_object(), *entry;
    size_t i;
    json_array_foreach (past->images, i, entry)
        add_name(names, json_object_get(entry, "image"));
    return names;
}

json_t *blame_list_images(const history *past)
{
    json_t *names = names_of_all(past), *list = json_array(), *unused;
    const char *name;
    json_object_foreach (names, name, unused)
        json_array_append_new(list, json_string(name));
    json_decref(names);
    return list;
}

// For the caller to free. A message has room for only so many.
static char *join(json_t *names)
{
    enum {
        ROOM = 360
    };
    char *text = NULL;
    const char *name;
    const json_t *unused;
    size_t left = json_object_size(names);
    json_object_foreach (names, name, unused) {
        if (text && strlen(text) + strlen(name) > ROOM) {
            text_append(&text, ", and %zu more that --json lists", left);
            break;
        }
        text_append(&text, "%s%s", text ? ", " : "", name);
        left--;
    }
    for (char *letter = text; letter && *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    json_decref(names);
    return text;
}

// Of the planes that share a name, colour comes first and then depth. A later one of another size
// is what the name stands for at the end of the frame.
static bool is_better(const history *past, const json_t *pixel, const json_t *best)
{
    const json_t *image = history_image(past, pixel), *other = history_image(past, best);
    return blame_integer(image, "width") != blame_integer(other, "width") ||
           blame_integer(image, "height") != blame_integer(other, "height") ||
           (json_object_get(pixel, "sample_type") && !json_object_get(best, "sample_type"));
}

bool blame_choose_image(history *past, pxi_error *error)
{
    json_t *meant = json_object(), *pixel, *best = NULL;
    size_t i;
    json_array_foreach (past->named, i, pixel) {
        add_name(meant, history_image(past, pixel));
        if (!best || is_better(past, pixel, best))
            best = pixel;
    }
    size_t count = json_object_size(meant);
    char *matches = join(meant), *all = join(names_of_all(past));
    if (count == 0)
        pxi_error_set(error, "--image: the frame has no image called '%s'. It has %s",
                      past->request->image, all);
    else if (count > 1)
        pxi_error_set(error, "--image: '%s' is ambiguous: it may be %s. The frame has %s",
                      past->request->image, matches, all);
    free(matches);
    free(all);
    if (count != 1)
        return false;
    json_object_del(past->frame, "value");
    json_object_del(past->frame, "sample_type");
    json_object_update(past->frame, best);
    const json_t *image = history_image(past, best);
    json_set_number(past->frame, "width", json_get_number(image, "width"));
    json_set_number(past->frame, "height", json_get_number(image, "height"));
    return true;
}
