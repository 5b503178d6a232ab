#include "image/exr/file.h"

#include "base/size.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void note_complaint(exr_const_context_t context, exr_result_t code, const char *message)
{
    void *data = NULL;
    // A reading context takes no lock here, so this is safe within the library's own call.
    if (context && exr_get_user_data(context, &data) == EXR_ERR_SUCCESS && data) {
        pxi_exr_file *self = data;
        if (self->complaint_code == EXR_ERR_SUCCESS) {
            self->complaint_code = code;
            pxi_error_set(&self->complaint, "%s", message);
        }
    }
}

static int64_t read_bytes(exr_const_context_t context, void *data, void *buffer, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    return pread(((pxi_exr_file *)data)->image->file, buffer, size, (off_t)offset);
}

static int64_t file_size(exr_const_context_t context, void *data)
{
    (void)context;
    return (int64_t)((pxi_exr_file *)data)->image->file_size;
}

bool pxi_exr_check(pxi_exr_file *self, exr_result_t result, pxi_error *error)
{
    if (result == EXR_ERR_SUCCESS)
        return true;
    // The library's code does not tell these apart: 3.1 takes zlib's lack of memory for damage, and
    // later versions take data that inflates too far for a lack of memory.
    if (errno == ENOMEM)
        return pxi_fail_memory(error);
    bool blames_memory =
        result == EXR_ERR_OUT_OF_MEMORY || self->complaint_code == EXR_ERR_OUT_OF_MEMORY;
    return pxi_fail(error, "%s: the EXR file is truncated or damaged: %s", self->image->name,
                    blames_memory              ? "its data has the wrong size"
                    : *self->complaint.message ? self->complaint.message
                                               : exr_get_default_error_message(result));
}

// A smaller level has no windows of its own, so it is an image that starts at 0,0.
static bool read_level_size(pxi_exr_file *self, pxi_error *error)
{
    const pxi_layout *layout = &self->image->layout;
    int32_t width = 0, height = 0;
    exr_result_t result = exr_get_level_sizes(self->context, self->part, layout->level_across,
                                              layout->level_down, &width, &height);
    self->data = self->shown = (exr_attr_box2i_t){.max = {.x = width - 1, .y = height - 1}};
    return pxi_exr_check(self, result, error);
}

static bool read_windows(pxi_exr_file *self, pxi_error *error)
{
    const pxi_layout *layout = &self->image->layout;
    if (!pxi_exr_check(self, exr_get_data_window(self->context, self->part, &self->data), error) ||
        !pxi_exr_check(self, exr_get_display_window(self->context, self->part, &self->shown),
                       error) ||
        ((layout->level_across || layout->level_down) && !read_level_size(self, error)))
        return false;
    const exr_attr_box2i_t shown = self->shown;
    self->left = PXI_MIN(shown.min.x, self->data.min.x);
    self->top = PXI_MIN(shown.min.y, self->data.min.y);
    self->width = (uint64_t)((int64_t)PXI_MAX(shown.max.x, self->data.max.x) - self->left + 1);
    self->height = (uint64_t)((int64_t)PXI_MAX(shown.max.y, self->data.max.y) - self->top + 1);
    return pxi_check_dimensions(self->image->name, self->width, self->height, error);
}

static exr_result_t start_reading(pxi_exr_file *self, const pxi_image *image, int flags)
{
    *self = (pxi_exr_file){.image = image};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = self;
    setup.error_handler_fn = note_complaint;
    setup.read_fn = read_bytes;
    setup.size_fn = file_size;
    setup.flags = flags | EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    errno = 0;
    return exr_start_read(&self->context, image->name, &setup);
}

