// Finding the cause of a failure. One that holds for the whole picture takes three stages:
//   samples.c               keeps a few patches around differences during the one pass
//   suspects.c, shift.c,    propose what would turn the golden into the actual image, and drop
//   brightness.c,           what the patches contradict
//   together.c
//   confirm.c               reads the images again to measure the rest
// Those that hold in one place are in local/, and observer.c chooses between the two accounts.
#pragma once

#include "diff/colour.h"
#include "diff/comparison.h"

#include <stdlib.h>

// The "difference" that a cause explains is the sum of this weight over the pixels. The cap keeps
// a loose fit from claiming large deltas, and a few flipped edge pixels from hiding a faint cause.
#define PXI_HEAVIEST 24
#define PXI_ROUNDING_WEIGHT 0.25F

static inline float pxi_weight(float delta)
{
    return delta <= 1 ? delta * PXI_ROUNDING_WEIGHT : PXI_MIN(delta, PXI_HEAVIEST);
}

// The same in whole quarters, for the deltas of one block of an 8-bit row.
#define PXI_QUARTERS 4

static inline uint8_t pxi_quarters_of(uint8_t level)
{
    uint8_t capped = PXI_MIN(level, PXI_HEAVIEST);
    return capped > 1 ? (uint8_t)(capped * PXI_QUARTERS) : capped;
}

static inline uint16_t pxi_quarters_in_block(const uint8_t *levels)
{
    uint16_t sum = 0;
    for (size_t x = 0; x < PXI_BLOCK; x++)
        sum += pxi_quarters_of(levels[x]);
    return sum;
}

// Of the difference, for a cause to be named.
#define PXI_LEAST_EXPLAINED 0.7
// For a shift of a few pixels. Each of a renderer's passes moves the picture anew, so some parts
// of it have gone further than others.
#define PXI_LEAST_NUDGED 0.6
#define PXI_LONGEST_NUDGE 4

// To be preferred, a later suspect must explain this much more of the difference, or all of it.
#define PXI_CLEARLY_BETTER 0.02

#define PXI_LONGEST_SHIFT 32
#define PXI_PATCHES 24
#define PXI_PATCH_CORE 8 // the part of a patch that stays inside it under any shift
#define PXI_PATCH_WIDTH (2 * (PXI_LONGEST_SHIFT + PXI_PATCH_CORE))
#define PXI_PATCH_HEIGHT (PXI_LONGEST_SHIFT + PXI_PATCH_CORE)

// The pixels beside and below a differing one, since those above have gone by when it is found.
typedef struct pxi_patch {
    pxi_rectangle box; // grows downwards as rows arrive
    uint32_t anchor;   // the differing pixel's column in the patch's first row
    double replaced_at;
    uint8_t *actual, *golden; // rows of PXI_PATCH_WIDTH pixels at the compared depth
    bool skipped[PXI_PATCH_HEIGHT][PXI_PATCH_WIDTH];
    // The golden pixels that each flip, and both, would bring to the first row. The last two are in
    // reverse order.
    uint8_t *from_below, *from_across, *from_opposite;
    bool has_from_below;
} pxi_patch;

typedef struct pxi_samples {
    uint32_t width, height;
    pxi_format format;
    bool ignore_hidden, skips;
    double total_weight; // at least the true sum
    uint64_t random;
    uint32_t *block_weights;
    uint8_t *memory;
    pxi_patch *patches;
} pxi_samples;

bool pxi_samples_begin(pxi_samples *self, const pxi_comparison *comparison, pxi_error *error);
void pxi_samples_see_row(pxi_samples *self, const pxi_row *row);
void pxi_samples_release(pxi_samples *self);

// Whether the rule leaves this pixel out.
static inline bool pxi_row_skips(const pxi_row *row, size_t x, bool ignore_hidden)
{
    return (row->excluded && pxi_set_has(row->excluded, x)) ||
           (ignore_hidden && row->differs && pxi_set_has(row->hidden, x));
}

static inline pxi_colour pxi_patch_pixel(const pxi_samples *samples, const uint8_t *side, size_t x,
                                         size_t y)
{
    return pxi_colour_load(side, samples->format, y * PXI_PATCH_WIDTH + x);
}

