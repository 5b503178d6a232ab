// Finds the texel that a draw read for a pixel, without understanding its shaders. The draw is made
// again with a plain stand-in for the texture, and the part of the stand-in whose value shows in
// the result is halved until one texel is left.
#include "capture/blame/arguments.h"
#include "capture/blame/replay.h"

#include <math.h>

// An untried draw that changed nothing counts only if it looks like a full-screen pass.
enum {
    MAX_PASS_VERTICES = 6
};

struct search {
    const struct blame_replay *replay;
    const struct blame_binding *binding;
    struct blame_image stand_in;
    GLuint framebuffer;
    struct blame_value low, high;
    struct blame_outcome plain; // with the whole stand-in low
};

static GLenum choose_values(struct search *search, const struct blame_tracked *source)
{
    enum blame_encoding encoding = source->probes[0].last.encoding;
    if (source->image.aspect == GL_DEPTH) {
        search->low = (struct blame_value){BLAME_DEPTH_FIXED, {0.0625}};
        search->high = (struct blame_value){BLAME_DEPTH_FIXED, {1}};
        return GL_DEPTH_COMPONENT24;
    }
    if (encoding == BLAME_INT || encoding == BLAME_UINT) {
        search->low = (struct blame_value){encoding, {0}};
        search->high = (struct blame_value){encoding, {101, 67, 35, 127}};
        return encoding == BLAME_INT ? GL_RGBA8I : GL_RGBA8UI;
    }
    // The two point in different directions, in case they are taken for normals.
    search->low = (struct blame_value){BLAME_FLOAT, {0.0625, 0.25, 0.125, 0.75}};
    search->high = (struct blame_value){BLAME_FLOAT, {0.875, 0.625, 1, 1}};
    return GL_RGBA8;
}

// With the binding's unit active. Leaves the stand-in bound there.
static void create_stand_in(struct search *search, const struct blame_tracked *source)
{
    static const GLenum inherited[] = {GL_TEXTURE_MIN_FILTER,   GL_TEXTURE_MAG_FILTER,
                                       GL_TEXTURE_WRAP_S,       GL_TEXTURE_WRAP_T,
                                       GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_COMPARE_FUNC};
    const struct blame_context *context = search->replay->context;
    struct blame_image *image = &search->stand_in;
    *image = source->image;
    image->level = 0;
    GLenum format = choose_values(search, source), target = image->target;
    GLint values[HOOK_COUNT(inherited)] = {0};
    size_t count = image->samples ? 0 : HOOK_COUNT(inherited);
    for (size_t i = 0; i < count; i++)
        context->GetTexParameteriv(target, inherited[i], &values[i]);
    context->GenTextures(1, &image->name);
    context->gl->BindTexture(target, image->name);
    if (image->samples)
        context->TexStorage2DMultisample(target, image->samples, format, image->width,
                                         image->height, GL_TRUE);
    else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE ||
             target == GL_TEXTURE_CUBE_MAP)
        context->TexStorage2D(target, 1, format, image->width, image->height);
    else
        context->TexStorage3D(target, 1, format, image->width, image->height, image->layers);
    for (size_t i = 0; i < count; i++)
        context->TexParameteri(target, inherited[i], values[i]);
}

