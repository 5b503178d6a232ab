// Decodes the codes of a deflate block. The including file defines TARGET, a `vector` of bytes at
// any alignment, and repeated(from, count), a vector with as many copies of those bytes as fit.
#pragma once

#include "image/bytes.h"
#include "image/kernels/kernels.h"

#include <string.h>

typedef struct bit_buffer {
    const uint8_t *next;
    uint64_t bits;
    uint32_t count; // in its low six bits, which saves masking each entry that is subtracted
} bit_buffer;

// After this, 56 bits may be consumed and all 64 looked at.
TARGET PXI_INLINE void refill(bit_buffer *input)
{
    input->bits |= pxi_little64(input->next) << (input->count & 63);
    input->next += ~input->count >> 3 & 7;
    input->count |= 56;
}

TARGET PXI_INLINE void consume(bit_buffer *input, uint32_t entry)
{
    input->bits >>= entry & PXI_CODE_BITS;
    input->count -= entry;
}

TARGET PXI_INLINE uint64_t peek(const bit_buffer *input, uint32_t count)
{
    return input->bits & ((UINT64_C(1) << count) - 1);
}

TARGET PXI_INLINE uint32_t follow_link(bit_buffer *input, const uint32_t *table, uint32_t link)
{
    consume(input, link);
    refill(input);
    return table[(link >> 16) + peek(input, link >> 8 & 15)];
}

// Consumes a length or a distance, and gives what is to be added to its least value. The whole low
// byte of such an entry is its number of bits.
TARGET PXI_INLINE size_t take_extra_bits(bit_buffer *input, uint32_t entry)
{
    size_t extra = peek(input, (uint8_t)entry) >> (entry >> 8 & 15);
    consume(input, entry);
    return extra;
}

// Returns the next entry.
TARGET PXI_INLINE uint32_t put_literals(bit_buffer *input, const pxi_codes *codes, uint32_t entry,
                                        uint8_t **output)
{
    uint32_t literals = pxi_convert_little32(entry >> 16);
    memcpy(*output, &literals, sizeof literals);
    *output += entry >> 8 & 0xff;
    consume(input, entry);
    return codes->symbols[peek(input, PXI_SYMBOL_BITS)];
}

// Up to as many as one refill allows. False if something else came first.
TARGET PXI_INLINE bool put_run_of_literals(bit_buffer *input, const pxi_codes *codes,
                                           uint32_t *entry, uint8_t **output)
{
#pragma GCC unroll 4
    for (int count = 0; count < 4; count++) {
        if (!(*entry & PXI_CODE_LITERAL))
            return false;
        *entry = put_literals(input, codes, *entry, output);
    }
    return true;
}

// Flat colour is matches that overlap themselves. Reading those back from memory as they are
// written would stall the processor, so their pattern is stored again and again from a register.
TARGET PXI_INLINE void copy_match(uint8_t *to, size_t distance, size_t length)
{
    const uint8_t *from = to - distance, *end = to + length;
    if (__builtin_expect(distance < sizeof(vector) && distance < length, 0)) {
        const vector pattern = repeated(from, distance);
        const size_t step = sizeof(vector) - (uint32_t)sizeof(vector) % (uint32_t)distance;
        for (; to < end; to += 2 * step) {
            *(vector *)to = pattern;
            *(vector *)(to + step) = pattern;
        }
        return;
    }
    vector *target = (vector *)to;
    const vector *source = (const vector *)from;
    const vector first = *source++; // which a short match may overlap
    *target++ = first;
    while ((uint8_t *)target < end) {
        *target++ = *source++;
        *target++ = *source++;
    }
}

// Each entry is looked up before the last one's bytes are written, so that the two overlap.
TARGET static pxi_inflate_stop inflate_codes(const pxi_codes *codes, pxi_inflate_cursor *cursor)
{
    const uint8_t *const input_limit = cursor->input + cursor->input_limit;
    const uint8_t *const history = cursor->history, *const output_limit = cursor->output_limit;
    uint8_t *output = cursor->output;
    bit_buffer input = {.next = cursor->input + cursor->bit / 8};
    refill(&input);
    consume(&input, cursor->bit % 8);
    uint32_t entry = codes->symbols[peek(&input, PXI_SYMBOL_BITS)];
    pxi_inflate_stop stop = PXI_INFLATE_AT_LIMIT;
    while (output < output_limit && input.next < input_limit) {
        refill(&input);
        if (entry & PXI_CODE_LITERAL) {
            if (put_run_of_literals(&input, codes, &entry, &output))
                continue;
            refill(&input);
        }
        if (__builtin_expect(entry & (PXI_CODE_SUBTABLE | PXI_CODE_END | PXI_CODE_INVALID), 0)) {
            if (entry & PXI_CODE_SUBTABLE)
                entry = follow_link(&input, codes->symbols, entry);
            if (entry & PXI_CODE_LITERAL) {
                entry = put_literals(&input, codes, entry, &output);
                continue;
            }
            if (entry & (PXI_CODE_END | PXI_CODE_INVALID)) {
                consume(&input, entry);
                stop = entry & PXI_CODE_END ? PXI_INFLATE_AT_END : PXI_INFLATE_AT_DAMAGE;
                break;
            }
        }
        *output = (uint8_t)(entry >> 16);
        output += (entry & PXI_CODE_AFTER_LITERAL) != 0;
        size_t length = PXI_SHORTEST_MATCH + (entry >> 24) + take_extra_bits(&input, entry);
        entry = codes->distances[peek(&input, PXI_DISTANCE_BITS)];
        if (__builtin_expect(entry & PXI_CODE_SUBTABLE, 0))
            entry = follow_link(&input, codes->distances, entry);
        size_t distance = (entry >> 16) + take_extra_bits(&input, entry);
        entry = codes->symbols[peek(&input, PXI_SYMBOL_BITS)];
        // An invalid code has given 0.
        if (__builtin_expect(distance - 1 >= (size_t)(output - history), 0)) {
            stop = PXI_INFLATE_AT_DAMAGE;
            break;
        }
        copy_match(output, distance, length);
        output += length;
    }
    cursor->bit = 8 * (size_t)(input.next - cursor->input) - (input.count & 63);
    cursor->output = output;
    return stop;
}
