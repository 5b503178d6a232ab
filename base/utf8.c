#include "base/utf8.h"

#include <stdbool.h>
#include <stdint.h>

size_t pxi_character_length(const char *text)
{
    static const uint32_t lowest_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (*bytes < 0xc0 || *bytes >= 0xf8)
        return *bytes < 0x80;
    size_t length = *bytes >= 0xf0 ? 4 : *bytes >= 0xe0 ? 3 : 2;
    uint32_t code = *bytes & (0x7fU >> length);
    for (size_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[index] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest_code[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}
