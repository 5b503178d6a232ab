// The state that decides what a call does to a pixel.
#include "capture/blame/arguments.h"
#include "capture/blame/write.h"

// What a context must have for a row to be asked.
enum need {
    ALWAYS,
    SHADERS,
    VERSION_3,
    DESKTOP,
    SRGB_SWITCH,
    FIXED
};

// A type is s for a switch, b for a boolean, e for an enum, i for integers, m for a stencil mask or
// f for floats. A list ends with a row that has no key.
struct row {
    const char *key;
    GLenum name;
    char type;
    unsigned char count;
    enum need need;
};

static const struct row blend[] = {
    {"enabled", GL_BLEND, 's', 1, ALWAYS},
    {"src_rgb", GL_BLEND_SRC_RGB, 'e', 1, SHADERS},
    {"dst_rgb", GL_BLEND_DST_RGB, 'e', 1, SHADERS},
    {"src_alpha", GL_BLEND_SRC_ALPHA, 'e', 1, SHADERS},
    {"dst_alpha", GL_BLEND_DST_ALPHA, 'e', 1, SHADERS},
    {"equation_rgb", GL_BLEND_EQUATION_RGB, 'e', 1, SHADERS},
    {"equation_alpha", GL_BLEND_EQUATION_ALPHA, 'e', 1, SHADERS},
    {"color", GL_BLEND_COLOR, 'f', 4, SHADERS},
    {0},
};

static const struct row depth[] = {
    {"enabled", GL_DEPTH_TEST, 's', 1, ALWAYS},
    {"func", GL_DEPTH_FUNC, 'e', 1, ALWAYS},
    {"write", GL_DEPTH_WRITEMASK, 'b', 1, ALWAYS},
    {"range", GL_DEPTH_RANGE, 'f', 2, ALWAYS},
    {0},
};

static const struct row stencil[] = {
    {"enabled", GL_STENCIL_TEST, 's', 1, ALWAYS},
    {"func", GL_STENCIL_FUNC, 'e', 1, ALWAYS},
    {"ref", GL_STENCIL_REF, 'i', 1, ALWAYS},
    {"value_mask", GL_STENCIL_VALUE_MASK, 'm', 1, ALWAYS},
    {"write_mask", GL_STENCIL_WRITEMASK, 'm', 1, ALWAYS},
    {"fail", GL_STENCIL_FAIL, 'e', 1, ALWAYS},
    {"depth_fail", GL_STENCIL_PASS_DEPTH_FAIL, 'e', 1, ALWAYS},
    {"pass", GL_STENCIL_PASS_DEPTH_PASS, 'e', 1, ALWAYS},
    {"back_func", GL_STENCIL_BACK_FUNC, 'e', 1, SHADERS},
    {"back_ref", GL_STENCIL_BACK_REF, 'i', 1, SHADERS},
    {"back_value_mask", GL_STENCIL_BACK_VALUE_MASK, 'm', 1, SHADERS},
    {"back_write_mask", GL_STENCIL_BACK_WRITEMASK, 'm', 1, SHADERS},
    {"back_fail", GL_STENCIL_BACK_FAIL, 'e', 1, SHADERS},
    {"back_depth_fail", GL_STENCIL_BACK_PASS_DEPTH_FAIL, 'e', 1, SHADERS},
    {"back_pass", GL_STENCIL_BACK_PASS_DEPTH_PASS, 'e', 1, SHADERS},
    {0},
};

static const struct row scissor[] = {
    {"enabled", GL_SCISSOR_TEST, 's', 1, ALWAYS},
    {"box", GL_SCISSOR_BOX, 'i', 4, ALWAYS},
    {0},
};

static const struct row output[] = {
    {"color_mask", GL_COLOR_WRITEMASK, 'i', 4, ALWAYS},
    {"srgb", GL_FRAMEBUFFER_SRGB, 's', 1, SRGB_SWITCH},
    {"dither", GL_DITHER, 's', 1, ALWAYS},
    {"rasterizer_discard", GL_RASTERIZER_DISCARD, 's', 1, VERSION_3},
    {0},
};

static const struct row clear[] = {
    {"color", GL_COLOR_CLEAR_VALUE, 'f', 4, ALWAYS},
    {"depth", GL_DEPTH_CLEAR_VALUE, 'f', 1, ALWAYS},
    {"stencil", GL_STENCIL_CLEAR_VALUE, 'i', 1, ALWAYS},
    {0},
};

static const struct row cull[] = {
    {"enabled", GL_CULL_FACE, 's', 1, ALWAYS},
    {"face", GL_CULL_FACE_MODE, 'e', 1, ALWAYS},
    {0},
};

static const struct row polygon_offset[] = {
    {"enabled", GL_POLYGON_OFFSET_FILL, 's', 1, ALWAYS},
    {"factor", GL_POLYGON_OFFSET_FACTOR, 'f', 1, ALWAYS},
    {"units", GL_POLYGON_OFFSET_UNITS, 'f', 1, ALWAYS},
    {0},
};

static const struct row raster[] = {
    {"viewport", GL_VIEWPORT, 'i', 4, ALWAYS},
    {"front_face", GL_FRONT_FACE, 'e', 1, ALWAYS},
    {"polygon_mode", GL_POLYGON_MODE, 'e', 1, DESKTOP},
    {"line_width", GL_LINE_WIDTH, 'f', 1, ALWAYS},
    {"point_size", GL_POINT_SIZE, 'f', 1, DESKTOP},
    {"multisample", GL_MULTISAMPLE, 's', 1, DESKTOP},
    {"alpha_to_coverage", GL_SAMPLE_ALPHA_TO_COVERAGE, 's', 1, ALWAYS},
    {"logic_op", GL_COLOR_LOGIC_OP, 's', 1, DESKTOP},
    {"alpha_test", GL_ALPHA_TEST, 's', 1, FIXED},
    {"alpha_func", GL_ALPHA_TEST_FUNC, 'e', 1, FIXED},
    {"alpha_ref", GL_ALPHA_TEST_REF, 'f', 1, FIXED},
    {0},
};

