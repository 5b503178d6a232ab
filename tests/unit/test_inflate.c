// zlib is the oracle for the inflater on every tier: the same bytes, and the same refusals.
#include "base/size.h"
#include "image/inflate/inflater.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define MOST_BYTES 200000

static pxi_tier tiers[PXI_TIER_COUNT];
static uint8_t original[MOST_BYTES], packed[2 * MOST_BYTES], by_zlib[MOST_BYTES];

typedef struct memory {
    const uint8_t *next;
    size_t left;
} memory;

static bool read_memory(void *context, uint8_t *data, size_t capacity, size_t *size,
                        pxi_error *error)
{
    (void)error;
    memory *source = context;
    *size = PXI_MIN(capacity, source->left);
    memcpy(data, source->next, *size);
    source->next += *size;
    source->left -= *size;
    return true;
}

static void keep_damage(void *context, const char *damage, pxi_error *error)
{
    (void)context;
    pxi_error_set(error, "%s", damage);
}

// Takes `size` bytes in pieces of random sizes. If the stream is accepted they must be `expected`.
static bool inflates(pxi_tier tier, size_t packed_size, const uint8_t *expected, size_t size,
                     pxi_error *error)
{
    const pxi_image_kernels kernels = pxi_image_kernels_for(tier);
    const pxi_inflate_source source = {read_memory, keep_damage, &(memory){packed, packed_size}};
    uint32_t largest = 1 + random_below(random_below(2) ? 600 : 90000);
    pxi_inflater *inflater = pxi_inflater_create(&kernels, largest, NULL);
    bool sound = pxi_inflater_begin(inflater, &source, error), same = true;
    for (size_t at = 0, count; sound && at < size; at += count) {
        count = 1 + random_below(PXI_MIN(largest, size - at));
        const uint8_t *piece = pxi_inflater_take(inflater, count, error);
        sound = piece != NULL;
        same &= sound && memcmp(piece, expected + at, count) == 0;
    }
    uint64_t excess_start;
    sound = sound && pxi_inflater_finish(inflater, &excess_start, error) &&
            (!excess_start || pxi_fail(error, PXI_INFLATE_TOO_LONG));
    free(inflater);
    ck_assert(same || !sound);
    return sound;
}

// Literals from even to very skewed, which brings out the longest codes, and matches of any reach.
static void make_original(size_t size)
{
    uint32_t skew = random_below(4), matches = random_below(4);
    for (size_t at = 0; at < size;) {
        if (at && random_below(30) < matches * matches) {
            size_t reach = 32768U >> random_below(13);
            size_t distance = 1 + random_below(PXI_MIN(at, reach));
            size_t length = 3 + random_below(2U << random_below(9));
            for (size_t end = PXI_MIN(at + length, size); at < end; at++)
                original[at] = original[at - distance];
            continue;
        }
        uint32_t range = 256;
        for (uint32_t round = 0; round < skew; round++)
            range = 1 + random_below(range);
        original[at++] = (uint8_t)random_below(range);
    }
}

