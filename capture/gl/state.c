#include "capture/gl/state.h"

#define PACK_REVERSE_ROW_ORDER_ANGLE 0x93A4

static const struct {
    GLenum name;
    GLint neutral;
} stores[GL_STATE_STORES] = {
    {GL_PACK_ALIGNMENT, 1},
    {GL_PACK_ROW_LENGTH, 0},
    {GL_PACK_SKIP_ROWS, 0},
    {GL_PACK_SKIP_PIXELS, 0},
    {GL_PACK_SWAP_BYTES, 0},
    {GL_PACK_INVERT_MESA, 0},
    {PACK_REVERSE_ROW_ORDER_ANGLE, 0},
};

static const struct {
    GLenum name;
    GLfloat neutral;
} transfers[GL_STATE_TRANSFERS] = {
    {GL_RED_SCALE, 1},   {GL_GREEN_SCALE, 1}, {GL_BLUE_SCALE, 1}, {GL_ALPHA_SCALE, 1},
    {GL_DEPTH_SCALE, 1}, {GL_RED_BIAS, 0},    {GL_GREEN_BIAS, 0}, {GL_BLUE_BIAS, 0},
    {GL_ALPHA_BIAS, 0},  {GL_DEPTH_BIAS, 0},  {GL_MAP_COLOR, 0},
};

static bool has_store(const struct gl_api *gl, GLenum name)
{
    switch (name) {
    case GL_PACK_ALIGNMENT:
        return true;
    case GL_PACK_SWAP_BYTES:
        return !gl->es;
    case GL_PACK_INVERT_MESA:
        return gl->pack_invert && !gl->es;
    case PACK_REVERSE_ROW_ORDER_ANGLE:
        return gl->pack_reverse;
    default:
        return gl->pack_rows;
    }
}

void gl_pack_state_reset(const struct gl_api *gl, struct gl_pack_state *saved)
{
    for (int i = 0; i < GL_STATE_STORES; i++) {
        GLenum name = stores[i].name;
        saved->stores[i] = has_store(gl, name) ? gl_integer(gl, name) : stores[i].neutral;
        if (saved->stores[i] != stores[i].neutral)
            gl->PixelStorei(name, stores[i].neutral);
    }
    for (int i = 0; i < GL_STATE_TRANSFERS; i++) {
        saved->transfers[i] = transfers[i].neutral;
        if (gl->fixed_function)
            gl->GetFloatv(transfers[i].name, &saved->transfers[i]);
        if (saved->transfers[i] != transfers[i].neutral)
            gl->PixelTransferf(transfers[i].name, transfers[i].neutral);
    }
    saved->pack_buffer = gl->pack_buffers ? gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING) : 0;
    if (saved->pack_buffer)
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    saved->clamp = !gl->es && gl->version >= 30 ? gl_integer(gl, GL_CLAMP_READ_COLOR) : GL_FALSE;
    if (saved->clamp == GL_TRUE)
        gl->ClampColor(GL_CLAMP_READ_COLOR, GL_FIXED_ONLY);
    // With this on, desktop GL may decode sRGB as it reads. GLES never does.
    saved->srgb = !gl->es && gl->srgb_switch && gl->IsEnabled(GL_FRAMEBUFFER_SRGB);
    if (saved->srgb)
        gl->Disable(GL_FRAMEBUFFER_SRGB);
}

void gl_pack_state_restore(const struct gl_api *gl, const struct gl_pack_state *saved)
{
    for (int i = GL_STATE_STORES; i-- > 0;)
        if (saved->stores[i] != stores[i].neutral)
            gl->PixelStorei(stores[i].name, saved->stores[i]);
    for (int i = 0; i < GL_STATE_TRANSFERS; i++)
        if (saved->transfers[i] != transfers[i].neutral)
            gl->PixelTransferf(transfers[i].name, saved->transfers[i]);
    if (gl->pack_buffers)
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)saved->pack_buffer);
    if (saved->clamp == GL_TRUE)
        gl->ClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    if (saved->srgb)
        gl->Enable(GL_FRAMEBUFFER_SRGB);
}
