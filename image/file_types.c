#include "image/file_types.h"

#include "base/file.h"
#include "base/os/text.h"
#include "base/size.h"
#include "image/bytes.h"
#include "image/image.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// Text never holds a zero byte, and the header of a binary image format always does.
static bool is_binary(const uint8_t *start, size_t size)
{
    return memchr(start, 0, size) != NULL;
}

// Counts the numbers that follow the two-letter signature of a Netpbm file, up to the first thing
// that is neither a number nor a comment. `*to_the_end` says that there is no such thing.
static unsigned count_numbers(const uint8_t *start, size_t size, bool *to_the_end)
{
    unsigned count = 0;
    size_t at = 2;
    for (bool in_comment = false; at < size; at++) {
        in_comment = start[at] == '#' || (in_comment && start[at] != '\n' && start[at] != '\r');
        if (in_comment || isspace(start[at]))
            continue;
        if (at == 2 || !isdigit(start[at]))
            break;
        count += !isdigit(start[at - 1]);
    }
    *to_the_end = at >= size;
    return count;
}

// A log may start with "P1" or "P2" too, but does not go on with a size and samples.
static bool confirm_netpbm(const uint8_t *start, size_t size)
{
    bool to_the_end, plain = start[1] >= '1' && start[1] <= '3';
    unsigned count = count_numbers(start, size, &to_the_end);
    unsigned in_header = strchr("2356", start[1]) ? 3 : 2;
    if (to_the_end)
        return count >= 2 || size == PXI_FILE_START_SIZE;
    return count >= in_header + plain;
}

// The keywords of the header come in any order, and a comment may come before them.
static bool confirm_pam(const uint8_t *start, size_t size)
{
    static const char *const firsts[] = {"WIDTH", "HEIGHT", "DEPTH", "MAXVAL", "TUPLTYPE", "#"};
    size_t at = 2;
    while (at < size && isspace(start[at]))
        at++;
    for (size_t index = 0; index < PXI_COUNT(firsts); index++)
        if (pxi_bytes_contain(start + at, PXI_MIN(strlen(firsts[index]), size - at), firsts[index]))
            return true;
    return false;
}

// The high bytes of the header's length tell a bitmap from text that starts with "BM". A DIB file
// starts with that length, and goes on with its size, one plane, its bits and its compression.
static bool confirm_bmp(const uint8_t *start, size_t size)
{
    if (*start == 'B')
        return is_binary(start, size) && pxi_little16(start + 16) == 0;
    unsigned bits = pxi_little16(start + 14);
    return size > *start && pxi_little32(start + 4) - 1 < PXI_MAX_SIDE && pxi_little32(start + 8) &&
           pxi_little16(start + 12) == 1 && bits && (32 % bits == 0 || bits == 24) &&
           pxi_little32(start + 16) <= 3;
}

static bool confirm_tga(const uint8_t *start, size_t size)
{
    unsigned has_palette = start[1], kind = start[2] & ~8U, bits = start[16];
    return size >= 18 && (has_palette ? has_palette == 1 && kind == 1 : kind == 2 || kind == 3) &&
           pxi_little16(start + 12) && pxi_little16(start + 14) &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32 ||
            (bits == 1 && start[2] == 3 && !pxi_little32(start + 3))) &&
           (start[17] & 0x0f) <= 8;
}

// The first icon lies right behind the list of them.
static bool confirm_ico(const uint8_t *start, size_t size)
{
    unsigned count = pxi_little16(start + 4);
    return size >= 22 && count && pxi_little32(start + 18) == 6 + 16 * count;
}

static bool confirm_pcx(const uint8_t *start, size_t size)
{
    return size >= 12 && start[1] <= 5 && start[2] == 1 && start[3] && 8 % start[3] == 0 &&
           pxi_little16(start + 4) <= pxi_little16(start + 8) &&
           pxi_little16(start + 6) <= pxi_little16(start + 10);
}

static bool confirm_xwd(const uint8_t *start, size_t size)
{
    return size >= 16 && pxi_big32(start) >= 100 && pxi_big32(start) < 4096 &&
           pxi_big32(start + 8) <= 2 && pxi_big32(start + 12) - 1 < 32;
}

// A C header may define a width and a height too, but has no array of bits.
static bool confirm_xbm(const uint8_t *start, size_t size)
{
    return pxi_bytes_contain(start, size, "_width ") &&
           pxi_bytes_contain(start, size, "_height ") && pxi_bytes_contain(start, size, "_bits[]");
}

