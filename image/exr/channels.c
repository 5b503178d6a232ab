// Which of an EXR file's channels become R, G, B and A.
//
// A layer is the channels whose names start with its own and a dot, or a part's plain channels,
// or one channel named in full. The layer "rgba" is also the plain colour channels.
#include "image/exr/file.h"

#include "base/size.h"
#include "image/exr/rgba.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int count_parts(const pxi_exr_file *self)
{
    int count = 0;
    exr_get_count(self->context, &count);
    return count;
}

static const exr_attr_chlist_t *channels_of(const pxi_exr_file *self, int part)
{
    static const exr_attr_chlist_t none;
    const exr_attr_chlist_t *list;
    return exr_get_channels(self->context, part, &list) == EXR_ERR_SUCCESS ? list : &none;
}

// Only a file of several parts is known by its parts' names.
static const char *name_of(const pxi_exr_file *self, int part)
{
    const char *name;
    return count_parts(self) > 1 && exr_get_name(self->context, part, &name) == EXR_ERR_SUCCESS
               ? name
               : NULL;
}

// What follows `prefix` and a dot, "" if that is all of the name, or NULL.
static const char *after(const char *name, const char *prefix)
{
    size_t length = strlen(prefix);
    if (strncmp(name, prefix, length) != 0)
        return NULL;
    return name[length] == '.' ? name + length + 1 : name[length] ? NULL : "";
}

// The part's name, if that has to go before the channel's own; else "".
static const char *prefix_of(const pxi_exr_file *self, int part, const char *channel)
{
    const char *prefix = name_of(self, part);
    return prefix && !after(channel, prefix) ? prefix : "";
}

static bool is_plain_colour(const pxi_exr_file *self, const char *channel)
{
    return self->is_luminance_chroma ? pxi_exr_rgba_place(channel) != PXI_EXR_ABSENT
                                     : strlen(channel) == 1 && strchr("RGBArgba", *channel);
}

// The channel's name below the image's layer, or NULL if it is not of that layer or one inside it.
static const char *name_below_layer(const pxi_exr_file *self, int part, const char *channel)
{
    const char *layer = self->image->layer, *part_name = name_of(self, part);
    const char *rest = layer ? after(channel, layer) : channel;
    const char *within_part = layer && part_name ? after(layer, part_name) : NULL;
    if (!rest && within_part)
        rest = *within_part ? after(channel, within_part) : channel;
    if (!rest && layer && part == 0 && strcasecmp(layer, "rgba") == 0 &&
        is_plain_colour(self, channel))
        rest = channel;
    return rest;
}

static bool is_named(const char *name, const char *word)
{
    return strcasecmp(name, word) == 0 || (*name && !name[1] && strncasecmp(name, word, 1) == 0);
}

// Colours take their own places. Without them, luminance or a lone channel is grey, and up to
// three others, such as X, Y and Z, stand in for colours. False if the layer is not in this part.
static bool assign(pxi_exr_file *self)
{
    static const char *const places[4] = {"red", "green", "blue", "alpha"};
    int *sources = self->sources, others[3] = {PXI_EXR_ABSENT, PXI_EXR_ABSENT, PXI_EXR_ABSENT};
    size_t other_count = 0, colours = 0;
    bool luminance_first = false;
    for (size_t place = 0; place < 4; place++)
        sources[place] = PXI_EXR_ABSENT;
    for (int index = 0; index < self->channels->num_channels; index++) {
        const char *name =
            name_below_layer(self, self->part, self->channels->entries[index].name.str);
        if (!name || strchr(name, '.'))
            continue;
        size_t place = 0;
        while (place < 4 && (sources[place] != PXI_EXR_ABSENT || !is_named(name, places[place])))
            place++;
        if (place < 4) {
            sources[place] = index;
            colours += place < 3;
        } else if (other_count < 3) {
            luminance_first |= other_count == 0 && strcmp(name, "Y") == 0;
            others[other_count++] = index;
        }
    }
    for (size_t place = 0; !colours && place < 3; place++)
        sources[place] = others[luminance_first || other_count == 1 ? 0 : place];
    return colours || other_count || sources[3] != PXI_EXR_ABSENT;
}