bool pxi_exr_open(pxi_exr_file *self, const pxi_image *image, pxi_error *error)
{
    // Left to itself, the library puts defaults in the place of attributes that it cannot read.
    exr_result_t result = start_reading(self, image, EXR_CONTEXT_FLAG_STRICT_HEADER);
    // FFmpeg omits this one. Those that say what the samples are have been checked before it.
    if (self->complaint_code == EXR_ERR_MISSING_REQ_ATTR &&
        strstr(self->complaint.message, "pixelAspectRatio")) {
        pxi_exr_close(self);
        result = start_reading(self, image, 0);
    }
    if ((result != EXR_ERR_SUCCESS || self->complaint_code != EXR_ERR_SUCCESS) &&
        !pxi_exr_check_compression_is_known(image, error))
        return false;
    return pxi_exr_check(self, result, error) && pxi_exr_check(self, self->complaint_code, error) &&
           pxi_exr_choose_channels(self, error) && pxi_exr_choose_decoder(self, error) &&
           read_windows(self, error);
}

void pxi_exr_close(pxi_exr_file *self)
{
    if (self->context)
        exr_finish(&self->context);
}

static void read_attributes(const pxi_exr_file *file, pxi_image *image)
{
    const char *renderer;
    int32_t length;
    if (exr_attr_get_string(file->context, file->part, PXI_EXR_RENDERER_KEY, &length, &renderer) ==
        EXR_ERR_SUCCESS)
        snprintf(image->renderer, sizeof image->renderer, "%.*s", length, renderer);
    pxi_exr_read_metadata(file, &image->metadata);
}

static pxi_levels levels_of(const pxi_exr_file *file)
{
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_tile_level_mode_t mode = EXR_TILE_ONE_LEVEL;
    exr_tile_round_mode_t rounding = EXR_TILE_ROUND_DOWN;
    int32_t across = 1, down = 1;
    exr_get_storage(file->context, file->part, &storage);
    if (storage == EXR_STORAGE_TILED) {
        exr_get_tile_descriptor(file->context, file->part, NULL, NULL, &mode, &rounding);
        exr_get_tile_levels(file->context, file->part, &across, &down);
    }
    if (across <= 1 && down <= 1)
        return (pxi_levels){0};
    return (pxi_levels){across, down, mode == EXR_TILE_RIPMAP_LEVELS,
                        rounding == EXR_TILE_ROUND_UP};
}

static bool describe(pxi_image *image, bool is_view, pxi_error *error)
{
    pxi_exr_file file;
    bool sound = pxi_exr_open(&file, image, error) &&
                 pxi_image_set_size(image, file.width, file.height, error) &&
                 (is_view || pxi_exr_list_channels(&file, &image->layout, error));
    if (sound) {
        const exr_attr_box2i_t *shown = &file.shown;
        image->format = PXI_FORMAT_RGBA_FLOAT;
        image->layout.left = file.left;
        image->layout.top = file.top;
        image->layout.shown = (pxi_rectangle){(uint32_t)(shown->min.x - file.left),
                                              (uint32_t)(shown->min.y - file.top),
                                              (uint32_t)(shown->max.x - shown->min.x + 1),
                                              (uint32_t)(shown->max.y - shown->min.y + 1)};
        image->layout.levels = levels_of(&file);
        read_attributes(&file, image);
    }
    pxi_exr_close(&file);
    return sound;
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    return describe(image, false, error);
}

bool pxi_image_view_others(const pxi_image *image, size_t first, size_t count, pxi_image *view,
                           pxi_error *error)
{
    *view = *image;
    view->layout = (pxi_layout){.channels = image->layout.channels,
                                .viewed = image->layout.others + first,
                                .viewed_count = count};
    return describe(view, true, error);
}

bool pxi_image_view_level(const pxi_image *image, int across, int down, pxi_image *view,
                          pxi_error *error)
{
    *view = *image;
    view->layout.other_count = view->layout.ingredient_count = 0;
    view->layout.level_across = across;
    view->layout.level_down = down;
    return describe(view, true, error);
}

const pxi_codec pxi_exr_codec = {.read_header = read_header, .open_reader = pxi_exr_open_reader};
