#include "capture/forward/images.h"

enum {
    MAX_IMAGES = 1024,
    // An image is dropped only after this many frames in a row have written it, which show whether
    // a frame builds on the one before.
    FRAMES_TO_LEARN = 2,
    // An image that has not been needed for this many frames is tried again.
    FRAMES_TO_FORGET = 16,
};

struct image {
    struct blame_image place; // its owner is a surface, a context, or 0 once that is gone
    bool is_stale;
    bool was_ever_stale; // at a swap, for a window's
    bool was_swapped;    // so its surface is no pixmap or pbuffer that is only there to be read
    bool was_deleted;    // a framebuffer may keep it alive, while its name goes to another object
    bool was_redefined;  // since it was last written

    forward_set bit;
    forward_set sources;              // the images that its contents come from, itself among them
    uint64_t written_in, replaced_in; // numbers of frames
    uint64_t streak;                  // of the frames before `written_in` that wrote it too
};

static struct image images[MAX_IMAGES];
static size_t image_count;
static unsigned bits_given;
static uint64_t frame = 2; // which leaves 0 for never, and 1 for the frame before

// What is drawn in every frame. Images are demanded by what reads them for good or in a later
// frame. The rest of `needed` is read by the calls that write those.
static forward_set needed, kept_for_good, demanded, demanded_before;
static const char *reason;

void images_start(forward_set kept)
{
    needed = kept_for_good = kept;
}

forward_set images_needed(void)
{
    return needed;
}

const char *images_reason(void)
{
    return reason;
}

static void demand(forward_set sources, const char *why)
{
    if (sources & ~demanded)
        reason = why;
    demanded |= sources;
    needed |= sources;
}

static bool is_window(const struct blame_image *place)
{
    return place->kind == GL_FRAMEBUFFER_DEFAULT;
}

static struct blame_image own(const struct hook_context *context, struct blame_image place)
{
    if (is_window(&place))
        place.name = 0;
    else
        place.owner = (uintptr_t)context;
    return place;
}

static bool same_object(const struct blame_image *first, const struct blame_image *second)
{
    return first->name == second->name && first->kind == second->kind &&
           first->owner == second->owner;
}

static bool same_image(const struct blame_image *first, const struct blame_image *second)
{
    return same_object(first, second) && first->aspect == second->aspect &&
           first->level == second->level && first->layer == second->layer;
}

static bool reaches(const struct blame_image *read, enum reach reach,
                    const struct blame_image *place)
{
    if (reach == REACH_EVERY_TEXTURE)
        return place->kind == GL_TEXTURE && place->owner == read->owner;
    return same_object(read, place) &&
           (reach == REACH_OBJECT || (place->level == GENERATED_LEVELS && read->level > 0) ||
            (reach == REACH_LEVEL ? read->level == place->level : same_image(read, place)));
}

struct inputs {
    forward_set sources;
    forward_set carried; // the sources of those that this frame has not replaced
    forward_set stale;   // the sources of those that are stale
};

static struct inputs find_inputs(const struct hook_context *context, const struct access *access)
{
    struct inputs inputs = {0};
    for (int i = 0; i < access->read_count; i++) {
        struct blame_image read = own(context, access->reads[i].image);
        for (const struct image *image = images; image < images + image_count; image++) {
            if (!reaches(&read, access->reads[i].reach, &image->place))
                continue;
            inputs.sources |= image->sources;
            inputs.carried |= image->replaced_in == frame ? 0 : image->sources;
            inputs.stale |= image->is_stale ? image->sources : 0;
        }
    }
    return inputs;
}

// NULL if there is no room. A texture's levels and layers share their bit.
static struct image *find_or_add(struct blame_image place)
{
    const struct image *relative = NULL;
    for (struct image *image = images; image < images + image_count; image++) {
        if (same_image(&image->place, &place))
            return image;
        if (same_object(&image->place, &place) && !is_window(&place))
            relative = image;
    }
    if (image_count == MAX_IMAGES)
        return NULL;
    images[image_count] = (struct image){
        place, .was_deleted = relative && relative->was_deleted, .was_redefined = true,
        .bit = relative ? relative->bit : (forward_set)1 << bits_given++ % 64};
    return &images[image_count++];
}

// Nothing here tells which contexts share their names, or in which order their calls take effect.
static bool has_company(const struct hook_context *context)
{
    for (size_t i = 0; context->shares_names && i < image_count; i++)
        if (!is_window(&images[i].place) && images[i].place.owner != (uintptr_t)context)
            return true;
    return false;
}

static void begin_write(struct image *image)
{
    if (image->written_in != frame)
        image->streak = image->written_in == frame - 1 ? image->streak + 1 : 0;
    image->written_in = frame;
}

