#include "image/inflate/inflater.h"

#include "base/size.h"
#include "image/bytes.h"
#include "image/image.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#define HISTORY_SIZE (32 << 10)
#define INPUT_SIZE (32 << 10)
// More than the longest header of a block. So much input is always at hand, if only as zeros past
// its end, and whether those were used is asked afterwards.
#define LOOKAHEAD 512

#define TRUNCATED "the image data is truncated"
#define INVALID "the compressed image data is invalid"

typedef enum block_type {
    STORED,
    FIXED_CODES,
    OWN_CODES,
    RESERVED,
} block_type;

struct pxi_inflater {
    const pxi_image_kernels *kernels;
    pxi_inflate_source source;
    uint64_t input_start; // of the buffer, in the stream
    size_t input_size;
    bool input_has_ended, is_in_block, is_last_block;
    block_type type;
    size_t stored_left;
    pxi_inflate_cursor cursor;
    uint8_t *untaken, *window_end;
    uint32_t adler;
    pxi_codes codes;
    uint8_t input[INPUT_SIZE + LOOKAHEAD];
    uint8_t padding[PXI_BAND_PADDING];
    uint8_t window[];
};

pxi_inflater *pxi_inflater_create(const pxi_image_kernels *kernels, size_t largest_piece,
                                  pxi_error *error)
{
    // With room for two pieces, the history is moved half as often.
    size_t size = HISTORY_SIZE + 2 * largest_piece;
    pxi_inflater *self = malloc(sizeof *self + size + PXI_INFLATE_OUTPUT_SLACK);
    if (!self) {
        pxi_fail_memory(error);
        return NULL;
    }
    self->kernels = kernels;
    self->window_end = self->window + size;
    return self;
}

static bool has_overrun(const pxi_inflater *self)
{
    return self->cursor.bit > 8 * self->input_size;
}

static bool fail(const pxi_inflater *self, const char *damage, pxi_error *error)
{
    self->source.report(self->source.context, has_overrun(self) ? TRUNCATED : damage, error);
    return false;
}

static bool top_up(pxi_inflater *self, pxi_error *error)
{
    size_t used = self->cursor.bit / 8, kept = self->input_size - used, added;
    if (self->input_has_ended || kept >= LOOKAHEAD)
        return true;
    memmove(self->input, self->input + used, kept);
    if (!self->source.read(self->source.context, self->input + kept, INPUT_SIZE - kept, &added,
                           error))
        return false;
    self->cursor.bit %= 8;
    self->input_start += used;
    self->input_size = kept + added;
    self->input_has_ended = self->input_size < INPUT_SIZE;
    memset(self->input + self->input_size, 0, LOOKAHEAD);
    // The kernel reads up to 8 bytes ahead of those that it has used.
    self->cursor.input_limit =
        self->input_has_ended ? self->input_size + 8 : INPUT_SIZE - PXI_INFLATE_INPUT_SLACK;
    return true;
}

static uint32_t peek_bits(const pxi_inflater *self, unsigned count)
{
    size_t bit = self->cursor.bit;
    return pxi_little32(self->input + bit / 8) >> bit % 8 & ((1U << count) - 1);
}

static uint32_t take_bits(pxi_inflater *self, unsigned count)
{
    uint32_t bits = peek_bits(self, count);
    self->cursor.bit += count;
    return bits;
}

static const uint8_t *take_bytes(pxi_inflater *self, size_t count)
{
    size_t start = pxi_divide_up(self->cursor.bit, 8);
    self->cursor.bit = 8 * (start + count);
    return self->input + start;
}

bool pxi_inflater_begin(pxi_inflater *self, const pxi_inflate_source *source, pxi_error *error)
{
    enum {
        DEFLATE = 8,
        PRESET_DICTIONARY = 0x20
    };
    self->source = *source;
    self->input_start = self->input_size = 0;
    self->input_has_ended = self->is_in_block = self->is_last_block = false;
    self->type = STORED;
    self->untaken = self->window;
    self->cursor =
        (pxi_inflate_cursor){.input = self->input, .history = self->window, .output = self->window};
    self->adler = 1;
    if (!top_up(self, error))
        return false;
    const uint8_t *header = take_bytes(self, 2);
    return ((header[0] & 0x8f) == DEFLATE && pxi_big16(header) % 31 == 0 &&
            !(header[1] & PRESET_DICTIONARY)) ||
           fail(self, "the image data has no valid zlib header", error);
}

static bool build_tables(pxi_inflater *self, const uint8_t *lengths, size_t symbols,
                         size_t distances)
{
    return pxi_build_code_table(self->codes.symbols, PXI_ALPHABET_SYMBOLS, lengths, symbols) &&
           pxi_build_code_table(self->codes.distances, PXI_ALPHABET_DISTANCES, lengths + symbols,
                                distances);
}

static bool use_fixed_codes(pxi_inflater *self)
{
    uint8_t lengths[PXI_MOST_SYMBOLS + PXI_MOST_DISTANCES];
    for (size_t at = 0; at < sizeof lengths; at++)
        lengths[at] = at < 144 ? 8 : at < 256 ? 9 : at < 280 ? 7 : at < PXI_MOST_SYMBOLS ? 8 : 5;
    return build_tables(self, lengths, PXI_MOST_SYMBOLS, PXI_MOST_DISTANCES);
}

