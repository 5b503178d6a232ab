// Correct programs leave samplers unbound and garbage in uniforms wherever a shader does not look.
// So a faulty input counts only if the pixel depends on it.
#include "capture/blame/suspects.h"

#include "capture/blame/inquiry.h"

#include <math.h>

enum {
    PATH_SIZE = 2 * BLAME_NAME_SIZE + 32
};

// The fixed-function pipeline draws without a unit that has no texture, and programs rely on that.
static void add_textures(struct blame_inquiry *inquiry)
{
    const struct blame_pipeline *pipeline = &inquiry->write->pipeline;
    for (int i = 0; i < pipeline->binding_count; i++) {
        struct blame_doubt doubt = {.binding = &pipeline->bindings[i]};
        doubt.fault = blame_sampling_fault(inquiry->context, doubt.binding);
        if (doubt.fault.kind && (pipeline->program_count || doubt.binding->texture))
            blame_inquiry_add(inquiry, &doubt);
    }
}

static bool is_not_finite(const struct blame_uniform *uniform, struct blame_numbers *value)
{
    (void)uniform;
    bool found = false;
    for (int i = 0; i < value->count; i++) {
        if (!isfinite(blame_number(value, i))) {
            blame_number_set(value, i, 0.5);
            found = true;
        }
    }
    return found;
}

// The upper half of a double that is not finite is not finite as a float either.
static bool has_non_finite_word(const struct blame_block *block)
{
    GLfloat word = 0;
    for (size_t at = 0; at + sizeof word <= (size_t)block->size && isfinite(word);
         at += sizeof word)
        memcpy(&word, block->data + at, sizeof word);
    return !isfinite(word);
}

// Infinity is a fair value for a limit, so it counts only if it gets into the result.
static bool is_proven(const struct blame_doubt *doubt)
{
    bool wrong = doubt->binding || !doubt->leaves_finite;
    for (int i = 0; i < doubt->own.count; i++)
        wrong |= isnan(blame_number(&doubt->own, i)) != 0;
    return wrong && doubt->matters;
}

// Without an experiment, an unbound sampler counts only where no branch could avoid it.
static bool is_likely(const struct blame_inquiry *inquiry, const struct blame_doubt *doubt)
{
    const struct blame_pipeline *pipeline = &inquiry->write->pipeline;
    return doubt->binding && (doubt->fault.kind != BLAME_NO_TEXTURE ||
                              !(blame_pipeline_mentions(inquiry->context, pipeline, "if") ||
                                blame_pipeline_mentions(inquiry->context, pipeline, "?")));
}

static void put_suspect(struct blame_text *text, const struct blame_pipeline *pipeline,
                        const struct blame_doubt *doubt)
{
    static const char *const kinds[] = {[BLAME_SOUND] = "non-finite-uniform",
                                        [BLAME_NO_TEXTURE] = "no-texture",
                                        [BLAME_INCOMPLETE] = "incomplete-texture",
                                        [BLAME_MISMATCHED] = "sampler-mismatch"};
    blame_open(text, NULL, '{');
    blame_put_text(text, "kind", kinds[doubt->fault.kind]);
    blame_put_text(text, "uniform", doubt->binding ? doubt->binding->uniform : doubt->uniform.name);
    if (doubt->binding) {
        blame_put_number(text, "texture", (double)(doubt->binding - pipeline->bindings));
        blame_put_text(text, "problem", doubt->fault.problem);
    } else {
        if (doubt->uniform.block)
            blame_put_text(text, "block", doubt->uniform.block->name);
        blame_put_uniform_value(text, "value", &doubt->own);
    }
    blame_close(text, '}');
}

void blame_put_suspects(struct blame_text *text, const struct blame_context *context,
                        const struct blame_write *write, const struct blame_sample *samples,
                        size_t count)
{
    struct blame_inquiry inquiry = {.context = context,
                                    .write = write,
                                    .doubts = is_not_finite,
                                    .doubts_block = has_non_finite_word};
    bool opaque = blame_write_is_opaque(write);
    bool culled = samples->verdict.reason && strcmp(samples->verdict.reason, "culled") == 0;
    if (!opaque)
        add_textures(&inquiry);
    if (culled)
        context->gl->Disable(GL_CULL_FACE);
    bool tried = blame_inquiry_run(&inquiry, samples, count);
    if (culled)
        context->gl->Enable(GL_CULL_FACE);
    // Without shaders, an enabled texture always counts.
    blame_put_flag(text, "suspects_tried", tried || opaque || !write->pipeline.program_count);
    blame_open(text, "suspects", '[');
    for (size_t i = 0; i < inquiry.count; i++)
        if (tried ? is_proven(&inquiry.items[i]) : is_likely(&inquiry, &inquiry.items[i]))
            put_suspect(text, &write->pipeline, &inquiry.items[i]);
    blame_close(text, ']');
    blame_inquiry_free(&inquiry);
}

static void find_path(const struct blame_uniform *uniform, char path[PATH_SIZE])
{
    if (uniform->block)
        snprintf(path, PATH_SIZE, "uniform_blocks.%s.%s", uniform->block->name, uniform->name);
    else
        snprintf(path, PATH_SIZE, "uniforms.%s", uniform->name);
}

static bool has_good_value(const struct blame_uniform *uniform, struct blame_numbers *value)
{
    char path[PATH_SIZE], start[PATH_SIZE + 2];
    find_path(uniform, path);
    snprintf(start, sizeof start, ";%s ", path);
    char *text = strstr(blame_plan.good_values, start);
    if (!text)
        return false;
    text += strlen(start);
    for (int i = 0; i < value->count; i++)
        blame_number_set(value, i, strtod(text, &text));
    return true;
}

static bool has_good_members(const struct blame_block *block)
{
    return strstr(blame_plan.good_values, block->name);
}

// The good run's texels are not at hand, so this asks whether the pixel depends on any.
static void put_texture_effect(struct blame_text *text, struct blame_inquiry inquiry, int index,
                               const struct blame_sample *samples, size_t count)
{
    const struct blame_binding *binding = &inquiry.write->pipeline.bindings[index];
    char path[32];
    snprintf(path, sizeof path, ";textures[%d]", index);
    if (!strstr(blame_plan.good_values, path) || !blame_has_stand_in(binding))
        return;
    blame_inquiry_add(&inquiry, &(struct blame_doubt){.binding = binding});
    if (blame_inquiry_run(&inquiry, samples, count))
        blame_put_flag(text, path + 1, inquiry.any_matters);
    blame_inquiry_free(&inquiry);
}

void blame_put_effects(struct blame_text *text, const struct blame_context *context,
                       const struct blame_write *write, const struct blame_sample *samples,
                       size_t count)
{
    struct blame_inquiry inquiry = {.context = context,
                                    .write = write,
                                    .doubts = has_good_value,
                                    .doubts_block = has_good_members,
                                    .with_tests = true};
    blame_inquiry_run(&inquiry, samples, count);
    blame_open(text, "effects", '{');
    // If nothing changed at all, the experiment may have failed to reach the pixel.
    for (size_t i = 0; inquiry.any_matters && i < inquiry.count; i++) {
        char path[PATH_SIZE];
        find_path(&inquiry.items[i].uniform, path);
        blame_put_flag(text, path, inquiry.items[i].matters);
    }
    for (int i = 0; samples->verdict.passes && i < write->pipeline.binding_count; i++)
        put_texture_effect(text, (struct blame_inquiry){.context = context, .write = write}, i,
                           samples, count);
    blame_close(text, '}');
    blame_inquiry_free(&inquiry);
}
