// The Huffman codes of a deflate block (RFC 1951), as tables that the next bits of input index.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PXI_LONGEST_CODE 15
#define PXI_SHORTEST_MATCH 3
#define PXI_MOST_SYMBOLS 288
#define PXI_MOST_DISTANCES 32

// So many bits index a table. Longer codes go on in subtables, which follow it.
#define PXI_SYMBOL_BITS 11
#define PXI_DISTANCE_BITS 8
#define PXI_LENGTH_BITS 7
// The codes of a subtable fill it, so it has at least two.
#define PXI_TABLE_SIZE(bits, codes) ((1 << (bits)) + ((codes) / 2 << (PXI_LONGEST_CODE - (bits))))

// The parts of a table's entry:
//                bits 8 to 11             bits 16 to 23      bits 24 to 31
//   literals     how many                 the first          the second
//   a length     the bits of its codes    a literal before   its least value, less the shortest
//   a distance   the bits of its code     its least value, in both
//   a subtable   the bits that index it   where it is, in both
enum {
    PXI_CODE_BITS = 0x3f, // to consume, with the extra ones
    PXI_CODE_LITERAL = 1 << 6,
    PXI_CODE_INVALID = 1 << 12,
    PXI_CODE_END = 1 << 13,
    PXI_CODE_SUBTABLE = 1 << 14,
    PXI_CODE_AFTER_LITERAL = 1 << 15,
};

typedef enum pxi_alphabet {
    PXI_ALPHABET_SYMBOLS, // literals, the end of the block, and the lengths of matches
    PXI_ALPHABET_DISTANCES,
    PXI_ALPHABET_LENGTHS, // of the other two's codes
} pxi_alphabet;

typedef struct pxi_codes {
    uint32_t symbols[PXI_TABLE_SIZE(PXI_SYMBOL_BITS, PXI_MOST_SYMBOLS)];
    uint32_t distances[PXI_TABLE_SIZE(PXI_DISTANCE_BITS, PXI_MOST_DISTANCES)];
} pxi_codes;

// Makes a table from the length of each symbol's code. False for lengths that zlib refuses too.
bool pxi_build_code_table(uint32_t *table, pxi_alphabet alphabet, const uint8_t *lengths,
                          size_t count);

// Decoding may read and write this far past its limits.
#define PXI_INFLATE_INPUT_SLACK 64
#define PXI_INFLATE_OUTPUT_SLACK 512

// Where decoding stands, and where it is to stop.
typedef struct pxi_inflate_cursor {
    const uint8_t *input;
    size_t bit, input_limit; // of the input, the latter in bytes
    const uint8_t *history;  // the first byte that a match may repeat
    uint8_t *output, *output_limit;
} pxi_inflate_cursor;

typedef enum pxi_inflate_stop {
    PXI_INFLATE_AT_LIMIT,
    PXI_INFLATE_AT_END, // of the block
    PXI_INFLATE_AT_DAMAGE,
} pxi_inflate_stop;
