#include "image/exr/zip.h"

#include "base/size.h"

#include <stdlib.h>

typedef struct packed_chunk {
    const pxi_image *image;
    uint64_t next, end;
} packed_chunk;

static bool read_packed(void *context, uint8_t *data, size_t capacity, size_t *size,
                        pxi_error *error)
{
    packed_chunk *chunk = context;
    *size = (size_t)PXI_MIN(capacity, chunk->end - chunk->next);
    chunk->next += *size;
    return pxi_image_read_at(chunk->image, chunk->next - *size, data, *size, error);
}

static void report_damage(void *context, const char *damage, pxi_error *error)
{
    const packed_chunk *chunk = context;
    pxi_error_set(error, "%s: the EXR file is truncated or damaged: %s", chunk->image->name,
                  damage);
}

static bool make_room(pxi_exr_zip *self, uint64_t size, pxi_error *error)
{
    if (size <= self->capacity)
        return true;
    pxi_exr_zip_release(self);
    if (size > SIZE_MAX / 4)
        return pxi_fail_memory(error);
    if (!(self->inflater = pxi_inflater_create(pxi_image_kernels_in_use(), size, error)) ||
        !(self->samples = pxi_allocate(size + PXI_BAND_PADDING, 1, error)))
        return false;
    self->capacity = size;
    return true;
}

const uint8_t *pxi_exr_unzip(pxi_exr_zip *self, const pxi_image *image,
                             const exr_chunk_info_t *chunk, pxi_error *error)
{
    packed_chunk packed = {image, chunk->data_offset, chunk->data_offset + chunk->packed_size};
    const pxi_inflate_source source = {read_packed, report_damage, &packed};
    if (!make_room(self, chunk->unpacked_size, error) ||
        !pxi_inflater_begin(self->inflater, &source, error))
        return NULL;
    const uint8_t *predicted = pxi_inflater_take(self->inflater, chunk->unpacked_size, error);
    if (!predicted)
        return NULL;
    pxi_image_kernels_in_use()->undo_exr_prediction(self->samples, predicted,
                                                    chunk->unpacked_size / 2);
    return pxi_inflater_finish(self->inflater, &(uint64_t){0}, error) ? self->samples : NULL;
}

void pxi_exr_zip_release(pxi_exr_zip *self)
{
    free(self->inflater);
    free(self->samples);
    *self = (pxi_exr_zip){0};
}