static const struct row fixed_function[] = {
    {"color", GL_CURRENT_COLOR, 'f', 4, FIXED},
    {"modelview", GL_MODELVIEW_MATRIX, 'f', 16, FIXED},
    {"projection", GL_PROJECTION_MATRIX, 'f', 16, FIXED},
    {"shade_model", GL_SHADE_MODEL, 'e', 1, FIXED},
    {"lighting", GL_LIGHTING, 's', 1, FIXED},
    {"normalize", GL_NORMALIZE, 's', 1, FIXED},
    {"color_material", GL_COLOR_MATERIAL, 's', 1, FIXED},
    {"fog", GL_FOG, 's', 1, FIXED},
    {0},
};

static bool has(const struct blame_context *context, enum need need)
{
    const struct gl_api *gl = context->gl;
    const bool answers[] = {[ALWAYS] = true,
                            [SHADERS] = context->shaders,
                            [VERSION_3] = gl->version >= 30,
                            [DESKTOP] = !gl->es,
                            [SRGB_SWITCH] = gl->srgb_switch,
                            [FIXED] = gl->fixed_function || !context->shaders};
    return answers[need];
}

static void put_row(struct blame_text *text, const struct gl_api *gl, const struct row *row)
{
    GLint integers[4] = {0};
    GLfloat floats[16] = {0};
    if (row->type == 'f')
        gl->GetFloatv(row->name, floats);
    else if (row->type == 's')
        integers[0] = gl->IsEnabled(row->name);
    else
        gl->GetIntegerv(row->name, integers);
    if (row->type == 's' || row->type == 'b')
        blame_put_flag(text, row->key, integers[0]);
    else if (row->type == 'e')
        blame_put_enum(text, row->key, (GLenum)integers[0]);
    else if (row->type == 'm')
        blame_put_number(text, row->key, integers[0] & 0xFF);
    else if (row->type == 'i')
        blame_put_numbers(text, row->key,
                          (double[]){integers[0], integers[1], integers[2], integers[3]},
                          row->count);
    else
        blame_put_floats(text, row->key, floats, row->count);
}

// Without a key the rows go into the object that is open.
static void put_rows(struct blame_text *text, const struct blame_context *context, const char *key,
                     const struct row *rows)
{
    if (key)
        blame_open(text, key, '{');
    for (; rows->key; rows++)
        if (has(context, rows->need))
            put_row(text, context->gl, rows);
    if (key)
        blame_close(text, '}');
}

static void put_colours(struct blame_text *text, const char *key,
                        void (*get)(GLenum, GLenum, GLfloat *), GLenum owner, GLenum last)
{
    const GLenum names[] = {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, last};
    const char *keys[] = {"ambient", "diffuse", "specular",
                          last == GL_POSITION ? "position" : "emission"};
    blame_open(text, key, '{');
    for (size_t i = 0; i < HOOK_COUNT(names); i++) {
        GLfloat values[4] = {0};
        get(owner, names[i], values);
        blame_put_floats(text, keys[i], values, 4);
    }
    blame_close(text, '}');
}

static void put_fixed_function(struct blame_text *text, const struct blame_context *context)
{
    blame_open(text, "fixed_function", '{');
    put_rows(text, context, NULL, fixed_function);
    if (context->gl->IsEnabled(GL_LIGHTING)) {
        put_colours(text, "material", context->GetMaterialfv, GL_FRONT, GL_EMISSION);
        for (GLenum light = GL_LIGHT0; light <= GL_LIGHT7; light++) {
            char key[] = "light0";
            key[5] = (char)('0' + light - GL_LIGHT0);
            if (context->gl->IsEnabled(light))
                put_colours(text, key, context->GetLightfv, light, GL_POSITION);
        }
    }
    blame_close(text, '}');
}

static void put_framebuffer(struct blame_text *text, const struct blame_context *context,
                            const struct blame_write *write)
{
    blame_open(text, "framebuffer", '{');
    blame_put_object(text, context, GL_FRAMEBUFFER, write->targets.count ? write->framebuffer : 0);
    for (int i = 0; i < write->targets.count; i++) {
        const struct blame_slot *slot = &write->targets.items[i];
        if (slot->draw_buffer < 0 || (i > 0 && strcmp(slot->name, slot[-1].name) == 0))
            continue;
        blame_open(text, slot->name, '{');
        blame_put_image(text, context, &slot->image);
        blame_close(text, '}');
    }
    blame_close(text, '}');
}

void blame_put_state(struct blame_text *text, const struct blame_context *context,
                     const struct blame_write *write, bool detailed)
{
    blame_put_arguments(text, context, &write->call);
    if (blame_write_shades(write))
        blame_put_inputs(text, context, write, detailed);
    if (!blame_write_has_framebuffer(write))
        return;
    put_framebuffer(text, context, write);
    put_rows(text, context, "blend", blend);
    put_rows(text, context, "depth", depth);
    put_rows(text, context, "stencil", stencil);
    put_rows(text, context, "scissor", scissor);
    put_rows(text, context, NULL, output);
    if (write->call.id == CALL_glClear)
        put_rows(text, context, "clear", clear);
    if (!blame_write_shades(write))
        return;
    put_rows(text, context, "cull", cull);
    put_rows(text, context, "polygon_offset", polygon_offset);
    put_rows(text, context, NULL, raster);
    if (!write->pipeline.program_count && has(context, FIXED))
        put_fixed_function(text, context);
}