// clang-format off
#define AT(offset, bytes) {bytes, sizeof(bytes) - 1, offset}
#define STARTS(bytes) AT(0, bytes)
#define READ_BY(name) .codec = (&pxi_##name##_codec)
#define RARELY(...) .rare_extensions = {__VA_ARGS__}
#define CONVERT(tool, command) .conversion = {tool, command}
#define MAGICK_WITH(format, options) .conversion = PXI_MAGICK(format, options)
#define MAGICK(format) MAGICK_WITH(format, "")
#define OIIO .conversion = PXI_OIIO(" --scanline")
#define PILLOW .conversion = PXI_PILLOW
#define FFMPEG(options) CONVERT("FFmpeg", "ffmpeg " options " -i FILE converted.png")
#define UNZIP CONVERT("UnZip", "unzip -p FILE mergedimage.png > converted.png")

// The first match counts, so the types with the weakest signatures come last.
static const pxi_file_type types[] = {
    {"PNG", {".png"}, {STARTS("\x89PNG")}, READ_BY(png), RARELY(".apng")},
    {"EXR", {".exr"}, {STARTS("\x76\x2f\x31\x01")}, READ_BY(exr), RARELY(".sxr", ".mxr")},
    {"JPEG-LS", {".jls"}, {STARTS("\xff\xd8\xff\xf7")}, FFMPEG("-f jpegls_pipe"),
     .resembles = &pxi_jpeg_codec},
    {"JPEG", {".jpg", ".jpeg"}, {STARTS("\xff\xd8\xff")}, READ_BY(jpeg),
     RARELY(".jpe", ".jfif", ".jif", ".mpo")},
    {"WebP", {".webp"}, {AT(8, "WEBPVP8")}, READ_BY(webp)},
    {"Camera raw", {".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2", ".pef"},
     {AT(4, "ftypcrx "), STARTS("FUJIFILMCCD-RAW"), STARTS("IIRO\x08\0"), STARTS("IIU\0"),
      STARTS("II*\0\x10\0\0\0CR\2")},
     CONVERT("LibRaw", "dcraw_emu -6 -T -Z converted.tif FILE"), .resembles = &pxi_tiff_codec},
    {"TIFF", {".tif", ".tiff", ".btf", ".ptif", ".tx"},
     {STARTS("II*\0"), STARTS("MM\0*"), STARTS("II+\0"), STARTS("MM\0+")}, READ_BY(tiff)},
    {"Radiance HDR", {".hdr"}, {STARTS("#?RADIANCE"), STARTS("#?RGBE")}, READ_BY(hdr),
     RARELY(".rgbe", ".xyze", ".pic")},
    {"BMP", {".bmp"}, {STARTS("BM"), STARTS("\x28\0\0\0"), STARTS("\x6c\0\0\0"), STARTS("\x7c\0\0\0")},
     confirm_bmp, READ_BY(bmp), RARELY(".dib")},
    {"PNM", {".pnm", ".ppm", ".pgm", ".pbm"},
     {STARTS("P1"), STARTS("P2"), STARTS("P3"), STARTS("P4"), STARTS("P5"), STARTS("P6")},
     confirm_netpbm, READ_BY(pnm)},
    {"PAM", {".pam"}, {STARTS("P7\n"), STARTS("P7\r")}, confirm_pam, READ_BY(pnm)},
    {"PFM", {".pfm", ".phm"}, {STARTS("PF"), STARTS("Pf"), STARTS("PH"), STARTS("Ph")},
     confirm_netpbm, READ_BY(pfm)},
    {"QOI", {".qoi"}, {STARTS("qoif")}, is_binary, READ_BY(qoi)},
    {"GIF", {".gif"}, {STARTS("GIF87a"), STARTS("GIF89a")}, MAGICK_WITH("gif", " -coalesce")},
    {"AVIF", {".avif", ".avifs"}, {AT(4, "ftypavif"), AT(4, "ftypavis")},
     CONVERT("libavif", "avifdec FILE converted.png")},
    {"HEIF", {".heif", ".heic", ".heifs", ".heics", ".hif"},
     {AT(4, "ftyphei"), AT(4, "ftyphev"), AT(4, "ftypmif"), AT(4, "ftypmsf1")},
     CONVERT("libheif", "heif-convert FILE converted.png")},
    {"JPEG 2000", {".jp2", ".jpf", ".jpx", ".jpm", ".jph"}, {STARTS("\0\0\0\x0cjP  ")},
     MAGICK("jp2")},
    {"JPEG 2000 codestream", {".j2k", ".j2c", ".jpc", ".jhc"}, {STARTS("\xff\x4f\xff\x51")},
     MAGICK("j2k")},
    {"JPEG XR", {".jxr", ".wdp", ".hdp"}, {STARTS("II\xbc\x01")},
     CONVERT("jxrlib", "JxrDecApp -i FILE -o converted.tif")},
    {"JPEG XS", {".jxs"}, {STARTS("\0\0\0\x0cJXS "), STARTS("\xff\x10\xff\x50")},
     FFMPEG("-c:v libsvtjpegxs")},
    {"JPEG XL", {".jxl"}, {STARTS("\0\0\0\x0cJXL "), STARTS("\xff\x0a")},
     CONVERT("libjxl", "djxl FILE converted.png")},
    {"JBIG", {".jbg", ".jbig"}, CONVERT("JBIG-KIT", "jbgtopbm FILE converted.pbm")},
    {"JBIG2", {".jb2"}, {STARTS("\x97JB2\r\n")},
     CONVERT("jbig2dec", "jbig2dec -o converted.pbm FILE")},
    {"MNG", {".mng"}, {STARTS("\x8aMNG")}, MAGICK_WITH("mng", " -coalesce")},
    {"JNG", {".jng"}, {STARTS("\x8bJNG")}, MAGICK("jng")},
    {"BPG", {".bpg"}, {STARTS("BPG\xfb")}, CONVERT("libbpg", "bpgdec -b 16 -o converted.png FILE")},
    {"FLIF", {".flif"}, CONVERT("FLIF", "flif -d FILE converted.png")},
    {"farbfeld", {".ff"}, {STARTS("farbfeld\0")},
     CONVERT("farbfeld", "ff2png < FILE > converted.png")},
    {"DDS", {".dds"}, {STARTS("DDS |\0")}, OIIO},
    {"KTX", {".ktx"}, {STARTS("\xabKTX 11")},
     CONVERT("KTX-Software",
             "ktx2ktx2 -o converted.ktx2 FILE && ktx extract --all converted.ktx2 converted")},
    {"KTX2", {".ktx2"}, {STARTS("\xabKTX 20")},
     CONVERT("KTX-Software", "ktx extract --all FILE converted")},
    {"ASTC", {".astc"}, {STARTS("\x13\xab\xa1\x5c")},
     CONVERT("astcenc", "astcenc -dl FILE converted.png")},
    {"PVR", {".pvr"}, {STARTS("PVR\3"), STARTS("\3RVP"), AT(44, "PVR!")}, is_binary,
     CONVERT("PVRTexTool", "PVRTexToolCLI -i FILE -noout -d converted.png")},
    {"PKM", {".pkm"}, {STARTS("PKM 10\0"), STARTS("PKM 20\0")},
     CONVERT("etc1tool", "etc1tool FILE --decode -o converted.png")},
    {"Basis", {".basis"}, {STARTS("sB\x13\0"), STARTS("sB\x10\0")},
     CONVERT("Basis Universal", "basisu -unpack -no_ktx -file FILE")},
    {"VTF", {".vtf"}, {STARTS("VTF\0")},
     CONVERT("vtex2", "vtex2 extract -f png -o converted.png FILE")},
    {"BLP", {".blp"}, {STARTS("BLP1"), STARTS("BLP2")}, is_binary, PILLOW},
    {"DPX", {".dpx"}, {STARTS("SDPX"), STARTS("XPDS")}, is_binary, OIIO},
    {"Cineon", {".cin"}, {STARTS("\x80\x2a\x5f\xd7"), STARTS("\xd7\x5f\x2a\x80")}, MAGICK("cin")},
    {"Softimage PIC", {NULL}, {STARTS("\x53\x80\xf6\x34")}, OIIO},
    {"Maya IFF", {".iff"}, {AT(8, "CIMG")}, is_binary, OIIO},
    {"Amiga IFF", {".ilbm", ".lbm"}, {AT(8, "ILBM")}, is_binary, FFMPEG("-f iff")},
    {"RLA", {".rla"}, OIIO},
    {"PSD", {".psd", ".psb"}, {STARTS("8BPS\0")}, MAGICK_WITH("psd", "'[0]'")},
    {"XCF", {".xcf"}, {STARTS("gimp xcf ")}, is_binary,
     MAGICK_WITH("xcf", " -background none -flatten")},
    {"OpenRaster", {".ora"}, {AT(30, "mimetypeimage/openraster")}, UNZIP},
    {"Krita", {".kra"}, {AT(30, "mimetypeapplication/x-krita")}, UNZIP},
    {"MIFF", {".miff"}, {STARTS("id=ImageMagick")}, MAGICK("miff")},
    {"VIPS", {NULL}, {STARTS("\xb6\xa6\xf2\x08"), STARTS("\x08\xf2\xa6\xb6")},
     CONVERT("libvips", "vips copy FILE converted.tif")},
    {"FITS", {".fits", ".fts"}, {STARTS("SIMPLE  =                    T")}, MAGICK("fits")},
    {"DICOM", {".dcm"}, {AT(128, "DICM")}, is_binary, CONVERT("DCMTK", "dcm2pnm +on2 FILE converted.png")},
    {"Sun raster", {".ras", ".sun"}, {STARTS("\x59\xa6\x6a\x95")}, FFMPEG("-f sunrast_pipe")},
    {"SGI", {".sgi", ".bw"},
     {STARTS("\1\xda\0\1"), STARTS("\1\xda\0\2"), STARTS("\1\xda\1\1"), STARTS("\1\xda\1\2")},
     MAGICK("sgi")},
    {"VICAR", {NULL}, {STARTS("LBLSIZE=")}, MAGICK("vicar")},
    {"VIFF", {NULL}, {STARTS("\xab\1\1\3")}, MAGICK("viff")},
    {"PGX", {NULL}, {STARTS("PG ML "), STARTS("PG LM ")}, MAGICK("pgx")},
    {"CALS", {NULL}, {STARTS("srcdocid: ")}, MAGICK("cals")},
    {"Palm viewer", {NULL}, {AT(60, "vIMGView")}, MAGICK("pdb")},
    {"Microsoft Paint", {NULL}, {STARTS("DanM"), STARTS("LinS")}, is_binary, PILLOW},
    {"LabEye IM", {NULL}, {STARTS("Image type: ")}, is_binary, PILLOW},
    {"Palm bitmap", MAGICK("palm"), RARELY(".palm")},
    {"PICT", MAGICK("pict"), RARELY(".pict")},
    {"Sixel", MAGICK("sixel"), RARELY(".six", ".sixel")},
    {"MTV", MAGICK("mtv"), RARELY(".mtv")},
    {"OTA bitmap", MAGICK("otb"), RARELY(".otb")},
    {"Alias PIX", FFMPEG("-f alias_pix"), RARELY(".pix")},
    {"Raw pixel", {".rgb", ".rgba", ".bgr", ".bgra", ".yuv"},
     FFMPEG("-f rawvideo -pixel_format FORMAT -video_size WIDTHxHEIGHT")},
    {"WBMP", {".wbmp"}, MAGICK("wbmp")},
    {"ICNS", {".icns"}, {STARTS("icns\0")}, PILLOW},
    {"XPM", {".xpm"}, {STARTS("/* XPM */"), STARTS("! XPM2")}, MAGICK("xpm")},
    {"XBM", {".xbm"}, {STARTS("#define "), STARTS("/*")}, confirm_xbm, MAGICK("xbm")},
    {"XWD", {".xwd"}, {AT(4, "\0\0\0\7")}, confirm_xwd, MAGICK("xwd")},
    {"ICO", {".ico", ".cur"}, {STARTS("\0\0\1\0"), STARTS("\0\0\2\0")}, confirm_ico,
     MAGICK("ico")},
    {"TGA", {".tga"}, {STARTS("")}, confirm_tga, READ_BY(tga), RARELY(".targa", ".icb", ".vda")},
    {"DCX", {".dcx"}, {STARTS("\xb1\x68\xde\x3a")}, MAGICK("dcx")},
    {"PCX", {".pcx"}, {STARTS("\x0a")}, confirm_pcx, MAGICK("pcx")},
};
// clang-format on

