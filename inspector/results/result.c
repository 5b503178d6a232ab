#include "inspector/results/result.h"

#define IS_A_CHANGE "it is a change between revisions, which git keeps or reverts"
#define HAS_NO_GOLDEN "it is held to its test's reference, so it has no golden"

const char *file_role_name(unsigned role)
{
    return NAME_AT(role, "actual", "golden", "mask", "diff", "repeat", "repeat_diff", "log", "shot",
                   "last_picture", "still_changing");
}

const char *golden_change_name(unsigned change)
{
    return NAME_AT(change, "none", "changed", "added", "removed", "renamed");
}

static ENUM_SCHEMA(golden_change, golden_change_name);

static SCHEMA(animation_frame, {"name", VALUE(animation_frame, animation)},
              {"frame", VALUE(animation_frame, number)});

static SCHEMA(program_run, {"command", VALUE(program_run, command), IF_SET},
              {"renderer", VALUE(program_run, renderer), IF_SET},
              {"seconds", VALUE(program_run, seconds), ONLY_IF(program_run, has_seconds)},
              {"output", VALUE(program_run, output), IF_SET},
              {"steps", LIST(program_run, steps, played_step), IF_SET},
              {"messages", LIST(program_run, messages, api_message), IF_SET},
              {"memory", LIST(program_run, memory, memory_finding),
               ONLY_IF(program_run, has_memory_check)},
              {"budget", LIST(program_run, budget, budget_check), ONLY_IF(program_run, has_budget)},
              {NESTED(program_run, threads, thread_report)},
              {"variation", NESTED(program_run, variation, variation_set), IF_SET},
              {"fast_forward", POINTER(program_run, fast_forward, forward_report), IF_SET},
              {"profile", VALUE(program_run, profile), IF_SET});

SCHEMA(run_outcome, {NESTED(run_outcome, verdict, verdict)},
       {NESTED(run_outcome, run, program_run)});

static SCHEMA(new_image, {"width", VALUE(new_image, width)}, {"height", VALUE(new_image, height)},
              {"blank", VALUE(new_image, is_blank)},
              {"renderer", VALUE(new_image, renderer), IF_SET});

static SCHEMA(repeat_difference, {NESTED(repeat_difference, compared, comparison)},
              {"run", VALUE(repeat_difference, run)});

static bool read_result(void *value, json_t *json, pxi_error *error)
{
    if (!json_is_object(json))
        return false;
    if (!verdict_is_sound(json))
        return pxi_fail(error, "the status, failures and verdict of '%s' do not agree",
                        json_get_text(json, "name"));
    if (!schema_read_fields(&test_result_schema, value, json, error))
        return false;
    // Unknown keys reach the report's page unchecked. So refuse any that belong to a comparison,
    // which would be left over here if the comparison was incomplete.
    for (const field *each = comparison_schema.fields; each->type; each++)
        if (json_object_get(json, each->key))
            return pxi_fail(error, "\"compared_pixels\" is missing");
    return true;
}

const schema test_result_schema = {
    sizeof(test_result),
    FIELDS({"name", VALUE(test_result, name)}, {NESTED(test_result, verdict, verdict)},
           {"test", VALUE(test_result, test), IF_SET},
           {"case", VALUE(test_result, case_name), IF_SET},
           {"asset", VALUE(test_result, asset), IF_SET},
           {"matrix", MAP(test_result, matrix, named_text), IF_SET},
           {"animation", POINTER(test_result, frame, animation_frame), IF_SET},
           {"change", NESTED(test_result, change, golden_change), IF_SET},
           {"renamed_from", VALUE(test_result, renamed_from), IF_SET},
           {"renamed_to", VALUE(test_result, renamed_to), IF_SET},
           {"layer", VALUE(test_result, layer), IF_SET},
           {"golden", VALUE(test_result, golden), IF_SET},
           {"reference", VALUE(test_result, reference), IF_SET},
           {POINTER(test_result, compared, comparison), .sign = "compared_pixels"},
           {POINTER(test_result, uncompared, new_image), .sign = "blank"},
           {"alternative", VALUE(test_result, alternative), IF_SET},
           {"golden_variant", VALUE(test_result, golden_variant), IF_SET},
           {"predates_common", VALUE(test_result, predates_common), IF_SET},
           {"auto_mode", VALUE(test_result, has_auto_mode), IF_SET},
           {"expected_wrong", VALUE(test_result, expected_wrong), IF_SET},
           {"known_wrong", VALUE(test_result, known_wrong), IF_SET},
           {"repeat", POINTER(test_result, repeat, repeat_difference), IF_SET},
           {NESTED(test_result, run, program_run)},
           {"explanation", VALUE(test_result, explanation), IF_SET},
           {"files", TABLE(test_result, files, file_role_name), IF_SET},
           {"actual_sha256", VALUE(test_result, actual_sha256), IF_SET},
           {"goldens_sha256", MAP(test_result, goldens_sha256, named_text),
            ONLY_IF(test_result, has_goldens_sha256)},
           {"test_sha256", VALUE(test_result, test_sha256), IF_SET},
           {"asset_sha256", VALUE(test_result, asset_sha256), IF_SET},
           {"rerun", VALUE(test_result, rerun), IF_SET},
           {"approve", VALUE(test_result, approve), IF_SET},
           {"approve_known_wrong", VALUE(test_result, approve_known_wrong), IF_SET},
           {"confirm", VALUE(test_result, confirm), IF_SET},
           {"refresh", VALUE(test_result, refresh), IF_SET},
           {"remove", VALUE(test_result, remove), IF_SET},
           {"variant", VALUE(test_result, variant), IF_SET},
           {"checkout", POINTER(test_result, checkout, checkout), IF_SET},
           {"earlier", VALUE(test_result, is_earlier), IF_SET}, {VALUE(test_result, other_keys)}),
    .read = read_result};