// In parts, each with its own kind of block.
static size_t pack(size_t size)
{
    z_stream stream = {.next_in = original, .next_out = packed, .avail_out = sizeof packed};
    ck_assert(deflateInit2(&stream, 1, Z_DEFLATED, 15, 1 + (int)random_below(9), 0) == Z_OK);
    while (stream.total_in < size) {
        deflateParams(&stream, (int)random_below(7), (int)random_below(Z_FIXED + 1));
        stream.avail_in = 1 + random_below(size - stream.total_in);
        deflate(&stream, random_below(2) ? Z_BLOCK : Z_SYNC_FLUSH);
    }
    ck_assert(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

START_TEST(what_zlib_packed_comes_back_whole_or_not_at_all)
{
    for (int seed = 0; seed < case_count(100); seed++) {
        random_seed(seed);
        size_t size = 1 + random_below(seed % 2 ? MOST_BYTES - 1 : 2000);
        make_original(size);
        size_t packed_size = pack(size), cut = 1 + random_below(seed % 3 ? 6 : packed_size);
        pxi_error error;
        ck_assert_msg(inflates(tiers[_i], packed_size, original, size, &error), "%s",
                      error.message);
        ck_assert(!inflates(tiers[_i], packed_size - cut, original, size, &error));
        ck_assert_str_eq(error.message, "the image data is truncated");
        ck_assert(!inflates(tiers[_i], packed_size, original, size + 1, &error));
        ck_assert_str_eq(error.message, "the image data is truncated");
        ck_assert(!inflates(tiers[_i], packed_size, original, size - 1, &error));
        ck_assert_str_eq(error.message, "it has more image data than its size allows");
        ck_assert(!inflates(tiers[_i], packed_size + 1, original, size, &error));
        ck_assert_str_eq(error.message, "it has more image data than its size allows");
        packed[packed_size - 1 - random_below(4)] ^= 1;
        ck_assert(!inflates(tiers[_i], packed_size, original, size, &error));
        ck_assert_str_eq(error.message, "bad checksum (Adler-32) of the image data");
    }
}

// The checksum is made right for whatever zlib makes of the changed stream.
START_TEST(a_changed_stream_is_refused_just_when_zlib_refuses_it)
{
    for (int seed = 0; seed < case_count(100); seed++) {
        random_seed(seed);
        size_t size = 1 + random_below(1500);
        make_original(size);
        size_t packed_size = pack(size);
        for (int change = 0; change < 100; change++) {
            // Half of the changes are to the codes at the start.
            size_t at = 2 + random_below(PXI_MIN(packed_size - 6, change % 2 ? 50 : packed_size));
            uint8_t bit = (uint8_t)(1 << random_below(8));
            packed[at] ^= bit;
            z_stream stream = {.next_in = packed + 2,
                               .avail_in = packed_size - 6,
                               .next_out = by_zlib,
                               .avail_out = sizeof by_zlib};
            ck_assert(inflateInit2(&stream, -15) == Z_OK);
            bool accepted = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_in;
            inflateEnd(&stream);
            // A refused change of a code's length may leave the bytes as they were.
            const uint8_t *bytes = accepted ? by_zlib : original;
            size_t count = accepted ? stream.total_out : size;
            uLong adler = adler32(1, bytes, count);
            for (size_t place = 1; place <= 4; place++, adler >>= 8)
                packed[packed_size - place] = (uint8_t)adler;
            ck_assert(inflates(tiers[_i], packed_size, bytes, count, NULL) == accepted);
            packed[at] ^= bit;
        }
    }
}

START_TEST(only_a_lone_code_of_one_bit_may_leave_patterns_unused)
{
    static pxi_codes codes;
    static const struct {
        uint8_t lengths[4];
        bool for_distances, for_lengths;
    } cases[] = {{{1, 2, 3, 3}, true, true},   {{1, 2, 3, 0}, false, false},
                 {{1, 2, 2, 3}, false, false}, {{1, 1, 1, 0}, false, false},
                 {{0, 1, 0, 0}, true, false},  {{0, 2, 0, 0}, false, false},
                 {{0, 0, 0, 0}, true, false}};
    for (size_t at = 0; at < PXI_COUNT(cases); at++) {
        ck_assert(pxi_build_code_table(codes.distances, PXI_ALPHABET_DISTANCES, cases[at].lengths,
                                       4) == cases[at].for_distances);
        ck_assert(pxi_build_code_table(codes.distances, PXI_ALPHABET_LENGTHS, cases[at].lengths,
                                       4) == cases[at].for_lengths);
    }
}

void add_tests(TCase *tests)
{
    int count = list_tiers(tiers);
    tcase_add_loop_test(tests, what_zlib_packed_comes_back_whole_or_not_at_all, 0, count);
    tcase_add_loop_test(tests, a_changed_stream_is_refused_just_when_zlib_refuses_it, 0, count);
    tcase_add_test(tests, only_a_lone_code_of_one_bit_may_leave_patterns_unused);
}
