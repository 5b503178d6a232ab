// Shapes that have stayed where they were, and changed colour.
#include "diff/causes/local/local.h"

#define LEAST_TINTED 64 // pixels

static float dot(pxi_colour a, pxi_colour b)
{
    return pxi_colour_sum(a * b);
}

// How far a colour lies from the nearest multiple of `line`, from `least` to `most` times it.
static float off_line(pxi_colour colour, pxi_colour line, float least, float most)
{
    float times = dot(colour, line) / dot(line, line);
    return pxi_colour_delta(colour, line * PXI_MIN(PXI_MAX(times, least), most));
}

static bool is_whole(const pxi_hypothesis *self, pxi_spot spot)
{
    float slack = fminf(2, pxi_colour_delta(self->from, self->to) / 4);
    return pxi_colour_delta(spot.of[PXI_GOLDEN], self->from) <= slack &&
           pxi_colour_delta(spot.of[PXI_ACTUAL], self->to) <= slack;
}

// A pixel that the shape covers in part has changed by that part of the whole change, and so
// cannot have been any colour at all before.
static float doubt_colour(const pxi_hypothesis *self, const pxi_tiles *kept, pxi_point at)
{
    pxi_spot spot = pxi_spot_at(kept, at);
    if (is_whole(self, spot))
        return 0;
    pxi_colour change = spot.of[PXI_ACTUAL] - spot.of[PXI_GOLDEN], whole = self->to - self->from;
    float rest = 1 - PXI_MIN(dot(change, whole) / dot(whole, whole), 1);
    // Text is given a little more or less coverage to suit its colour.
    float slack =
        2.5F + fminf(pxi_colour_delta(self->from, self->to) / 20, pxi_spot_delta(spot) / 4);
    return off_line(change, whole, 0, 1) > slack ||
           pxi_colour_delta(spot.of[PXI_GOLDEN], self->from) > 2 + slack + 255 * rest;
}

typedef struct surroundings {
    const pxi_hypothesis *change;
    double length;
    double alike;   // of one of the two colours: the shape has then grown or shrunk
    double in_line; // on the line through them: it may then only cover more or less of its pixels
} surroundings;

static void add_neighbour(void *context, const pxi_spot *inside, const pxi_spot *outside)
{
    (void)inside;
    surroundings *self = context;
    pxi_colour from = self->change->from, to = self->change->to, beside = outside->of[PXI_GOLDEN];
    self->length++;
    self->alike += pxi_colour_delta(beside, from) <= 2 || pxi_colour_delta(beside, to) <= 2;
    self->in_line += off_line(beside - from, to - from, -INFINITY, INFINITY) <= 6;
}

static bool suits(const pxi_hypothesis *self, const pxi_place *place)
{
    size_t whole = 0;
    for (size_t index = 0; index < place->probe_count; index++)
        whole += is_whole(self, pxi_spot_at(place->kept, place->probes[index]));
    surroundings around = {.change = self};
    pxi_place_outline(place, add_neighbour, &around);
    double solidity = pxi_place_solidity(place);
    if (around.alike > 0.1 * around.length)
        return false;
    if (4 * whole >= place->probe_count && solidity >= 0.15)
        return true;
    // Thin strokes, such as text, cover few pixels wholly.
    return solidity <= 0.5 && around.in_line <= 0.25 * around.length &&
           pxi_place_peak(place) >= PXI_HEAVIEST;
}

static void describe_colour(const pxi_tiles *kept, pxi_point at, pxi_side side, double stored[4],
                            char text[static 10])
{
    pxi_colour colour = pxi_tile_stored(kept, pxi_tile_at(kept, at), side, pxi_tile_index(at));
    pxi_colour_store(colour, kept->format, stored);
    pxi_colour shown = pxi_colour_round(pxi_colour_clamp(colour, 0, 255));
    snprintf(text, 10, "#%02x%02x%02x%02x", (uint8_t)shown[0], (uint8_t)shown[1], (uint8_t)shown[2],
             (uint8_t)shown[3]);
    if (shown[3] == 255)
        text[7] = '\0';
}

bool pxi_propose_colour(const pxi_place *place, pxi_hypothesis *found)
{
    pxi_spot peak = pxi_spot_at(place->kept, place->peak);
    found->from = peak.of[PXI_GOLDEN];
    found->to = peak.of[PXI_ACTUAL];
    found->doubt = doubt_colour;
    found->most_doubt = 0.05;
    found->suits = suits;
    if (pxi_spot_delta(peak) <= 1)
        return false;
    found->is_weak = place->pixels < LEAST_TINTED || pxi_place_solidity(place) < 0.15;
    pxi_cause *cause = &found->suspect.cause;
    char from[10], to[10];
    describe_colour(place->kept, place->peak, PXI_GOLDEN, cause->golden_colour, from);
    describe_colour(place->kept, place->peak, PXI_ACTUAL, cause->colour, to);
    cause->kind = PXI_CAUSE_COLOUR_REPLACED;
    pxi_suspect_describe(&found->suspect, "the colour %s has become %s", from, to);
    return true;
}

static pxi_pixel_pair stored_pair(const pxi_tiles *kept, pxi_point at)
{
    const pxi_kept_tile *tile = pxi_tile_at(kept, at);
    return (pxi_pixel_pair){pxi_tile_stored(kept, tile, PXI_ACTUAL, pxi_tile_index(at)),
                            pxi_tile_stored(kept, tile, PXI_GOLDEN, pxi_tile_index(at))};
}

static float doubt_brightness(const pxi_hypothesis *self, const pxi_tiles *kept, pxi_point at)
{
    pxi_pixel_pair pixel = stored_pair(kept, at);
    return self->suspect.left_over(&self->suspect, pixel) >
           pxi_weigh(pixel.actual, pixel.golden) / 4;
}

// Noise too is brighter wherever it is brighter, but not over a whole surface.
static bool is_a_surface(const pxi_hypothesis *self, const pxi_place *place)
{
    (void)self;
    return pxi_place_solidity(place) >= 0.5;
}

bool pxi_propose_brightness(const pxi_place *place, pxi_hypothesis *found)
{
    if (place->pixels < LEAST_TINTED || !is_a_surface(found, place))
        return false;
    pxi_pixel_pair pixels[PXI_PROBES];
    pxi_colour lowest = pxi_colour_all(INFINITY), highest = -lowest;
    for (size_t index = 0; index < place->probe_count; index++) {
        pixels[index] = stored_pair(place->kept, place->probes[index]);
        lowest = pxi_colour_min(lowest, pixels[index].golden);
        highest = pxi_colour_max(highest, pixels[index].golden);
    }
    if (pxi_colour_delta(lowest, highest) < 8)
        return false;
    found->suspect = pxi_suspect_of(PXI_CAUSE_BRIGHTNESS, place->kept->format);
    found->doubt = doubt_brightness;
    found->suits = is_a_surface;
    found->is_weak = true;
    found->most_doubt = 0.15;
    pxi_suspect_brightness(pixels, place->probe_count, "a part", &found->suspect);
    return pxi_balance_explained(found->suspect.balance) >= PXI_LEAST_EXPLAINED;
}