const pxi_file_type *pxi_file_type_at(size_t index)
{
    return index < PXI_COUNT(types) ? &types[index] : NULL;
}

static bool has_signature(const pxi_file_type *type, const uint8_t *start, size_t size)
{
    for (size_t index = 0; index < PXI_COUNT(type->signatures); index++) {
        const pxi_signature *signature = &type->signatures[index];
        if (signature->bytes && signature->offset + signature->size <= size &&
            memcmp(start + signature->offset, signature->bytes, signature->size) == 0)
            return true;
    }
    return false;
}

const pxi_file_type *pxi_file_type_by_content(const uint8_t *start, size_t size)
{
    for (const pxi_file_type *type = types; type < types + PXI_COUNT(types); type++)
        if (has_signature(type, start, size) && (!type->confirm || type->confirm(start, size)))
            return type;
    return NULL;
}

static bool is_among(const char *extension, const char *const *list, size_t count)
{
    for (size_t index = 0; index < count && list[index]; index++)
        if (strcasecmp(extension, list[index]) == 0)
            return true;
    return false;
}

bool pxi_extension_is_rare(const pxi_file_type *type, const char *extension)
{
    return is_among(extension, type->rare_extensions, PXI_COUNT(type->rare_extensions));
}

const pxi_file_type *pxi_file_type_by_name(const char *path)
{
    const char *name = pxi_file_name(path), *dot = strrchr(name, '.');
    if (!dot || dot == name)
        return NULL;
    for (const pxi_file_type *type = types; type < types + PXI_COUNT(types); type++)
        if (is_among(dot, type->extensions, PXI_COUNT(type->extensions)) ||
            pxi_extension_is_rare(type, dot))
            return type;
    return NULL;
}
