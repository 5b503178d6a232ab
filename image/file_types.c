#include "image/file_types.h"

#include "base/file.h"
#include "base/os/text.h"
#include "base/size.h"
#include "image/bytes.h"
#include "image/image.h"

#include <ctype.h>
#include <string.h>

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

// The high bytes of the header's length tell a bitmap from text that starts with "BM".
static bool confirm_bmp(const uint8_t *start, size_t size)
{
    return is_binary(start, size) && pxi_little16(start + 16) == 0;
}

static bool confirm_tga(const uint8_t *start, size_t size)
{
    unsigned has_palette = start[1], kind = start[2] & ~8U, bits = start[16];
    return size >= 18 && (has_palette ? has_palette == 1 && kind == 1 : kind == 2 || kind == 3) &&
           pxi_little16(start + 12) && pxi_little16(start + 14) &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32) &&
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
#define UNREAD .codec = NULL

// The first match counts, so the types with the weakest signatures come last.
static const pxi_file_type types[] = {
    {"PNG", " png apng ", {STARTS("\x89PNG")}, READ_BY(png)},
    {"EXR", " exr sxr mxr ", {STARTS("\x76\x2f\x31\x01")}, READ_BY(exr)},
    {"JPEG", " jpg jpeg jpe jfif jif mpo ", {STARTS("\xff\xd8\xff")}, READ_BY(jpeg)},
    {"Radiance HDR", " hdr rgbe xyze pic ", {STARTS("#?RADIANCE"), STARTS("#?RGBE")}, READ_BY(hdr)},
    {"BMP", " bmp dib ", {STARTS("BM")}, confirm_bmp, READ_BY(bmp)},
    {"PNM", " pnm ppm pgm pbm ",
     {STARTS("P1"), STARTS("P2"), STARTS("P3"), STARTS("P4"), STARTS("P5"), STARTS("P6")},
     confirm_netpbm, READ_BY(pnm)},
    {"PAM", " pam ", {STARTS("P7\nWIDTH"), STARTS("P7\nHEIGHT"), STARTS("P7\nDEPTH"),
                      STARTS("P7\nMAXVAL"), STARTS("P7\nTUPLTYPE"), STARTS("P7\n#")}, UNREAD},
    {"PFM", " pfm phm ", {STARTS("PF"), STARTS("Pf"), STARTS("PH"), STARTS("Ph")}, confirm_netpbm,
     UNREAD},
    {"GIF", " gif ", {STARTS("GIF87a"), STARTS("GIF89a")}, UNREAD},
    {"WebP", " webp ", {AT(8, "WEBPVP8")}, UNREAD},
    {"TIFF", " tif tiff btf ptif tx ",
     {STARTS("II*\0"), STARTS("MM\0*"), STARTS("II+\0"), STARTS("MM\0+")}, UNREAD},
    {"Camera raw", " dng cr2 cr3 nef arw orf raf rw2 pef ",
     {AT(4, "ftypcrx "), STARTS("FUJIFILMCCD-RAW"), STARTS("IIRO\x08\0"), STARTS("IIU\0")}, UNREAD},
    {"AVIF", " avif avifs ", {AT(4, "ftypavif"), AT(4, "ftypavis")}, UNREAD},
    {"HEIF", " heif heic heifs heics hif ",
     {AT(4, "ftyphei"), AT(4, "ftyphev"), AT(4, "ftypmif"), AT(4, "ftypmsf1")}, UNREAD},
    {"JPEG 2000", " jp2 j2k j2c jpc jpf jpx jpm jph jhc ",
     {STARTS("\0\0\0\x0cjP  "), STARTS("\xff\x4f\xff\x51")}, UNREAD},
    {"JPEG XR", " jxr wdp hdp ", {STARTS("II\xbc\x01")}, UNREAD},
    {"JPEG XS", " jxs ", {STARTS("\0\0\0\x0cJXS "), STARTS("\xff\x10\xff\x50")}, UNREAD},
    {"JPEG-LS", " jls ", UNREAD},
    {"JPEG XL", " jxl ", {STARTS("\0\0\0\x0cJXL "), STARTS("\xff\x0a")}, UNREAD},
    {"JBIG", " jbg jbig jb2 ", {STARTS("\x97JB2\r\n")}, UNREAD},
    {"MNG", " mng jng ", {STARTS("\x8aMNG"), STARTS("\x8bJNG")}, UNREAD},
    {"BPG", " bpg ", {STARTS("BPG\xfb")}, UNREAD},
    {"FLIF", " flif ", UNREAD},
    {"QOI", " qoi ", {STARTS("qoif")}, is_binary, UNREAD},
    {"farbfeld", " ff ", {STARTS("farbfeld\0")}, UNREAD},
    {"DDS", " dds ", {STARTS("DDS |\0")}, UNREAD},
    {"KTX", " ktx ", {STARTS("\xabKTX 11")}, UNREAD},
    {"KTX2", " ktx2 ", {STARTS("\xabKTX 20")}, UNREAD},
    {"ASTC", " astc ", {STARTS("\x13\xab\xa1\x5c")}, UNREAD},
    {"PVR", " pvr ", {STARTS("PVR\3"), STARTS("\3RVP"), AT(44, "PVR!")}, is_binary, UNREAD},
    {"PKM", " pkm ", {STARTS("PKM 10\0"), STARTS("PKM 20\0")}, UNREAD},
    {"Basis", " basis ", {STARTS("sB\x13\0"), STARTS("sB\x10\0")}, UNREAD},
    {"VTF", " vtf ", {STARTS("VTF\0")}, UNREAD},
    {"BLP", " blp ", {STARTS("BLP1"), STARTS("BLP2")}, is_binary, UNREAD},
    {"DPX", " dpx ", {STARTS("SDPX"), STARTS("XPDS")}, is_binary, UNREAD},
    {"Cineon", " cin ", {STARTS("\x80\x2a\x5f\xd7"), STARTS("\xd7\x5f\x2a\x80")}, UNREAD},
    {"Softimage PIC", "", {STARTS("\x53\x80\xf6\x34")}, UNREAD},
    {"IFF", " iff ilbm lbm ", {AT(8, "ILBM"), AT(8, "CIMG")}, is_binary, UNREAD},
    {"RLA", " rla ", UNREAD},
    {"PSD", " psd psb ", {STARTS("8BPS\0")}, UNREAD},
    {"XCF", " xcf ", {STARTS("gimp xcf ")}, is_binary, UNREAD},
    {"OpenRaster", " ora ", {AT(30, "mimetypeimage/openraster")}, UNREAD},
    {"Krita", " kra ", {AT(30, "mimetypeapplication/x-krita")}, UNREAD},
    {"MIFF", " miff ", {STARTS("id=ImageMagick")}, UNREAD},
    {"FITS", " fits fts ", {STARTS("SIMPLE  =                    T")}, UNREAD},
    {"DICOM", " dcm ", {AT(128, "DICM")}, is_binary, UNREAD},
    {"Sun raster", " ras sun ", {STARTS("\x59\xa6\x6a\x95")}, UNREAD},
    {"SGI", " sgi bw ",
     {STARTS("\1\xda\0\1"), STARTS("\1\xda\0\2"), STARTS("\1\xda\1\1"), STARTS("\1\xda\1\2")},
     UNREAD},
    {"Raw pixel", " rgb rgba bgr bgra yuv ", UNREAD},
    {"WBMP", " wbmp ", UNREAD},
    {"ICNS", " icns ", {STARTS("icns\0")}, UNREAD},
    {"XPM", " xpm ", {STARTS("/* XPM */"), STARTS("! XPM2")}, UNREAD},
    {"XBM", " xbm ", {STARTS("#define "), STARTS("/*")}, confirm_xbm, UNREAD},
    {"XWD", " xwd ", {AT(4, "\0\0\0\7")}, confirm_xwd, UNREAD},
    {"ICO", " ico cur ", {STARTS("\0\0\1\0"), STARTS("\0\0\2\0")}, confirm_ico, UNREAD},
    {"TGA", " tga targa icb vda ", {STARTS("")}, confirm_tga, READ_BY(tga)},
    {"DCX", " dcx ", {STARTS("\xb1\x68\xde\x3a")}, UNREAD},
    {"PCX", " pcx ", {STARTS("\x0a")}, confirm_pcx, UNREAD},
};
// clang-format on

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

const pxi_file_type *pxi_file_type_by_name(const char *path)
{
    const char *name = pxi_file_name(path), *dot = strrchr(name, '.');
    char word[16];
    if (!dot || dot == name || strchr(dot, ' ') ||
        snprintf(word, sizeof word, " %s ", dot + 1) >= (int)sizeof word)
        return NULL;
    for (const pxi_file_type *type = types; type < types + PXI_COUNT(types); type++)
        if (pxi_contains_ignoring_case(type->extensions, word))
            return type;
    return NULL;
}
