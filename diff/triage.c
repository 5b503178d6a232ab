// Labels a failure as noise or as structure, by driver mode's analysis.
#include "diff/triage.h"

static bool forgives_nothing(const pxi_options *options)
{
    return options->mode == PXI_MODE_PIXEL && options->tolerance == 0 && !options->max_pixels &&
           options->max_pixels_percent == 0;
}

// The analysis costs time wherever pixels differ. Beside a picture that does not count, and under
// an exact rule such an image has failed already.
bool pxi_triages_in_one_pass(const pxi_options *options)
{
    return options->triage && (options->picture_path || forgives_nothing(options));
}

static bool analyse_apart(pxi_comparison *comparison, pxi_error *error)
{
    const pxi_options *given = &comparison->options;
    const pxi_options options =
        PXI_OPTIONS(.mode = PXI_MODE_DRIVER, .threads = given->threads, .no_causes = true,
                    .ignore = given->ignore, .ignore_count = given->ignore_count,
                    .mask = given->mask, .ignore_hidden = given->ignore_hidden,
                    .ignore_metadata = true);
    pxi_result *found = pxi_compare(comparison->actual, comparison->golden, &options, error);
    bool analysed = found != NULL;
    for (const pxi_finding *each; (each = pxi_result_finding(found, comparison->finding_count));)
        comparison->findings[comparison->finding_count++] = *each;
    pxi_result_free(found);
    return analysed;
}

static bool label(pxi_comparison *comparison, pxi_error *error)
{
    if (!comparison->finding_count && !analyse_apart(comparison, error))
        return false;
    for (size_t left = comparison->finding_count; left > 0; left--)
        if (comparison->findings[left - 1].failed)
            comparison->structure = comparison->findings[left - 1];
    comparison->result.triage = comparison->structure.failed || pxi_fails_in_every_mode(comparison)
                                    ? PXI_TRIAGE_STRUCTURE
                                    : PXI_TRIAGE_NOISE;
    return true;
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)state;
    bool sound = comparison->result.status != PXI_STATUS_DIFFERENT || label(comparison, error);
    // Findings are a verdict's reasons, which in the other modes they are not.
    if (comparison->options.mode != PXI_MODE_DRIVER)
        comparison->finding_count = 0;
    return sound;
}

static bool wanted(const pxi_options *options)
{
    return options->triage;
}

const pxi_observer pxi_triage_observer = {.wanted = wanted, .finish = finish};

const pxi_finding *pxi_result_structure(const pxi_result *result)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && self->structure.failed ? &self->structure : NULL;
}

const char *pxi_triage_name(pxi_triage triage)
{
    static const char *const names[] = {
        [PXI_TRIAGE_NONE] = "none",
        [PXI_TRIAGE_NOISE] = "noise",
        [PXI_TRIAGE_STRUCTURE] = "structure",
    };
    return (size_t)triage < PXI_COUNT(names) ? names[triage] : "unknown";
}