float pxi_delta_past_white(pxi_colour a, pxi_colour b);

PXI_INLINE float pxi_weigh(pxi_colour a, pxi_colour b)
{
    float delta = pxi_colour_delta(a, b);
    if (delta > 1 && pxi_colour_largest(pxi_colour_abs(b)) > 255)
        delta = pxi_delta_past_white(a, b);
    return pxi_weight(delta);
}

// The weight of some pixels' difference, and what is left of it if a suspect is guilty.
typedef struct pxi_balance {
    double before, after;
} pxi_balance;

static inline double pxi_balance_explained(pxi_balance balance)
{
    return balance.before > 0 ? 1 - balance.after / balance.before : 0;
}

typedef struct pxi_pixel_pair {
    pxi_colour actual, golden;
} pxi_pixel_pair;

#define PXI_MOST_PAIRS ((size_t)PXI_PATCHES * 32)

// Flips, or else a shift.
typedef struct pxi_move {
    bool vertical, horizontal;
    int dx, dy;
} pxi_move;

// It moves the pixels, changes their colours, or both.
typedef struct pxi_suspect {
    pxi_move move;
    pxi_cause cause; // of the change of colour
    // The weight of what is left at one pixel. NULL if the colours stay.
    float (*left_over)(const struct pxi_suspect *self, pxi_pixel_pair pixel);
    pxi_colour gain, offset;
    uint8_t order[4];
    bool reversed;       // it is the golden that had the change applied
    bool rounds;         // to whole steps, as an 8-bit image does
    float ceiling;       // where values clip
    float curve[2][256]; // a transfer function and its inverse, at whole steps
    float exponent;      // of that function, or 0 for sRGB's own
    pxi_balance balance;
    float worst_left; // the greatest weight that it leaves at one pixel, once it is confirmed
} pxi_suspect;

pxi_suspect pxi_suspect_of(pxi_cause_kind kind, pxi_format format);

static inline double pxi_suspect_needs(const pxi_suspect *suspect)
{
    int length = abs(suspect->move.dx) + abs(suspect->move.dy);
    return length && length <= PXI_LONGEST_NUDGE && !suspect->left_over ? PXI_LEAST_NUDGED
                                                                        : PXI_LEAST_EXPLAINED;
}

// Causes that hold together.
typedef struct pxi_account {
    pxi_cause causes[PXI_MOST_CAUSES];
    size_t count;
    bool is_complete; // they leave nothing over but rounding
} pxi_account;

// At most one of each kind and one of two kinds, in order of preference.
typedef struct pxi_suspects {
    pxi_suspect of[PXI_CAUSE_KINDS];
    size_t count;
} pxi_suspects;

void pxi_suspects_screen(const pxi_samples *samples, unsigned threads, pxi_suspects *suspects);
// These fill in the best of their kind, with its balance on the samples.
void pxi_suspect_shift(const pxi_samples *samples, pxi_suspect *suspect);
void pxi_suspect_brightness(const pxi_pixel_pair *pixels, size_t count, const char *subject,
                            pxi_suspect *suspect);
// These return false if none is worth confirming.
bool pxi_suspect_colours(const pxi_samples *samples, const pxi_pixel_pair *pixels, size_t count,
                         pxi_suspect *suspect);
bool pxi_suspect_together(const pxi_samples *samples, pxi_suspect *suspect);
// Sets the balance of one that does not move pixels.
void pxi_suspect_try(pxi_suspect *suspect, const pxi_pixel_pair *pixels, size_t count);

// Sets each suspect's balance over the whole images.
bool pxi_suspects_confirm(pxi_suspects *suspects, const pxi_comparison *comparison,
                          double total_weight, pxi_error *error);

// Sets dx, dy and the text, which says that `subject` has moved.
void pxi_cause_set_move(pxi_cause *cause, const char *subject, int dx, int dy);
// In the units of `format`.
void pxi_colour_store(pxi_colour colour, pxi_format format, double stored[4]);

#define pxi_suspect_describe(suspect, ...) \
    snprintf((suspect)->cause.text, sizeof(suspect)->cause.text, __VA_ARGS__)
