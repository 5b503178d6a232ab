// Rows that were put in or taken out move everything below them. How many there are follows from
// the images' heights or from the kept pixels, and a second reading then finds where.
#include "diff/causes/local/local.h"

#include "diff/exclusion.h"

#include <stdlib.h>

#define MOST_ROWS 512 // between images of one size
#define VOTERS 32
#define RUN 8              // pixels side by side, which a voter compares
#define LEAST_VERIFIED 0.9 // of the difference

// Whether a row of a tile has the same pixels as the other image has `down` further.
static bool is_found(const pxi_tiles *kept, const pxi_kept_tile *tile, unsigned first,
                     pxi_side side, int down)
{
    pxi_point at = pxi_point_plus(pxi_tile_point(tile, first), (pxi_point){0, down});
    const pxi_kept_tile *there = pxi_tile_at(kept, at);
    if (!there || (~there->known >> pxi_tile_index(at) & 0xff))
        return false;
    for (unsigned x = 0; x < RUN; x++)
        if (pxi_colour_delta(
                pxi_tile_colour(kept, tile, side, first + x),
                pxi_tile_colour(kept, there, pxi_other_side(side), pxi_tile_index(at) + x)) > 4)
            return false;
    return true;
}

// The first pixel of a row that differs and has some detail on this side, or -1.
static int telling_row(const pxi_tiles *kept, const pxi_kept_tile *tile, pxi_side side)
{
    for (unsigned first = 0; first < PXI_TILE_PIXELS; first += PXI_KEPT_TILE) {
        if (~tile->known >> first & 0xff)
            continue;
        for (unsigned x = 1; x < RUN; x++)
            if (tile->levels[first + x] > 12 &&
                pxi_colour_delta(pxi_tile_colour(kept, tile, side, first),
                                 pxi_tile_colour(kept, tile, side, first + x)) > 12)
                return (int)first;
    }
    return -1;
}

// The distance at which most of one side's details are found further down in the other, or 0.
static int vote(const pxi_tiles *kept, pxi_side side, unsigned *most)
{
    uint8_t votes[MOST_ROWS + 1] = {0};
    unsigned voters = 0;
    int best = 0;
    // The stride is a prime, so that the first few voters come from all over the picture.
    for (size_t turn = 0; turn < PXI_MIN(kept->count, (size_t)8 * VOTERS) && voters < VOTERS;
         turn++) {
        const pxi_kept_tile *tile = &kept->all[turn * 65537 % kept->count];
        int first = telling_row(kept, tile, side);
        if (first < 0)
            continue;
        for (int down = 1; down <= MOST_ROWS; down++) {
            votes[down] += is_found(kept, tile, (unsigned)first, side, down);
            best = votes[down] > votes[best] ? down : best;
        }
        if (++voters > 4 + 4U * votes[best])
            return 0;
    }
    *most = votes[best];
    return *most >= 4 && 5 * *most >= 2 * voters ? best : 0;
}

// Gives an image's rows at the compared depth, with the pixels that the rule leaves out.
typedef struct feed {
    pxi_reader *reader;
    pxi_pixels band;
    uint32_t next; // in the band
    pxi_exclusion exclusion;
    uint8_t *row;
} feed;

typedef struct trial {
    const pxi_tiles *kept;
    const pxi_comparison *comparison;
    feed plain, beside, below; // the image without the rows, and the other in two places
} trial;

static bool open_feed(const trial *self, feed *from, const pxi_image *image, pxi_error *error)
{
    const pxi_comparison *both = self->comparison;
    bool sound =
        pxi_exclusion_open(&from->exclusion, &both->options, both->actual, both->golden, error) &&
        (from->reader = pxi_reader_open(image, error)) &&
        pxi_band_allocate(&from->band, image, pxi_band_height(image), error) &&
        (from->row = pxi_allocate(image->width, self->kept->pixel_size, error));
    from->next = from->band.height;
    return sound;
}

static bool advance(const trial *self, feed *from, pxi_error *error)
{
    if (from->next == from->band.height && !pxi_reader_read(from->reader, &from->band, error))
        return false;
    from->next = from->next < from->band.height ? from->next : 0;
    pxi_convert_row(from->row, self->kept->format, pxi_pixels_row(&from->band, from->next++),
                    from->band.format, self->kept->width);
    if (from->exclusion.next_row < self->comparison->golden->height)
        return pxi_exclusion_next_row(&from->exclusion, error);
    memset(from->exclusion.set, 0, pxi_set_words(self->kept->width) * sizeof(uint64_t));
    return true;
}

static void close_feed(feed *from)
{
    pxi_exclusion_close(&from->exclusion);
    pxi_reader_close(from->reader);
    pxi_band_free(&from->band);
    free(from->row);
}

