// Numbers as file headers store them, at any alignment.
#pragma once

#include <stdint.h>
#include <string.h>

#define PXI_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

// Converts either way between the processor's byte order and little-endian, as htonl does for big.
static inline uint32_t pxi_convert_little32(uint32_t value)
{
    return PXI_LITTLE_ENDIAN ? value : __builtin_bswap32(value);
}

static inline uint32_t pxi_little16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t pxi_little32(const uint8_t *at)
{
    return pxi_little16(at) | pxi_little16(at + 2) << 16;
}

static inline uint64_t pxi_little64(const uint8_t *at)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return PXI_LITTLE_ENDIAN ? value : __builtin_bswap64(value);
}

static inline uint32_t pxi_big16(const uint8_t *at)
{
    return (uint32_t)at[0] << 8 | at[1];
}

static inline uint32_t pxi_big32(const uint8_t *at)
{
    return pxi_big16(at) << 16 | pxi_big16(at + 2);
}
