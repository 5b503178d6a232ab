#include "image/inflate/codes.h"

#include "base/cpu.h"

#include <string.h>

#define END_OF_BLOCK 256
#define ONE_LITERAL (PXI_CODE_LITERAL | 1 << 8)
#define TWO_LITERALS (PXI_CODE_LITERAL | 2 << 8)

// An entry that still lacks the bits of its code. Lengths come in groups of four and distances in
// groups of two, and each group has one more extra bit than the last.
PXI_INLINE uint32_t meaning_of(pxi_alphabet alphabet, uint32_t symbol)
{
    if (alphabet == PXI_ALPHABET_LENGTHS)
        return symbol << 16;
    if (alphabet == PXI_ALPHABET_DISTANCES) {
        if (symbol >= 30)
            return PXI_CODE_INVALID;
        uint32_t extra = symbol < 2 ? 0 : symbol / 2 - 1;
        return (((symbol - 2 * extra) << extra) + 1) << 16 | extra;
    }
    if (symbol <= END_OF_BLOCK)
        return symbol == END_OF_BLOCK ? PXI_CODE_END : symbol << 16 | ONE_LITERAL;
    symbol -= END_OF_BLOCK + 1;
    if (symbol >= 28)
        return symbol == 28 ? (258U - PXI_SHORTEST_MATCH) << 24 : PXI_CODE_INVALID;
    uint32_t extra = symbol < 4 ? 0 : symbol / 4 - 1;
    return (symbol - 4 * extra) << extra << 24 | extra;
}

static uint32_t with_code_bits(uint32_t meaning, uint32_t bits)
{
    return meaning + bits + (meaning & PXI_CODE_LITERAL ? 0 : bits << 8);
}

// Codes count upwards, but the input holds them backwards, so the carry runs to the right.
static uint32_t next_code(uint32_t code, uint32_t length)
{
    uint32_t zeros = ~code & ((1U << length) - 1);
    uint32_t highest = zeros ? 1U << (31 - __builtin_clz(zeros)) : 0;
    return (code & (highest - 1)) | highest;
}

// Symbols in the order of their codes. Those with codes of length n are from start[n] up to
// start[n + 1], and the first literals[n] of them are literals.
typedef struct ordering {
    uint16_t symbols[PXI_MOST_SYMBOLS], codes[PXI_MOST_SYMBOLS];
    uint16_t start[PXI_LONGEST_CODE + 2], literals[PXI_LONGEST_CODE + 1];
    uint32_t longest;
} ordering;

// False unless the codes use up every pattern of bits, or there is at most one, of one bit.
static bool put_in_order(ordering *order, const uint8_t *lengths, size_t count)
{
    uint16_t next[PXI_LONGEST_CODE + 1] = {0};
    for (size_t symbol = 0; symbol < count; symbol++)
        next[lengths[symbol]]++;
    uint32_t used = 0;
    order->start[1] = order->longest = 0;
    for (uint32_t length = 1; length <= PXI_LONGEST_CODE; length++) {
        used += (uint32_t)next[length] << (PXI_LONGEST_CODE - length);
        order->longest = next[length] ? length : order->longest;
        order->start[length + 1] = order->start[length] + next[length];
        order->literals[length] = 0;
        next[length] = order->start[length];
    }
    for (size_t symbol = 0; symbol < count; symbol++)
        if (lengths[symbol])
            order->symbols[next[lengths[symbol]]++] = (uint16_t)symbol;
    return used == 1U << PXI_LONGEST_CODE || (used < 1U << PXI_LONGEST_CODE && order->longest <= 1);
}

// Noisy pictures are mostly literals, so a literal shares its entry with the next literal or length
// where it can. This adds those whose two codes have `length` bits in all.
static void add_pairs(uint32_t *table, const ordering *order, uint32_t length)
{
    for (uint32_t bits = 1; bits < length; bits++) {
        size_t firsts = order->start[bits], seconds = order->start[length - bits];
        size_t lengths = seconds + order->literals[length - bits];
        for (size_t first = firsts; first < firsts + order->literals[bits]; first++) {
            uint32_t *after = table + order->codes[first];
            uint32_t literal = (uint32_t)order->symbols[first] << 16;
            for (size_t next = seconds; next < lengths; next++)
                after[order->codes[next] << bits] =
                    (uint32_t)order->symbols[next] << 24 | literal | TWO_LITERALS | length;
            for (size_t next = lengths; next < order->start[length - bits + 1]; next++) {
                uint32_t alone = table[order->codes[next]];
                if (!(alone & (PXI_CODE_END | PXI_CODE_INVALID)))
                    after[order->codes[next] << bits] =
                        with_code_bits(alone | literal | PXI_CODE_AFTER_LITERAL, bits);
            }
        }
    }
}

PXI_INLINE void fill_table(uint32_t *table, uint32_t bits, pxi_alphabet alphabet, ordering *order)
{
    uint32_t code = 0, size = 1U << bits;
    table[0] = PXI_CODE_INVALID;
    // The table grows by a bit at a time. Shorter codes hold whichever value the new bit has.
    for (uint32_t length = 1; length <= bits; length++) {
        memcpy(table + (1U << (length - 1)), table, sizeof *table << (length - 1));
        for (size_t at = order->start[length]; at < order->start[length + 1]; at++) {
            table[code] = with_code_bits(meaning_of(alphabet, order->symbols[at]), length);
            order->literals[length] += (table[code] & PXI_CODE_LITERAL) != 0;
            order->codes[at] = (uint16_t)code;
            code = next_code(code, length);
        }
        if (alphabet == PXI_ALPHABET_SYMBOLS)
            add_pairs(table, order, length);
    }
    for (uint32_t length = bits + 1; length <= order->longest; length++) {
        const uint32_t more_bits = order->longest - bits;
        for (size_t at = order->start[length]; at < order->start[length + 1]; at++) {
            uint32_t *link = &table[code & ((1U << bits) - 1)];
            if (*link == PXI_CODE_INVALID) {
                *link = size << 16 | PXI_CODE_SUBTABLE | more_bits << 8 | bits;
                size += 1U << more_bits;
            }
            uint32_t entry =
                with_code_bits(meaning_of(alphabet, order->symbols[at]), length - bits);
            for (uint32_t rest = code >> bits; rest >> more_bits == 0;
                 rest += 1U << (length - bits))
                table[(*link >> 16) + rest] = entry;
            code = next_code(code, length);
        }
    }
}

bool pxi_build_code_table(uint32_t *table, pxi_alphabet alphabet, const uint8_t *lengths,
                          size_t count)
{
    ordering order;
    if (!put_in_order(&order, lengths, count))
        return false;
    if (alphabet == PXI_ALPHABET_SYMBOLS)
        fill_table(table, PXI_SYMBOL_BITS, PXI_ALPHABET_SYMBOLS, &order);
    else if (alphabet == PXI_ALPHABET_DISTANCES)
        fill_table(table, PXI_DISTANCE_BITS, PXI_ALPHABET_DISTANCES, &order);
    else
        fill_table(table, PXI_LENGTH_BITS, PXI_ALPHABET_LENGTHS, &order);
    // Only the other two alphabets may have a lone code.
    return alphabet != PXI_ALPHABET_LENGTHS || order.start[PXI_LONGEST_CODE + 1] > 1;
}