typedef struct misfit {
    double weight;
    uint64_t pixels; // over the floor
} misfit;

static void add_misfit(const pxi_tiles *kept, const feed *one, const feed *other, misfit *sum)
{
    if (memcmp(one->row, other->row, kept->width * kept->pixel_size) == 0)
        return;
    for (size_t x = 0; x < kept->width; x++) {
        pxi_colour a = pxi_colour_load(one->row, kept->format, x);
        pxi_colour b = pxi_colour_load(other->row, kept->format, x);
        if (pxi_colour_delta(a, b) == 0 || pxi_set_has(one->exclusion.set, x) ||
            pxi_set_has(other->exclusion.set, x) || (kept->ignore_hidden && !a[3] && !b[3]))
            continue;
        sum->weight += pxi_weigh(a, b);
        sum->pixels += pxi_colour_delta(a, b) > kept->floor;
    }
}

// The row before which the images agree as they are, and from which they agree at a distance.
typedef struct seam {
    uint32_t y;
    misfit unmoved, moved; // summed over the rows above it
} seam;

// A picture of fixed height loses rows at the bottom, which count neither way.
static bool find_seam(trial *self, uint32_t count, uint32_t rows, seam *best, seam *end,
                      pxi_error *error)
{
    for (uint32_t y = 0; y < count; y++)
        if (!advance(self, &self->below, error))
            return false;
    while (end->y < rows) {
        if (!advance(self, &self->plain, error) || !advance(self, &self->beside, error) ||
            !advance(self, &self->below, error))
            return false;
        add_misfit(self->kept, &self->plain, &self->beside, &end->unmoved);
        add_misfit(self->kept, &self->plain, &self->below, &end->moved);
        end->y++;
        if (end->unmoved.weight - end->moved.weight <= best->unmoved.weight - best->moved.weight)
            *best = *end;
    }
    return true;
}

static void name(const pxi_tiles *kept, int dy, uint32_t y, pxi_cause *cause)
{
    uint32_t count = (uint32_t)abs(dy);
    cause->kind = dy > 0 ? PXI_CAUSE_ROWS_INSERTED : PXI_CAUSE_ROWS_REMOVED;
    cause->dy = dy;
    cause->box = (pxi_rectangle){0, y, kept->width, count};
    snprintf(cause->text, sizeof cause->text, "%u row%s %s", count, count == 1 ? " was" : "s were",
             dy > 0 ? "inserted" : "removed");
}

int pxi_guess_rows(const pxi_tiles *kept, const pxi_account *places,
                   const pxi_comparison *comparison)
{
    const pxi_image *actual = comparison->actual, *golden = comparison->golden;
    if (actual->width != golden->width)
        return 0;
    if (actual->height != golden->height || !kept->count)
        return (int)actual->height - (int)golden->height;
    // A move straight up or down has been verified, so it is a better guess than the votes.
    for (const pxi_cause *each = places->causes; each < places->causes + places->count; each++)
        if (each->dy && !each->dx && each->explained > 0.1)
            return each->dy;
    unsigned for_down = 0, for_up = 0;
    int down = vote(kept, PXI_GOLDEN, &for_down), up = vote(kept, PXI_ACTUAL, &for_up);
    return down && (!up || for_down >= for_up) ? down : -up;
}

bool pxi_explain_rows(const pxi_tiles *kept, const pxi_comparison *comparison, int dy,
                      pxi_account *account, pxi_error *error)
{
    const pxi_image *plain = dy > 0 ? comparison->golden : comparison->actual;
    const pxi_image *longer = dy > 0 ? comparison->actual : comparison->golden;
    uint32_t count = (uint32_t)abs(dy);
    trial self = {.kept = kept, .comparison = comparison};
    seam best = {0}, end = {0};
    bool sound = open_feed(&self, &self.plain, plain, error) &&
                 open_feed(&self, &self.beside, longer, error) &&
                 open_feed(&self, &self.below, longer, error) &&
                 find_seam(&self, count, longer->height - count, &best, &end, error);
    close_feed(&self.plain);
    close_feed(&self.beside);
    close_feed(&self.below);
    double left = best.unmoved.weight + end.moved.weight - best.moved.weight;
    // If nothing has moved, the picture has only another height.
    double explained = pxi_balance_explained((pxi_balance){end.unmoved.weight, left});
    if (!sound || explained < LEAST_VERIFIED)
        return sound;
    name(kept, dy, best.y, account->causes);
    account->causes->explained = explained;
    account->count = 1;
    account->is_complete = best.unmoved.pixels + end.moved.pixels == best.moved.pixels;
    return true;
}