// The lengths of a block's codes are coded themselves. 16 repeats the last, and 17 and 18 are
// zeros.
static bool read_own_codes(pxi_inflater *self)
{
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    size_t symbols = 257 + take_bits(self, 5), distances = 1 + take_bits(self, 5);
    uint8_t lengths[PXI_MOST_SYMBOLS + PXI_MOST_DISTANCES] = {0};
    for (size_t at = 0, count = 4 + take_bits(self, 4); at < count; at++)
        lengths[order[at]] = (uint8_t)take_bits(self, 3);
    uint32_t table[1 << PXI_LENGTH_BITS];
    if (symbols > 286 || distances > 30 ||
        !pxi_build_code_table(table, PXI_ALPHABET_LENGTHS, lengths, sizeof order))
        return false;
    for (size_t at = 0; at < symbols + distances;) {
        uint32_t entry = table[peek_bits(self, PXI_LENGTH_BITS)], value = entry >> 16;
        self->cursor.bit += entry & PXI_CODE_BITS;
        if (value < 16) {
            lengths[at++] = (uint8_t)value;
            continue;
        }
        size_t run = value == 18 ? 11 + take_bits(self, 7) : 3 + take_bits(self, value - 14);
        if ((value == 16 && at == 0) || at + run > symbols + distances)
            return false;
        memset(lengths + at, value == 16 ? lengths[at - 1] : 0, run);
        at += run;
    }
    bool can_end = lengths[256] != 0;
    return can_end && build_tables(self, lengths, symbols, distances);
}

static bool begin_block(pxi_inflater *self)
{
    block_type before = self->type;
    self->is_in_block = true;
    self->is_last_block = take_bits(self, 1);
    self->type = take_bits(self, 2);
    if (self->type == FIXED_CODES)
        return before == FIXED_CODES || use_fixed_codes(self);
    if (self->type != STORED)
        return self->type == OWN_CODES && read_own_codes(self);
    const uint8_t *sizes = take_bytes(self, 4);
    self->stored_left = pxi_little16(sizes);
    return self->stored_left == (pxi_little16(sizes + 2) ^ 0xffff);
}

static pxi_inflate_stop copy_stored(pxi_inflater *self)
{
    pxi_inflate_cursor *cursor = &self->cursor;
    size_t size = PXI_MIN(self->stored_left, (size_t)(cursor->output_limit - cursor->output));
    size = PXI_MIN(size, cursor->input_limit - cursor->bit / 8);
    memcpy(cursor->output, take_bytes(self, size), size);
    cursor->output += size;
    self->stored_left -= size;
    return self->stored_left ? PXI_INFLATE_AT_LIMIT : PXI_INFLATE_AT_END;
}

// Stops when at least `size` bytes wait to be taken, or at the end of the last block.
static bool inflate_ahead(pxi_inflater *self, size_t size, pxi_error *error)
{
    pxi_inflate_cursor *cursor = &self->cursor;
    if (size > (size_t)(self->window_end - self->untaken)) {
        size_t dropped = (size_t)(self->untaken - self->window) - HISTORY_SIZE;
        self->untaken -= dropped;
        cursor->output -= dropped;
        memmove(self->window, self->window + dropped, (size_t)(cursor->output - self->window));
    }
    cursor->output_limit = self->untaken + size;
    while (cursor->output < cursor->output_limit && (self->is_in_block || !self->is_last_block)) {
        if (!top_up(self, error))
            return false;
        pxi_inflate_stop stop;
        if (!self->is_in_block)
            stop = begin_block(self) ? PXI_INFLATE_AT_LIMIT : PXI_INFLATE_AT_DAMAGE;
        else if (self->type == STORED)
            stop = copy_stored(self);
        else
            stop = self->kernels->inflate_codes(&self->codes, cursor);
        if (stop == PXI_INFLATE_AT_DAMAGE || has_overrun(self))
            return fail(self, INVALID, error);
        self->is_in_block = stop == PXI_INFLATE_AT_LIMIT;
    }
    return true;
}

const uint8_t *pxi_inflater_take(pxi_inflater *self, size_t size, pxi_error *error)
{
    if (!inflate_ahead(self, size, error))
        return NULL;
    if (self->cursor.output < self->cursor.output_limit) {
        fail(self, TRUNCATED, error);
        return NULL;
    }
    const uint8_t *piece = self->untaken;
    self->untaken += size;
    self->adler = self->kernels->adler32 ? self->kernels->adler32(self->adler, piece, size)
                                         : isal_adler32(self->adler, piece, size);
    return piece;
}

bool pxi_inflater_finish(pxi_inflater *self, uint64_t *excess_start, pxi_error *error)
{
    if (!inflate_ahead(self, 1, error) || !top_up(self, error))
        return false;
    if (self->cursor.output > self->untaken)
        return fail(self, PXI_INFLATE_TOO_LONG, error);
    uint32_t stored = pxi_big32(take_bytes(self, 4));
    size_t end = self->cursor.bit / 8;
    *excess_start = end < self->input_size ? self->input_start + end : 0;
    return (stored == self->adler && !has_overrun(self)) ||
           fail(self, "bad checksum (Adler-32) of the image data", error);
}
