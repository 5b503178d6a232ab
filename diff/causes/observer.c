#include "diff/causes/local/local.h"

#include <inttypes.h>
#include <stdlib.h>

// Of one pixel, for a cause of the whole picture to have left nothing over.
#define MOST_LEFT 6
// Local causes that also leave something over must explain this much more than such a cause.
#define FAR_BETTER 0.15

typedef struct evidence {
    pxi_samples samples;
    pxi_tiles kept;
} evidence;

const char *pxi_cause_name(pxi_cause_kind kind)
{
    static const char *const names[PXI_CAUSE_KINDS] = {
        [PXI_CAUSE_FLIPPED_VERTICALLY] = "flipped-vertically",
        [PXI_CAUSE_FLIPPED_HORIZONTALLY] = "flipped-horizontally",
        [PXI_CAUSE_CHANNELS_SWAPPED] = "channels-swapped",
        [PXI_CAUSE_SHIFTED] = "shifted",
        [PXI_CAUSE_SRGB_LINEAR] = "srgb-linear",
        [PXI_CAUSE_PREMULTIPLIED_ALPHA] = "premultiplied-alpha",
        [PXI_CAUSE_ALPHA_ONLY] = "alpha-only",
        [PXI_CAUSE_BLANK] = "blank",
        [PXI_CAUSE_BRIGHTNESS] = "brightness",
        [PXI_CAUSE_NON_FINITE] = "non-finite",
        [PXI_CAUSE_REGION_MOVED] = "region-moved",
        [PXI_CAUSE_ROWS_INSERTED] = "rows-inserted",
        [PXI_CAUSE_ROWS_REMOVED] = "rows-removed",
        [PXI_CAUSE_COLOUR_REPLACED] = "colour-replaced",
        [PXI_CAUSE_OBJECT_MISSING] = "object-missing",
        [PXI_CAUSE_OBJECT_ADDED] = "object-added",
        [PXI_CAUSE_EDGES_ONLY] = "edges-only",
    };
    return (size_t)kind < PXI_COUNT(names) ? names[kind] : "unknown";
}

static bool wanted(const pxi_options *options)
{
    return !options->no_causes;
}

static bool begin(void *state, pxi_comparison *comparison, pxi_error *error)
{
    evidence *self = state;
    return pxi_samples_begin(&self->samples, comparison, error) &&
           pxi_tiles_begin(&self->kept, comparison, error);
}

static void see_row(void *state, const pxi_row *row)
{
    evidence *self = state;
    pxi_samples_see_row(&self->samples, row);
    pxi_tiles_see_row(&self->kept, row);
}

// Two mistakes explain the difference only together, so each is given the share of both.
static void name_suspect(const pxi_suspect *suspect, pxi_account *account)
{
    pxi_move move = suspect->move;
    pxi_cause *next = account->causes;
    if (move.vertical)
        *next++ =
            (pxi_cause){.kind = PXI_CAUSE_FLIPPED_VERTICALLY, .text = "the picture is upside down"};
    if (move.horizontal)
        *next++ = (pxi_cause){.kind = PXI_CAUSE_FLIPPED_HORIZONTALLY,
                              .text = "the picture is mirrored left to right"};
    if (move.dx || move.dy) {
        next->kind = PXI_CAUSE_SHIFTED;
        pxi_cause_set_move(next++, "the picture", move.dx, move.dy);
    }
    if (suspect->left_over)
        *next++ = suspect->cause;
    for (; account->causes + account->count < next; account->count++)
        account->causes[account->count].explained = pxi_balance_explained(suspect->balance);
    account->is_complete = suspect->worst_left <= MOST_LEFT;
}

// Suspects that fit equally are rival accounts of the same pixels, so only one is named.
static bool explain_whole(const pxi_samples *samples, const pxi_comparison *comparison,
                          pxi_account *account, pxi_error *error)
{
    pxi_suspects *suspects = pxi_allocate(1, sizeof *suspects, error);
    if (!suspects)
        return false;
    pxi_suspects_screen(samples, comparison->options.threads, suspects);
    bool sound = !suspects->count ||
                 pxi_suspects_confirm(suspects, comparison, samples->total_weight, error);
    const pxi_suspect *best = NULL;
    for (const pxi_suspect *next = suspects->of; next < suspects->of + suspects->count; next++) {
        double explained = pxi_balance_explained(next->balance);
        double margin = explained == 1 ? 0 : PXI_CLEARLY_BETTER;
        if (explained >= pxi_suspect_needs(next) &&
            (!best || explained > pxi_balance_explained(best->balance) + margin))
            best = next;
    }
    if (best)
        name_suspect(best, account);
    free(suspects);
    return sound;
}

