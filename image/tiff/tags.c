#include "image/tiff/tags.h"

#include "base/size.h"
#include "image/samples.h"

#include <isa-l/crc.h>

// Whether the file has the tag, and the tag's value or else its default.
#define GET(file, ...) (file)->library.TIFFGetField((file)->handle, __VA_ARGS__)
#define GET_OR_DEFAULT(file, ...) (file)->library.TIFFGetFieldDefaulted((file)->handle, __VA_ARGS__)

static const pxi_conversion to_rgb = PXI_MAGICK("tiff", " -colorspace sRGB");
static const pxi_conversion to_8_bits = {"libtiff", "tiff2rgba FILE converted.tif"};
static const pxi_conversion to_pages = {"libtiff", "tiffsplit FILE converted-"};
static const pxi_conversion to_float = PXI_OIIO(" -d float");
static const pxi_conversion to_three_channels = PXI_OIIO(" --ch 0,1,2");

static bool has_one_picture(pxi_tiff *file)
{
    uint16_t subfiles = 0;
    uint64_t *offsets;
    GET(file, TIFFTAG_SUBIFD, &subfiles, &offsets);
    return !subfiles && file->library.TIFFLastDirectory(file->handle);
}

static void read_tags(pxi_tiff *file, pxi_tiff_layout *layout)
{
    uint16_t planar;
    GET(file, TIFFTAG_IMAGEWIDTH, &layout->width);
    GET(file, TIFFTAG_IMAGELENGTH, &layout->height);
    GET_OR_DEFAULT(file, TIFFTAG_SAMPLESPERPIXEL, &layout->channels);
    GET_OR_DEFAULT(file, TIFFTAG_BITSPERSAMPLE, &layout->bits);
    GET_OR_DEFAULT(file, TIFFTAG_SAMPLEFORMAT, &layout->sample_format);
    GET_OR_DEFAULT(file, TIFFTAG_COMPRESSION, &layout->compression);
    GET_OR_DEFAULT(file, TIFFTAG_FILLORDER, &layout->fill_order);
    GET_OR_DEFAULT(file, TIFFTAG_PLANARCONFIG, &planar);
    layout->planes = planar == PLANARCONFIG_SEPARATE ? layout->channels : 1;
    layout->tiled = file->library.TIFFIsTiled(file->handle);
    if (layout->tiled) {
        GET(file, TIFFTAG_TILEWIDTH, &layout->block_width);
        GET(file, TIFFTAG_TILELENGTH, &layout->block_height);
    } else {
        GET_OR_DEFAULT(file, TIFFTAG_ROWSPERSTRIP, &layout->block_height);
        layout->block_width = layout->width;
        layout->block_height = PXI_MIN(layout->block_height, layout->height);
    }
    if (layout->photometric == PHOTOMETRIC_PALETTE)
        GET(file, TIFFTAG_COLORMAP, &layout->palette[0], &layout->palette[1], &layout->palette[2]);
    // libjpeg does the conversion, as it does for a JPEG file.
    if (layout->photometric == PHOTOMETRIC_YCBCR && layout->compression == COMPRESSION_JPEG &&
        layout->planes == 1 && layout->channels == 3 &&
        file->library.TIFFSetField(file->handle, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        layout->photometric = PHOTOMETRIC_RGB;
}

static bool check_colours(const pxi_image *image, pxi_tiff_layout *layout, pxi_error *error)
{
    unsigned colours = layout->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    switch (layout->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_RGB:
        break;
    case PHOTOMETRIC_PALETTE:
        if (!layout->palette[0])
            return pxi_image_fail_damaged(image, "its palette is missing", error);
        break;
    case PHOTOMETRIC_SEPARATED:
        return pxi_image_refuse(image, &to_rgb, error, "CMYK TIFF");
    case PHOTOMETRIC_YCBCR:
        return pxi_image_refuse(image, &to_8_bits, error,
                                "YCbCr TIFF, other than interleaved JPEG,");
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB:
        return pxi_image_refuse(image, &to_rgb, error, "CIELAB TIFF");
    case PHOTOMETRIC_LOGL:
    case PHOTOMETRIC_LOGLUV:
        return pxi_image_refuse(image, &to_rgb, error, "LogLuv TIFF");
    default:
        return pxi_image_refuse(image, &to_rgb, error, "TIFF with photometric interpretation %u",
                                layout->photometric);
    }
    if (layout->channels < colours)
        return pxi_image_fail_damaged(image, "it is RGB but has fewer than three channels", error);
    layout->has_alpha = layout->channels > colours;
    layout->shown_channels = layout->channels + (layout->palette[0] ? 2U : 0U);
    return layout->channels <= colours + 1 ||
           pxi_image_refuse(image, &to_three_channels, error,
                            "TIFF with %u channels besides its colours",
                            layout->channels - colours);
}

static bool check_samples(const pxi_image *image, const pxi_tiff_layout *layout, pxi_error *error)
{
    unsigned kind = layout->sample_format, bits = layout->bits;
    bool whole = kind == SAMPLEFORMAT_UINT || kind == SAMPLEFORMAT_VOID;
    bool is_float = kind == SAMPLEFORMAT_IEEEFP;
    // No converter is named, since ImageMagick and OpenImageIO both garble such a file.
    if (is_float && bits == 24)
        return pxi_image_refuse(image, NULL, error, "TIFF with 24-bit float samples");
    if (!(whole && bits >= 1 && bits <= 16) && !(is_float && (bits == 16 || bits == 32)))
        return pxi_image_refuse(image, &to_float, error, "TIFF with %u-bit %s samples", bits,
                                whole                      ? "integer"
                                : is_float                 ? "float"
                                : kind == SAMPLEFORMAT_INT ? "signed"
                                                           : "complex");
    // Taking a float from 1 would round it.
    return whole || (layout->photometric != PHOTOMETRIC_MINISWHITE && !layout->palette[0]) ||
           pxi_image_refuse(image, &to_rgb, error, "float TIFF with a palette or with 0 for white");
}

// Writers widen an 8-bit colour by repeating it, or by putting a zero byte behind it.
static bool has_8_bit_palette(const pxi_tiff_layout *layout)
{
    bool repeated = true, padded = true;
    for (int colour = 0; colour < 3; colour++)
        for (size_t index = 0; index < 1U << layout->bits; index++) {
            repeated &= layout->palette[colour][index] % 257 == 0;
            padded &= layout->palette[colour][index] % 256 == 0;
        }
    return repeated || padded;
}

static void choose_format(pxi_tiff_layout *layout)
{
    if (layout->sample_format == SAMPLEFORMAT_IEEEFP) {
        layout->format = PXI_FORMAT_RGBA_FLOAT;
        return;
    }
    uint32_t maximum = (1U << layout->bits) - 1;
    if (layout->palette[0]) {
        layout->palette_shift = has_8_bit_palette(layout) ? 8 : 0;
        if (!layout->palette_shift || !layout->has_alpha)
            maximum = UINT16_MAX >> layout->palette_shift;
    }
    layout->format = pxi_format_for_samples(layout->shown_channels, maximum);
}

static bool check_blocks(pxi_tiff *file, pxi_tiff_layout *layout, pxi_error *error)
{
    const pxi_image *image = file->image;
    if (!pxi_check_dimensions(image->name, layout->width, layout->height, error) ||
        !pxi_check_dimensions(image->name, layout->block_width, layout->block_height, error))
        return false;
    layout->blocks_across = (uint32_t)pxi_divide_up(layout->width, layout->block_width);
    layout->blocks_down = (uint32_t)pxi_divide_up(layout->height, layout->block_height);
    uint64_t count = (uint64_t)layout->blocks_across * layout->blocks_down * layout->planes;
    // Tiles are decoded whole, however far they reach past the edges.
    if (count / layout->planes * layout->block_width * layout->block_height > 4 * PXI_MAX_PIXELS)
        return pxi_image_fail_damaged(image, "its tiles are far larger than the image", error);
    uint64_t end = file->furthest;
    for (uint32_t block = 0; block < count; block++) {
        uint64_t start = file->library.TIFFGetStrileOffset(file->handle, block);
        uint64_t size = file->library.TIFFGetStrileByteCount(file->handle, block);
        if (start == 0 || size == 0)
            return pxi_image_fail_damaged(image, "a strip or a tile is missing", error);
        if (!pxi_image_check_holds(image, start, size, error))
            return false;
        end = PXI_MAX(end, start + size);
    }
    return pxi_image_check_no_second(image, end, error) &&
           pxi_image_check_no_second(image, end + end % 2, error);
}

static bool read_layout(pxi_tiff *file, pxi_tiff_layout *layout, pxi_error *error)
{
    const pxi_image *image = file->image;
    if (!has_one_picture(file))
        return pxi_image_refuse(image, &to_pages, error,
                                "TIFF with several pages, levels or a thumbnail");
    uint32_t slices = 1;
    if (GET(file, TIFFTAG_IMAGEDEPTH, &slices) && slices != 1)
        return pxi_image_refuse(image, NULL, error, "a TIFF volume of %u slices", slices);
    if (!GET(file, TIFFTAG_PHOTOMETRIC, &layout->photometric))
        return pxi_image_fail_damaged(image, "it does not say what its samples mean", error);
    read_tags(file, layout);
    if (layout->compression == COMPRESSION_OJPEG)
        return pxi_image_refuse(image, &to_8_bits, error, "TIFF with old-style JPEG");
    if (!file->library.TIFFIsCODECConfigured(layout->compression))
        return pxi_image_refuse(image, NULL, error,
                                "TIFF with compression %u, which this system's libtiff lacks,",
                                layout->compression);
    if (!check_colours(image, layout, error) || !check_samples(image, layout, error))
        return false;
    choose_format(layout);
    return check_blocks(file, layout, error);
}

bool pxi_tiff_read_layout(pxi_tiff *file, pxi_tiff_layout *layout, pxi_error *error)
{
    *layout = (pxi_tiff_layout){0};
    pxi_tiff_enter(file);
    bool sound = read_layout(file, layout, error);
    return pxi_tiff_leave(file, true, error) && sound;
}

static void read_alpha(pxi_tiff *file, pxi_metadata *metadata)
{
    uint16_t count = 0, *kinds = NULL;
    if (file->extras_unlabelled || !GET(file, TIFFTAG_EXTRASAMPLES, &count, &kinds) || !count)
        return;
    pxi_metadata_state(metadata, PXI_METADATA_ALPHA, "%s",
                       *kinds == EXTRASAMPLE_UNASSALPHA   ? PXI_ALPHA_STRAIGHT
                       : *kinds == EXTRASAMPLE_ASSOCALPHA ? PXI_ALPHA_PREMULTIPLIED
                                                          : PXI_ALPHA_OTHER_DATA);
    metadata->needs_own_file |= *kinds != EXTRASAMPLE_UNASSALPHA;
}

// Where only one of the two tags is there, the other is taken to be sRGB's.
static void read_chromaticities(pxi_tiff *file, pxi_colour_tags *tags)
{
    const float *white = (const float[]){0.3127F, 0.329F};
    const float *primaries = (const float[]){0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F};
    bool stated = GET(file, TIFFTAG_WHITEPOINT, &white);
    stated |= GET(file, TIFFTAG_PRIMARYCHROMATICITIES, &primaries);
    for (size_t index = 0; stated && index < 8; index++)
        tags->chromaticities[index] = index < 2 ? white[index] : primaries[index - 2];
}

// The checksum covers the chromaticities too, since an unknown description takes their place.
static void read_transfer_function(pxi_tiff *file, const pxi_tiff_layout *layout,
                                   pxi_metadata *metadata)
{
    const uint16_t *tables[3] = {0};
    if (layout->bits > 16 ||
        !GET(file, TIFFTAG_TRANSFERFUNCTION, &tables[0], &tables[1], &tables[2]))
        return;
    const pxi_colour_tags *tags = &metadata->colour;
    uint32_t sum =
        crc32_gzip_refl(0, (const uint8_t *)tags->chromaticities, sizeof tags->chromaticities);
    for (size_t colour = 0; colour < 3 && tables[colour]; colour++)
        sum =
            crc32_gzip_refl(sum, (const uint8_t *)tables[colour], sizeof **tables << layout->bits);
    pxi_metadata_set_unknown_colour(metadata, "transfer function", &sum, sizeof sum);
}

bool pxi_tiff_read_metadata(pxi_tiff *file, const pxi_tiff_layout *layout, pxi_metadata *metadata,
                            pxi_error *error)
{
    pxi_tiff_enter(file);
    uint16_t orientation;
    if (GET(file, TIFFTAG_ORIENTATION, &orientation) && orientation >= 1 && orientation <= 8)
        metadata->orientation = orientation;
    float across, down;
    if (GET(file, TIFFTAG_XRESOLUTION, &across) && GET(file, TIFFTAG_YRESOLUTION, &down))
        pxi_metadata_set_pixel_shape(metadata, down, across);
    // A PNG's densities are whole numbers, and these need not be.
    metadata->needs_own_file = metadata->pixel_width != metadata->pixel_height;
    if (layout->has_alpha)
        read_alpha(file, metadata);
    read_chromaticities(file, &metadata->colour);
    read_transfer_function(file, layout, metadata);
    uint32_t size = 0;
    const void *profile = NULL;
    GET(file, TIFFTAG_ICCPROFILE, &size, &profile);
    return pxi_tiff_leave(file, true, error) &&
           pxi_metadata_copy_profile(metadata, profile, size, error);
}
