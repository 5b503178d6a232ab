// The attributes of an EXR part that say how it is shown.
#include "image/exr/file.h"

static const exr_attribute_t *find(const pxi_exr_file *file, const char *name,
                                   exr_attribute_type_t type)
{
    const exr_attribute_t *attribute = NULL;
    bool found =
        exr_get_attribute_by_name(file->context, file->part, name, &attribute) == EXR_ERR_SUCCESS;
    return found && attribute && attribute->type == type ? attribute : NULL;
}

void pxi_exr_read_metadata(const pxi_exr_file *file, pxi_metadata *metadata)
{
    *metadata = PXI_NO_METADATA;
    const exr_attribute_t *found;
    if ((found = find(file, "chromaticities", EXR_ATTR_CHROMATICITIES))) {
        const exr_attr_chromaticities_t xy = *found->chromaticities;
        metadata->colour =
            (pxi_colour_tags){.chromaticities = {xy.white_x, xy.white_y, xy.red_x, xy.red_y,
                                                 xy.green_x, xy.green_y, xy.blue_x, xy.blue_y}};
    }
    if ((found = find(file, "pixelAspectRatio", EXR_ATTR_FLOAT)))
        pxi_metadata_set_pixel_shape(metadata, found->f, 1);
    if ((found = find(file, "whiteLuminance", EXR_ATTR_FLOAT)))
        pxi_metadata_state(metadata, PXI_METADATA_WHITE_LUMINANCE, "%.5g nits", found->f);
    if ((found = find(file, "adoptedNeutral", EXR_ATTR_V2F)))
        pxi_metadata_state(metadata, PXI_METADATA_ADOPTED_NEUTRAL, "%.3f,%.3f", found->v2f->x,
                           found->v2f->y);
    if ((found = find(file, "envmap", EXR_ATTR_ENVMAP)))
        pxi_metadata_state(metadata, PXI_METADATA_ENVIRONMENT_MAP, "%s",
                           found->uc == EXR_ENVMAP_CUBE ? "cube" : "latitude and longitude");
    if ((found = find(file, "colorInteropID", EXR_ATTR_STRING)) && found->string->length > 0)
        pxi_metadata_state(metadata, PXI_METADATA_COLOUR_SPACE, "%.*s", found->string->length,
                           found->string->str);
}
