// Numbers as file headers store them, at any alignment.
#pragma once

#include <stdint.h>

static inline uint32_t pxi_little16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static inline uint32_t pxi_little32(const uint8_t *at)
{
    return pxi_little16(at) | pxi_little16(at + 2) << 16;
}

static inline uint32_t pxi_big16(const uint8_t *at)
{
    return (uint32_t)at[0] << 8 | at[1];
}

static inline uint32_t pxi_big32(const uint8_t *at)
{
    return pxi_big16(at) << 16 | pxi_big16(at + 2);
}
