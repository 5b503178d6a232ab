// Which files the installed OpenEXR decodes rightly. Some releases report success for wrong
// samples.
#include "image/exr/file.h"

#include "image/exr/rgba.h"
#include "image/refusal.h"

#include <string.h>
#include <unistd.h>

#define VERSION(major, minor, patch) (((major)*1000 + (minor)) * 1000 + (patch))

enum {
    // Older headers have no names for these two.
    COMPRESSION_HTJ2K256 = 10,
    COMPRESSION_HTJ2K32 = 11,
    SEARCHED_HEADER_SIZE = 1 << 15,
};

static const pxi_conversion by_exrmaketiled = {"OpenEXR", "exrmaketiled -z zip FILE converted.exr"};
static const pxi_conversion by_exrmetrics = {"OpenEXR 3.4",
                                             "exrmetrics --convert -z zip -o converted.exr FILE"};

typedef struct release {
    int number;
    char text[40];
} release;

// It is the library that is loaded which counts, and that may not be the one of the build.
static release installed(void)
{
    int major = 0, minor = 0, patch = 0;
    exr_get_library_version(&major, &minor, &patch, NULL);
    release found = {.number = VERSION(major, minor, patch)};
    snprintf(found.text, sizeof found.text, "%d.%d.%d", major, minor, patch);
    return found;
}

// Earlier releases lack the decoder, or have too rough a one to try.
static bool core_decodes_dwa(void)
{
    return installed().number >= VERSION(3, 1, 11) && pxi_exr_passes_dwa_trial();
}

// These releases forget to set up a table that B44A needs for perceptually linear channels.
static bool core_decodes_linear_b44a(void)
{
    return installed().number < VERSION(3, 4, 2) || installed().number > VERSION(3, 4, 12);
}

// The RGBA interface ignores colours in a file that has luminance, and mixes chroma into luminance.
static bool has_plain_colours(const pxi_exr_file *self)
{
    bool luminance = false, colour = false;
    for (int index = 0; index < self->channels->num_channels; index++) {
        const exr_attr_chlist_entry_t *channel = &self->channels->entries[index];
        const char *name = channel->name.str;
        if (pxi_exr_rgba_place(name) == PXI_EXR_ABSENT)
            continue;
        if (name[1] || channel->x_sampling != 1 || channel->y_sampling != 1)
            return false;
        luminance |= *name == 'Y';
        colour |= strchr("RGB", *name) != NULL;
    }
    return !(luminance && colour);
}

// DWA stores float colours as halves, so those lose nothing more there. Float alpha it keeps whole.
static bool rgba_holds_dwa_sources(const pxi_exr_file *self)
{
    for (size_t place = 0; place < 4; place++) {
        if (self->sources[place] == PXI_EXR_ABSENT)
            continue;
        const exr_attr_chlist_entry_t *channel = &self->channels->entries[self->sources[place]];
        if (pxi_exr_rgba_place(channel->name.str) == PXI_EXR_ABSENT ||
            channel->pixel_type == EXR_PIXEL_UINT ||
            (channel->pixel_type == EXR_PIXEL_FLOAT && strcmp(channel->name.str, "A") == 0))
            return false;
    }
    return self->part == 0 && has_plain_colours(self);
}

static bool has_linear_source(const pxi_exr_file *self)
{
    for (size_t place = 0; place < 4; place++)
        if (self->sources[place] != PXI_EXR_ABSENT &&
            self->channels->entries[self->sources[place]].p_linear)
            return true;
    return false;
}

// The reader relies on this, which not every release checks.
static bool sampling_fits(const pxi_exr_file *self, bool tiled)
{
    exr_attr_box2i_t data = {0};
    exr_get_data_window(self->context, self->part, &data);
    for (int index = 0; index < self->channels->num_channels; index++) {
        int64_t across = self->channels->entries[index].x_sampling;
        int64_t down = self->channels->entries[index].y_sampling;
        if (across < 1 || down < 1 || (tiled && across * down > 1) || data.min.x % across ||
            data.min.y % down || (data.max.x + INT64_C(1)) % across ||
            (data.max.y + INT64_C(1)) % down)
            return false;
    }
    return true;
}

bool pxi_exr_choose_decoder(pxi_exr_file *self, pxi_error *error)
{
    const char *name = self->image->name;
    exr_storage_t storage;
    exr_compression_t compression;
    if (!pxi_exr_check(self, exr_get_storage(self->context, self->part, &storage), error) ||
        !pxi_exr_check(self, exr_get_compression(self->context, self->part, &compression), error))
        return false;
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return pxi_fail(error, "%s: deep EXR images are not supported", name);
    if (!sampling_fits(self, storage == EXR_STORAGE_TILED))
        return pxi_image_fail_damaged(self->image, "a channel's sampling does not fit", error);
    if (compression == EXR_COMPRESSION_B44A && has_linear_source(self) &&
        !core_decodes_linear_b44a())
        return pxi_image_refuse(
            self->image, NULL, error,
            "with OpenEXR %s (it needs 3.4.13 or later), B44A compression of linear channels",
            installed().text);
    bool is_dwa = compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB;
    bool core_fails = is_dwa && !core_decodes_dwa();
    self->through_rgba = self->is_luminance_chroma || core_fails;
    return !core_fails || rgba_holds_dwa_sources(self) ||
           pxi_image_refuse(
               self->image, self->is_luminance_chroma ? &by_exrmetrics : &by_exrmaketiled, error,
               "with OpenEXR %s (it needs 3.1.13, or 3.3 or later), %s compression of %s",
               installed().text, compression == EXR_COMPRESSION_DWAA ? "DWAA" : "DWAB",
               self->is_luminance_chroma ? "luminance and chroma"
                                         : "more than plain colours and half alpha");
}

bool pxi_exr_check_compression_is_known(const pxi_image *image, pxi_error *error)
{
    // The attribute's name, type and size. Its one byte follows.
    static const char attribute[] = "compression\0compression\0\1\0\0";
    uint8_t header[SEARCHED_HEADER_SIZE];
    ssize_t size = pread(image->file, header, sizeof header, 0);
    for (ssize_t at = 0; at + (ssize_t)sizeof attribute < size; at++) {
        int method = header[at + (ssize_t)sizeof attribute];
        if (memcmp(header + at, attribute, sizeof attribute) != 0 ||
            method < EXR_COMPRESSION_LAST_TYPE)
            continue;
        if (method == COMPRESSION_HTJ2K256 || method == COMPRESSION_HTJ2K32)
            return pxi_image_refuse(image, &by_exrmetrics, error,
                                    "with OpenEXR %s (it needs 3.4 or later), HTJ2K compression",
                                    installed().text);
        return pxi_fail(error,
                        "%s: the EXR file is damaged, or its compression (method %d) needs a later "
                        "OpenEXR than %s",
                        image->name, method, installed().text);
    }
    return true;
}