// The first generation of mipmaps also makes their storage, which the program can ask about.
static bool can_be_stale(const struct image *image)
{
    return is_window(&image->place)
               ? image->was_swapped
               : !(image->place.level == GENERATED_LEVELS && image->was_redefined);
}

static void end_write(struct image *image, bool replaces, forward_set sources, bool dropped)
{
    replaces &= !image->was_deleted;
    image->sources = (replaces ? 0 : image->sources) | sources | image->bit;
    image->is_stale = dropped || (image->is_stale && !replaces);
    image->was_redefined = false;
    if (replaces)
        image->replaced_in = frame;
}

// The mipmaps of a texture that was only ever uploaded are of no interest.
static bool is_upload(const struct access *access, struct inputs inputs)
{
    return access->write_count && access->writes[0].image.level == GENERATED_LEVELS &&
           !inputs.sources;
}

struct decision images_decide(const struct hook_context *context, const struct access *access,
                              bool frame_is_unwanted)
{
    if (has_company(context))
        return (struct decision){.unknown = "draws in several contexts that share objects"};
    struct inputs inputs = find_inputs(context, access);
    if (is_upload(access, inputs))
        return (struct decision){.fate = FATE_MADE};
    struct image *targets[BLAME_MAX_SLOTS];
    forward_set written = 0;
    bool is_routine = true, is_pinned = false;
    for (int i = 0; i < access->write_count; i++) {
        targets[i] = find_or_add(own(context, access->writes[i].image));
        if (!targets[i])
            return (struct decision){.unknown = "draws to too many images"};
        begin_write(targets[i]);
        is_pinned |= !can_be_stale(targets[i]);
        is_routine &= targets[i]->streak >= FRAMES_TO_LEARN;
        written |= targets[i]->bit;
    }
    demand(inputs.carried, "draws on or from an image that the frame has not cleared whole");
    if (access->other_effect)
        demand(inputs.sources | written, access->other_effect);
    if (written & needed)
        needed |= inputs.sources;

    // A new image that is drawn from a stale one may yet turn out not to be needed.
    bool drops = frame_is_unwanted && written && !(written & needed) && !is_pinned &&
                 (is_routine || inputs.stale);
    if (inputs.stale && !drops) {
        needed |= inputs.stale;
        return (struct decision){.fate = FATE_TOO_LATE};
    }
    for (int i = 0; i < access->write_count; i++)
        end_write(targets[i], access->writes[i].replaces, inputs.sources, drops);
    return (struct decision){.fate = drops ? FATE_DROPPED : FATE_MADE};
}

bool images_can_show(const struct hook_context *context, const struct access *access)
{
    struct inputs inputs = find_inputs(context, access);
    if (inputs.stale)
        demand(inputs.stale, "shows a window that the frame has not cleared whole");
    return !inputs.stale;
}

void images_end_frame(uintptr_t swapped_surface)
{
    bool is_due = ++frame % FRAMES_TO_FORGET == 0;
    bool learns_anew = is_due && demanded_before & ~demanded;
    for (struct image *image = images; image < images + image_count; image++) {
        // After a swap, a window's buffer may be any of those that it has shown.
        if (is_window(&image->place) && image->place.owner == swapped_surface) {
            image->was_ever_stale |= image->is_stale;
            image->is_stale = image->was_ever_stale;
            image->was_swapped = true;
        }
        if (learns_anew)
            image->written_in = 0;
    }
    if (learns_anew)
        needed = kept_for_good | demanded;
    if (is_due) {
        demanded_before = demanded;
        demanded = 0;
    }
}

static bool has_name(const struct hook_context *context, const struct image *image, GLenum kind,
                     GLuint name)
{
    return image->place.name == name && image->place.kind == kind &&
           (context->shares_names || image->place.owner == (uintptr_t)context);
}

void images_note_definition(const struct hook_context *context, GLuint texture)
{
    for (struct image *image = images; image < images + image_count; image++)
        image->was_redefined |= has_name(context, image, GL_TEXTURE, texture);
}

// An entry without an aspect is never written. It is there to be marked if the object is deleted.
bool images_note_attachment(const struct hook_context *context, GLenum kind, GLuint name)
{
    return !name || find_or_add(own(context, (struct blame_image){kind, .name = name}));
}

void images_note_deletion(const struct hook_context *context, GLenum kind, GLuint name)
{
    for (struct image *image = images; image < images + image_count; image++) {
        if (has_name(context, image, kind, name))
            image->was_deleted = image->was_redefined = true;
    }
}

void images_forget_context(const struct hook_context *context)
{
    size_t kept = 0;
    for (struct image *image = images; image < images + image_count; image++) {
        bool is_its = !is_window(&image->place) && image->place.owner == (uintptr_t)context;
        if (is_its)
            image->place.owner = 0;
        if (!is_its || context->shares_names)
            images[kept++] = *image;
    }
    image_count = kept;
}