// Edges do not count here, because they say least.
static double share_of(const pxi_account *account)
{
    double share = 0;
    for (const pxi_cause *each = account->causes; each < account->causes + account->count; each++)
        if (each->kind != PXI_CAUSE_EDGES_ONLY)
            share = each->explained + (each->box.width ? share : 0);
    return share;
}

// Rows would explain the same where the lowest thing in a picture has moved down.
static bool is_one_part(const pxi_account *account, const pxi_comparison *comparison)
{
    return account->is_complete && account->count == 1 &&
           account->causes->box.width < comparison->result.width;
}

typedef struct accounts {
    pxi_account whole, places, rows;
} accounts;

// The simplest account is preferred, unless another explains clearly more. NULL on an error.
static const pxi_account *choose_account(const evidence *self, const pxi_comparison *comparison,
                                         accounts *all, pxi_error *error)
{
    const pxi_account *best = &all->whole;
    bool resized = comparison->result.status == PXI_STATUS_SIZE_MISMATCH;
    int rows = resized ? pxi_guess_rows(&self->kept, &all->places, comparison) : 0;
    if (rows && !pxi_explain_rows(&self->kept, comparison, rows, &all->rows, error))
        return NULL;
    if (all->rows.count)
        return &all->rows;
    if (!explain_whole(&self->samples, comparison, &all->whole, error))
        return NULL;
    if (share_of(best) > 1 - PXI_CLEARLY_BETTER || comparison->result.non_finite_pixels)
        return best;
    if (!pxi_explain_places(&self->kept, self->samples.total_weight, &all->places, error))
        return NULL;
    double lead = all->places.is_complete ? PXI_CLEARLY_BETTER : FAR_BETTER;
    if (!best->count || share_of(&all->places) > share_of(best) + lead)
        best = &all->places;
    if (resized || is_one_part(best, comparison) ||
        !(rows = pxi_guess_rows(&self->kept, &all->places, comparison)))
        return best;
    if (!pxi_explain_rows(&self->kept, comparison, rows, &all->rows, error))
        return NULL;
    double margin = best == &all->whole ? PXI_CLEARLY_BETTER : -PXI_CLEARLY_BETTER;
    bool is_better = all->rows.is_complete || share_of(&all->rows) > share_of(best) + margin;
    return all->rows.count && is_better ? &all->rows : best;
}

// This one is a fact, so it is named however little it explains.
static void name_non_finite(pxi_comparison *comparison, double share)
{
    uint64_t count = comparison->result.non_finite_pixels;
    pxi_cause *cause = &comparison->causes[comparison->cause_count++];
    *cause = (pxi_cause){.kind = PXI_CAUSE_NON_FINITE, .explained = fmin(share, 1)};
    snprintf(cause->text, sizeof cause->text,
             "%" PRIu64 " pixel%s NaN or infinite in one image only", count,
             count == 1 ? " is" : "s are");
}

static void publish(const evidence *self, const pxi_account *account, pxi_comparison *comparison)
{
    pxi_result *result = &comparison->result;
    for (size_t index = 0; index < account->count; index++) {
        comparison->causes[index] = account->causes[index];
        comparison->causes[index].explained = fmin(account->causes[index].explained, 1);
    }
    comparison->cause_count = account->count;
    if (result->non_finite_pixels)
        name_non_finite(comparison, (double)result->non_finite_pixels * PXI_HEAVIEST /
                                        self->samples.total_weight);
    pxi_cause_kind first = comparison->causes->kind;
    bool explains_size = result->status != PXI_STATUS_SIZE_MISMATCH ||
                         first == PXI_CAUSE_ROWS_INSERTED || first == PXI_CAUSE_ROWS_REMOVED;
    bool explains_pixels = (account->count && account->is_complete) ||
                           result->non_finite_pixels == result->differing_pixels;
    result->fully_explained = explains_pixels && explains_size && !comparison->metadata_count &&
                              !*comparison->mismatch.message;
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    const evidence *self = state;
    if (comparison->result.passed || self->samples.total_weight == 0)
        return true;
    if (self->kept.lacks_memory)
        return pxi_fail_memory(error);
    accounts *all = pxi_allocate(1, sizeof *all, error);
    const pxi_account *best = all ? choose_account(self, comparison, all, error) : NULL;
    bool sound = best != NULL;
    if (sound)
        publish(self, best, comparison);
    free(all);
    return sound;
}

static void release(void *state)
{
    evidence *self = state;
    pxi_samples_release(&self->samples);
    pxi_tiles_release(&self->kept);
}

const pxi_observer pxi_causes_observer = {
    .wanted = wanted,
    .state_size = sizeof(evidence),
    .begin = begin,
    .see_row = see_row,
    .finish = finish,
    .release = release,
};
