// GL's formats spell their layouts out, as in RGB10_A2 and ASTC_8x6, so this reads their names.
#include "capture/memory/formats.h"

#include "capture/preload/enum_names.h"
#include "capture/preload/hook.h"

#include <ctype.h>

enum {
    HALF_FLOAT_OES = 0x8D61
};

// The first row whose text is in the name counts. The others have a size that the driver chooses.
static struct texel_block compressed_block(const char *name)
{
    static const struct {
        const char *text;
        struct texel_block block;
    } families[] = {
        {"DXT1", {8, 4, 4, 1}},    {"DXT", {16, 4, 4, 1}},      {"RGTC1", {8, 4, 4, 1}},
        {"RGTC2", {16, 4, 4, 1}},  {"LATC1", {8, 4, 4, 1}},     {"LATC2", {16, 4, 4, 1}},
        {"BPTC", {16, 4, 4, 1}},   {"ETC2_EAC", {16, 4, 4, 1}}, {"RG11_EAC", {16, 4, 4, 1}},
        {"R11_EAC", {8, 4, 4, 1}}, {"ETC", {8, 4, 4, 1}},       {"ATC_RGBA", {16, 4, 4, 1}},
        {"ATC_RGB", {8, 4, 4, 1}}, {"FXT1", {16, 8, 4, 1}},     {"PVRTC_2", {8, 8, 4, 1}},
        {"PVRTC_4", {8, 4, 4, 1}},
    };
    char *at = strstr(name, "ASTC_");
    if (at) {
        uint8_t width = (uint8_t)strtoul(at + strlen("ASTC_"), &at, 10);
        uint8_t height = (uint8_t)strtoul(at + 1, &at, 10);
        return (struct texel_block){16, width, height,
                                    *at == 'x' ? (uint8_t)strtoul(at + 1, NULL, 10) : 1};
    }
    for (size_t i = 0; i < HOOK_COUNT(families); i++)
        if (strstr(name, families[i].text))
            return families[i].block;
    return (struct texel_block){0};
}

// Adds up groups of channels, each with its bits, as in DEPTH24_STENCIL8. Channels that are
// followed by no number get `usual_bits`.
static unsigned count_bits(const char *name, unsigned usual_bits)
{
    static const struct {
        const char *word;
        unsigned channels;
    } words[] = {{"DEPTH_COMPONENT", 1},
                 {"STENCIL_INDEX", 1},
                 {"DEPTH", 1},
                 {"STENCIL", 1},
                 {"LUMINANCE", 1},
                 {"SLUMINANCE", 1},
                 {"INTENSITY", 1},
                 {"ALPHA", 1},
                 {"RGBA", 4},
                 {"BGRA", 4},
                 {"RGB", 3},
                 {"SRGB", 3},
                 {"BGR", 3},
                 {"RG", 2},
                 {"SRG", 2},
                 {"RED", 1},
                 {"SR", 1},
                 {"R", 1},
                 {"G", 1},
                 {"B", 1},
                 {"A", 1},
                 {"E", 1}};
    unsigned bits = 0, channels = 0;
    for (const char *at = name; *at; at += strcspn(at, "_"), at += *at == '_') {
        for (size_t i = 0; i < HOOK_COUNT(words); i++) {
            size_t length = strlen(words[i].word);
            if (*at == *words[i].word && strncmp(at, words[i].word, length) == 0 &&
                !isupper((unsigned char)at[length])) {
                channels += words[i].channels;
                at += length;
                break;
            }
        }
        if (isdigit((unsigned char)*at)) {
            bits += channels * (unsigned)strtoul(at, NULL, 10);
            channels = 0;
        }
    }
    return bits + channels * usual_bits;
}

static unsigned bits_of(GLenum format, const char *name, GLenum type)
{
    if (format >= 1 && format <= 4) // GL 1.0 gave the number of channels
        return 8 * format;
    if (!name || strcmp(name, "RGB565") == 0)
        return name ? 16 : 0;
    if (format == GL_DEPTH_COMPONENT)
        return type == GL_UNSIGNED_SHORT ? 16 : 32;
    if (format == GL_DEPTH_STENCIL)
        return type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV ? 64 : 32;
    bool is_packed = type == GL_UNSIGNED_SHORT_5_6_5 || type == GL_UNSIGNED_SHORT_4_4_4_4 ||
                     type == GL_UNSIGNED_SHORT_5_5_5_1;
    bool is_half = type == GL_HALF_FLOAT || type == HALF_FLOAT_OES;
    return count_bits(name, is_packed ? 4 : is_half ? 16 : type == GL_FLOAT ? 32 : 8);
}

struct texel_block formats_block(GLenum format, GLenum type)
{
    const char *name = gl_enum_name(format);
    if (name && (strstr(name, "COMPRESSED") || strstr(name, "TC") || strstr(name, "PALETTE")))
        return compressed_block(name);
    unsigned bits = bits_of(format, name, type), size = bits ? 1 : 0;
    while (8 * size < bits)
        size *= 2;
    return (struct texel_block){(uint8_t)size, 1, 1, 1};
}

static uint64_t blocks_in(uint32_t texels, uint8_t block)
{
    return ((uint64_t)texels + block - 1) / block;
}

uint64_t formats_bytes(struct texel_block block, uint32_t width, uint32_t height, uint32_t depth)
{
    return block.size ? block.size * blocks_in(width, block.width) *
                            blocks_in(height, block.height) * blocks_in(depth, block.depth)
                      : 0;
}