// Only a file that is being refused, or reported as an orphan, has a name that needs mending.
test_result result_new(const char *name)
{
    char *shown = text_as_utf8(name);
    for (char *letter = shown; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    test_result self = {.name = must_format("%s%s", shown, pxi_is_inner_path(shown) ? "" : "_")};
    free(shown);
    return self;
}

test_result result_take(test_result *from)
{
    test_result taken = *from;
    *from = (test_result){0};
    return taken;
}

void results_move(result_list *to, result_list *from)
{
    FOR_EACH (const test_result, result, *from)
        LIST_ADD(*to, *result);
    free(from->items);
    *from = (result_list){0};
}

void result_adopt_outcome(test_result *self, const run_outcome *outcome, unsigned except)
{
    verdict_adopt(&self->verdict, &outcome->verdict, except);
    RELEASE(program_run, &self->run);
    COPY(program_run, &self->run, &outcome->run);
}

bool result_has_caveat(const test_result *self)
{
    return result_matches(self) && (self->alternative || self->golden_variant);
}

bool result_is_expected_wrong(const test_result *self)
{
    return self->expected_wrong || result_status_of(self) == STATUS_EXPECTED_FAILURE;
}

bool result_needs_review(const test_result *self)
{
    return !result_passes(self) || result_is_expected_wrong(self);
}

const char *result_renderer(const test_result *self)
{
    const char *of_image = self->compared     ? self->compared->renderer
                           : self->uncompared ? self->uncompared->renderer
                                              : NULL;
    return of_image ? of_image : or_empty(self->run.renderer);
}

// Why its image may not be stored at all, or NULL.
static const char *obstacle_to_storing(const test_result *self)
{
    static const struct {
        result_status failure;
        const char *obstacle;
    } obstacles[] = {
        {STATUS_CRASHED, "its program crashed, so the image may be unfinished"},
        {STATUS_TIMED_OUT, "its program timed out, so the image may be unfinished"},
        {STATUS_ERROR, "it could not be checked"},
        {STATUS_UNSTABLE, "it changes from run to run"},
        {STATUS_MISSING,
         "nothing made this image; --remove deletes its golden, as 'pixinspect prune' does"},
        {STATUS_UNEXPECTED_PASS, "it matches its golden; remove its 'expect-fail'"},
        {STATUS_UNEXPECTED_SKIP, "it was skipped"},
        {STATUS_NOT_RUN, "it was not run"},
    };
    if (self->change)
        return IS_A_CHANGE;
    for (size_t index = 0; index < PXI_COUNT(obstacles); index++)
        if (result_has(self, obstacles[index].failure))
            return obstacles[index].obstacle;
    return result_status_of(self) == STATUS_SKIPPED ? "it was skipped" : NULL;
}

static const char *obstacle_unless_kept(const test_result *self)
{
    return self->actual_sha256 ? NULL : "its image was not kept";
}

const char *result_approval_obstacle(const test_result *self)
{
    if (self->reference)
        return HAS_NO_GOLDEN;
    if (obstacle_to_storing(self))
        return obstacle_to_storing(self);
    if (result_status_of(self) == STATUS_RENDERED)
        return "its golden is optional; remove 'golden: optional' and run it again";
    if (result_is_expected_wrong(self))
        return "it is expected to be wrong; pin it with --known-wrong, or remove its 'expect-fail' "
               "and run it again";
    if (!result_differs(self) && !result_has(self, STATUS_NEW))
        return "its pixels passed, so the golden stays as it is";
    return obstacle_unless_kept(self);
}

const char *result_pinning_obstacle(const test_result *self)
{
    if (obstacle_to_storing(self))
        return obstacle_to_storing(self);
    if (!result_is_expected_wrong(self))
        return "--known-wrong is for an image that differs from its golden under 'expect-fail'";
    return obstacle_unless_kept(self);
}

const char *result_removal_obstacle(const test_result *self)
{
    if (self->change)
        return IS_A_CHANGE;
    if (self->reference)
        return HAS_NO_GOLDEN;
    if (!result_has(self, STATUS_MISSING))
        return "it is not missing, so its golden stays";
    // Only a program that failed to make what its test asks for gives a case's image a reason.
    if (self->verdict.failures != STATUS_BIT(STATUS_MISSING) || !self->golden ||
        (self->case_name && self->verdict.reason))
        return "its program did not run as its test asks, so the image may still be wanted";
    return self->has_goldens_sha256 ? NULL : "only 'pixinspect prune' can tell if it is unused";
}