// OpenEXR's compact form of colour is halves: Y, with RY and BY at half the size, and perhaps A.
static bool assign_luminance_chroma(pxi_exr_file *self)
{
    static const char *const names[4] = {"RY", "Y", "BY", "A"};
    if (self->image->layer && strcasecmp(self->image->layer, "rgba") != 0)
        return false;
    self->part = 0;
    self->channels = channels_of(self, 0);
    for (size_t place = 0; place < 4; place++)
        self->sources[place] = PXI_EXR_ABSENT;
    size_t found = 0;
    for (int index = 0; index < self->channels->num_channels; index++) {
        const exr_attr_chlist_entry_t *channel = &self->channels->entries[index];
        int place = pxi_exr_rgba_place(channel->name.str), sampling = place % 2 ? 1 : 2;
        if (place == PXI_EXR_ABSENT)
            continue;
        if (strcmp(channel->name.str, names[place]) != 0 || channel->pixel_type != EXR_PIXEL_HALF ||
            channel->x_sampling != sampling || channel->y_sampling != sampling)
            return false;
        self->sources[place] = index;
        found += place < 3;
    }
    return self->is_luminance_chroma = found == 3;
}

static pxi_channel channel_at(const pxi_exr_file *self, int part, int index)
{
    pxi_channel channel = {part, index, ""};
    const char *name = channels_of(self, part)->entries[index].name.str;
    const char *prefix = prefix_of(self, part, name);
    snprintf(channel.name, sizeof channel.name, "%s%s%s", prefix, *prefix ? "." : "", name);
    return channel;
}

static bool is_wanted(const pxi_exr_file *self, int part, int index)
{
    return name_below_layer(self, part, channels_of(self, part)->entries[index].name.str) != NULL;
}

static bool is_source(const pxi_exr_file *self, int part, int index)
{
    const int *sources = self->sources;
    return part == self->part && (sources[0] == index || sources[1] == index ||
                                  sources[2] == index || sources[3] == index);
}

// Such as "B, G, R, normal.X". The caller frees it.
static char *list_names(const pxi_exr_file *self, bool only_wanted, pxi_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    bool written = stream != NULL;
    const char *separator = "";
    for (int part = 0; written && part < count_parts(self); part++) {
        const exr_attr_chlist_t *list = channels_of(self, part);
        for (int index = 0; written && index < list->num_channels; index++) {
            if (only_wanted && !is_wanted(self, part, index))
                continue;
            const char *name = list->entries[index].name.str, *prefix = prefix_of(self, part, name);
            written = fprintf(stream, "%s%s%s%s", separator, prefix, *prefix ? "." : "", name) >= 0;
            separator = ", ";
        }
    }
    if (stream && fclose(stream) == 0 && written && text)
        return text;
    free(text);
    pxi_fail_memory(error);
    return NULL;
}

static bool assign_viewed(pxi_exr_file *self, pxi_error *error)
{
    const pxi_layout *layout = &self->image->layout;
    self->part = layout->viewed->part;
    self->channels = channels_of(self, self->part);
    for (size_t place = 0; place < 4; place++) {
        int index = place < layout->viewed_count ? layout->viewed[place].index : PXI_EXR_ABSENT;
        if (index >= self->channels->num_channels)
            return pxi_image_fail_changed(self->image, error);
        self->sources[place] = index;
    }
    return true;
}

bool pxi_exr_choose_channels(pxi_exr_file *self, pxi_error *error)
{
    if (self->image->layout.viewed)
        return assign_viewed(self, error);
    if (assign_luminance_chroma(self))
        return true;
    for (self->part = 0; self->part < count_parts(self); self->part++) {
        self->channels = channels_of(self, self->part);
        if (assign(self))
            return true;
    }
    const pxi_image *image = self->image;
    char *names = list_names(self, false, error);
    if (names && image->layer)
        pxi_fail(error, "%s: has no layer '%s'; its channels are %s", image->name, image->layer,
                 names);
    else if (names)
        pxi_fail(error, "%s: every channel is in a layer, so choose one with --layer: %s",
                 image->name, names);
    free(names);
    return false;
}

bool pxi_exr_list_channels(const pxi_exr_file *self, pxi_layout *layout, pxi_error *error)
{
    size_t total = 0;
    for (int part = 0; part < count_parts(self); part++)
        total += (size_t)channels_of(self, part)->num_channels;
    if (!(layout->channels = list_names(self, true, error)) ||
        !(layout->others = pxi_allocate(total, sizeof *layout->others, error)))
        return false;
    for (int part = 0; part < count_parts(self); part++)
        for (int index = 0; index < channels_of(self, part)->num_channels; index++)
            if (is_wanted(self, part, index) && !is_source(self, part, index))
                layout->others[layout->other_count++] = channel_at(self, part, index);
    for (size_t place = 0; self->is_luminance_chroma && place < 3; place++)
        layout->others[layout->other_count + layout->ingredient_count++] =
            channel_at(self, self->part, self->sources[place]);
    return true;
}