static bool wrap_stand_in(struct search *search)
{
    const struct blame_context *context = search->replay->context;
    context->gl->GenFramebuffers(1, &search->framebuffer);
    context->gl->BindFramebuffer(GL_FRAMEBUFFER, search->framebuffer);
    blame_image_attach(context, &search->stand_in, blame_image_attachment(&search->stand_in));
    if (search->stand_in.aspect != GL_COLOR) {
        context->DrawBuffers(1, &(GLenum){GL_NONE});
        context->gl->ReadBuffer(GL_NONE);
    }
    return context->gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static void fill(const struct search *search, const struct blame_value *value, const GLint box[4])
{
    search->replay->context->gl->BindFramebuffer(GL_FRAMEBUFFER, search->framebuffer);
    blame_fill(search->replay->context, 0, value, box);
}

// How much the result moves when this part of the stand-in goes high.
static double influence(const struct search *search, const GLint box[4])
{
    fill(search, &search->high, box);
    struct blame_outcome outcome = blame_replay_run(search->replay);
    fill(search, &search->low, box);
    double sum = 0;
    for (int i = 0; i < search->replay->plane_count; i++) {
        for (int channel = 0; channel < 4; channel++) {
            double now = outcome.values[i].channels[channel];
            double plain = search->plain.values[i].channels[channel];
            if (isfinite(now) && isfinite(plain))
                sum += now > plain ? now - plain : plain - now;
            else
                sum += now != plain && !(isnan(now) && isnan(plain));
        }
    }
    return sum;
}

static bool bisect(struct search *search, struct blame_point expected, struct blame_point *found)
{
    GLint box[4] = {0, 0, search->stand_in.width, search->stand_in.height};
    fill(search, &search->low, box);
    search->plain = blame_replay_run(search->replay);
    // Of the many texels that a filter reads, this one saves running the program again.
    *found = expected;
    if (influence(search, (GLint[]){expected.x, expected.y, 1, 1}) > 0)
        return true;
    if (influence(search, box) == 0)
        return false;
    while (box[2] > 1 || box[3] > 1) {
        int axis = box[3] > box[2];
        GLint second[4];
        memcpy(second, box, sizeof second);
        box[2 + axis] /= 2;
        second[axis] += box[2 + axis];
        second[2 + axis] -= box[2 + axis];
        double of_first = influence(search, box), of_second = influence(search, second);
        if (of_first == 0 && of_second == 0)
            return false;
        if (of_second > of_first)
            memcpy(box, second, sizeof box);
    }
    *found = (struct blame_point){box[0], box[1]};
    return true;
}

static bool measure(const struct blame_replay *replay, const struct blame_binding *binding,
                    const struct blame_tracked *source, struct blame_point *found)
{
    const struct blame_context *context = replay->context;
    struct search search = {.replay = replay, .binding = binding};
    GLenum active = (GLenum)gl_integer(context->gl, GL_ACTIVE_TEXTURE);
    context->ActiveTexture(GL_TEXTURE0 + binding->unit);
    create_stand_in(&search, source);
    bool measured = wrap_stand_in(&search) && bisect(&search, source->probes[0].at, found);
    context->gl->BindFramebuffer(GL_FRAMEBUFFER, replay->framebuffer);
    context->gl->BindTexture(binding->target, binding->texture);
    context->gl->DeleteFramebuffers(1, &search.framebuffer);
    context->DeleteTextures(1, &search.stand_in.name);
    context->ActiveTexture(active);
    return measured;
}

static bool is_source(const struct blame_context *context, const struct blame_write *write,
                      const struct blame_binding *binding, const struct blame_tracked *tracked)
{
    const struct blame_image *image = &tracked->image;
    if (image->name != binding->texture || image->kind != GL_TEXTURE || !tracked->rendered ||
        image->aspect == GL_STENCIL || image->owner != blame_name_space(context))
        return false;
    if (binding->access)
        return binding->access != GL_WRITE_ONLY && image->level == binding->level;
    for (int i = 0; i < write->targets.count; i++)
        if (image->aspect == GL_COLOR && blame_image_equal(image, &write->targets.items[i].image))
            return false; // another level or layer of the target is what is read
    return image->target == binding->target;
}

static bool has_sources(const struct blame_context *context, const struct blame_write *write)
{
    for (int i = 0; i < write->pipeline.binding_count; i++)
        for (struct blame_tracked *tracked = blame_tracked_first(); tracked;
             tracked = tracked->next)
            if (is_source(context, write, &write->pipeline.bindings[i], tracked))
                return true;
    return false;
}

// The area that a source is assumed to be stretched over.
static void find_extent(const struct blame_context *context, const struct blame_write *write,
                        const struct blame_sample *sample, GLint box[4])
{
    memcpy(box, (GLint[]){0, 0, sample->slot->image.width, sample->slot->image.height},
           4 * sizeof *box);
    if (write->call.kind != CALL_COMPUTE)
        context->gl->GetIntegerv(GL_VIEWPORT, box);
}

static void put_reads(struct blame_text *text, const struct blame_context *context,
                      const struct blame_write *write, const struct blame_sample *sample,
                      const struct blame_replay *replay)
{
    GLint extent[4];
    find_extent(context, write, sample, extent);
    for (int i = 0; i < write->pipeline.binding_count; i++) {
        const struct blame_binding *binding = &write->pipeline.bindings[i];
        for (struct blame_tracked *source = blame_tracked_first(); source; source = source->next) {
            if (!is_source(context, write, binding, source))
                continue;
            const struct blame_image *image = &source->image;
            struct blame_point at;
            bool tried = replay && binding->target;
            bool measured = tried && measure(replay, binding, source, &at);
            if (tried && !measured && image->layers > 1)
                continue; // one of the other layers
            if (!measured)
                at = (struct blame_point){
                    blame_scale(sample->at.x - extent[0], extent[2], image->width),
                    blame_scale(sample->at.y - extent[1], extent[3], image->height)};
            blame_source_check(context, source, at, write->index);
            blame_open(text, NULL, '{');
            blame_put_place(text, source, at);
            blame_put_text(text, "position", measured ? "measured" : "assumed");
            if (*binding->uniform)
                blame_put_text(text, "uniform", binding->uniform);
            blame_close(text, '}');
        }
    }
}

static bool may_have_rewritten(const struct blame_context *context, const struct blame_write *write,
                               struct blame_point at)
{
    const struct gl_api *gl = context->gl;
    if (write->call.kind == CALL_COMPUTE)
        return true;
    if (!blame_scissor_passes(context, at.x, at.y) ||
        (gl->version >= 30 && gl->IsEnabled(GL_RASTERIZER_DISCARD)))
        return false;
    return !gl->IsEnabled(GL_DEPTH_TEST) || !gl_integer(gl, GL_DEPTH_WRITEMASK) ||
           blame_argument(&write->call, "count", 0) <= MAX_PASS_VERTICES;
}

enum blame_coverage blame_put_sampled(struct blame_text *text, const struct blame_context *context,
                                      const struct blame_write *write,
                                      const struct blame_sample *samples, size_t count,
                                      bool changed)
{
    const struct blame_verdict *verdict = &samples->verdict;
    bool covers = changed || verdict->writes_colour;
    bool unknown = verdict->untried || write->call.kind == CALL_COMPUTE;
    if (!has_sources(context, write) ||
        (!covers && !(unknown && may_have_rewritten(context, write, samples->at))))
        return covers ? BLAME_COVERS : BLAME_MISSES;
    struct blame_replay replay;
    bool possible = blame_replay_is_possible(context, write);
    bool measurable = possible &&
                      blame_replay_open(&replay, context, write, samples, count, false) &&
                      blame_replay_covers(&replay);
    put_reads(text, context, write, samples, measurable ? &replay : NULL);
    if (possible)
        blame_replay_close(&replay);
    return covers ? BLAME_COVERS : BLAME_MAY_COVER;
}
