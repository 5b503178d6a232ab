#include "capture/memory/objects.h"

#include "capture/memory/bindings.h"
#include "capture/memory/ledger.h"

enum {
    BUFFER_OBJECT_EXT = 0x9151,
    DEPTH_SLOT = 32, // of a framebuffer, after those of its colours
    STENCIL_SLOT,
    INDEX_SLOT = NAMES_MAX_SLOTS - 1, // of a vertex array, after those of its attributes
};

// One call, with the letters of its row in objects.def.
struct request {
    const struct gl_api *gl;
    struct gl_names *names;
    const struct gl_call *call;
    GLenum type;
    const char *letters;
};

static void *argument(const struct request *request, char letter)
{
    const char *at = strchr(request->letters, letter);
    return at ? request->call->arguments[at - request->letters] : NULL;
}

// For any argument of 32 bits.
static GLint number(const struct request *request, char letter, GLint otherwise)
{
    const GLint *value = argument(request, letter);
    return value ? *value : otherwise;
}

static struct storage *named_storage(const struct request *request)
{
    return names_storage(request->names, request->type, number(request, 'n', 0));
}

// The object that the call names, or that is bound to its target. NULL for a proxy.
static struct storage *find_storage(const struct request *request)
{
    const struct gl_api *gl = request->gl;
    GLenum target = bindings_whole_target(number(request, 't', GL_NONE));
    if (target && !bindings_has_object(target))
        return NULL;
    GLuint name = argument(request, 'n') ? (GLuint)number(request, 'n', 0)
                                         : bindings_object(gl, target, number(request, 'u', 0));
    struct storage *storage = !name && target && request->type == GL_TEXTURE
                                  ? names_default_texture(request->names, target)
                                  : names_storage(request->names, request->type, name);
    if (storage && request->type == GL_TEXTURE && target)
        storage->target = target;
    return storage;
}

static GLint texture_parameter(const struct request *request, const struct storage *texture,
                               GLenum parameter, GLint otherwise)
{
    bool is_bound = !argument(request, 'n') && !argument(request, 'u');
    return bindings_parameter(request->gl, texture->name, is_bound ? texture->target : GL_NONE,
                              parameter, otherwise);
}

static uint32_t size_of(const struct request *request, char letter)
{
    GLint size = number(request, letter, 1);
    return size > 0 ? (uint32_t)size : 0;
}

static struct storage_level shape_of(const struct request *request, const struct storage *storage)
{
    const GLsizeiptr *buffer_size = argument(request, 'b');
    int64_t bytes = buffer_size ? *buffer_size : number(request, 'z', 0);
    GLenum format = number(request, 'f', GL_NONE);
    GLenum face = number(request, 't', GL_NONE) - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    struct storage_level shape = {
        .given_bytes = bytes > 0 ? (uint64_t)bytes : 0,
        .format = format,
        .width = size_of(request, 'w'),
        .height = size_of(request, 'h'),
        .depth = size_of(request, 'd'),
        .samples = size_of(request, 's') ? size_of(request, 's') : 1,
        .faces = storage->target != GL_TEXTURE_CUBE_MAP ? 1
                 : face < 6                             ? 1u << face
                                                        : 0x3f,
    };
    if (format)
        shape.block = formats_block(format, request->gl->es ? number(request, 'y', 0) : 0);
    return shape;
}

static bool generate_mipmaps(const struct request *request, struct storage *texture)
{
    bool has_range = !request->gl->es || request->gl->version >= 30;
    return storage_add_mipmaps(
        texture, has_range ? texture_parameter(request, texture, GL_TEXTURE_BASE_LEVEL, 0) : 0,
        has_range ? texture_parameter(request, texture, GL_TEXTURE_MAX_LEVEL, INT32_MAX)
                  : INT32_MAX);
}

// Old programs set GL_GENERATE_MIPMAP, after which each upload makes the other levels.
static void set_image(const struct request *request)
{
    const struct gl_api *gl = request->gl;
    struct storage *storage = find_storage(request);
    if (!storage ||
        !storage_set_level(storage, number(request, 'l', 0), shape_of(request, storage)))
        return;
    if ((gl->es ? gl->version < 20 : gl->fixed_function) && argument(request, 'l') &&
        texture_parameter(request, storage, GL_GENERATE_MIPMAP, GL_FALSE))
        generate_mipmaps(request, storage);
    storage_report(storage, request->call->caller);
}

static void set_all_images(const struct request *request)
{
    struct storage *storage = find_storage(request);
    if (storage && storage_set_all(storage, shape_of(request, storage), number(request, 'L', 1)))
        storage_report(storage, request->call->caller);
}

static void add_mipmaps(const struct request *request)
{
    struct storage *storage = find_storage(request);
    if (storage && generate_mipmaps(request, storage))
        storage_report(storage, request->call->caller);
}

static void set_foreign(const struct request *request)
{
    struct storage *storage = find_storage(request);
    struct storage_level shape = {
        .width = 1, .height = 1, .depth = 1, .samples = 1, .faces = 1, .is_foreign = 1};
    if (storage && storage_set_level(storage, 0, shape))
        storage_report(storage, request->call->caller);
}

// Calls that name a texture leave its target out, and Mesa tells it only in a core context.
static void note_targets(const struct request *request)
{
    const GLuint *names =
        argument(request, 'N') ? *(const GLuint **)argument(request, 'N') : argument(request, 'n');
    for (GLint i = 0; request->gl->direct_state && names && i < number(request, 'c', 1); i++) {
        struct storage *texture = names_storage(request->names, GL_TEXTURE, names[i]);
        if (texture && !texture->target)
            texture->target = number(request, 't', GL_NONE);
    }
}

static void add_view(const struct request *request)
{
    names_add_view(request->names, number(request, 'n', 0), number(request, 'o', 0));
}

static void attach_image(const struct request *request)
{
    GLuint framebuffer = argument(request, 'o')
                             ? (GLuint)number(request, 'o', 0)
                             : bindings_object(request->gl, number(request, 't', GL_NONE), 0);
    struct storage *storage = named_storage(request);
    GLenum place = number(request, 'a', GL_NONE);
    if (storage)
        storage_make_target(storage);
    if (place == GL_DEPTH_ATTACHMENT || place == GL_DEPTH_STENCIL_ATTACHMENT)
        names_attach(request->names, GL_FRAMEBUFFER, framebuffer, DEPTH_SLOT, storage);
    if (place == GL_STENCIL_ATTACHMENT || place == GL_DEPTH_STENCIL_ATTACHMENT)
        names_attach(request->names, GL_FRAMEBUFFER, framebuffer, STENCIL_SLOT, storage);
    if (place - GL_COLOR_ATTACHMENT0 < DEPTH_SLOT)
        names_attach(request->names, GL_FRAMEBUFFER, framebuffer, place - GL_COLOR_ATTACHMENT0,
                     storage);
}

static void note_vertex_array(const struct request *request)
{
    request->names->has_vertex_arrays |= number(request, 'n', 0) != 0;
}

static GLuint vertex_array(const struct request *request)
{
    if (argument(request, 'o'))
        return number(request, 'o', 0);
    return request->names->has_vertex_arrays ? gl_integer(request->gl, GL_VERTEX_ARRAY_BINDING) : 0;
}

static void attach_indices(const struct request *request)
{
    if (number(request, 't', GL_ELEMENT_ARRAY_BUFFER) == GL_ELEMENT_ARRAY_BUFFER)
        names_attach(request->names, GL_VERTEX_ARRAY, vertex_array(request), INDEX_SLOT,
                     named_storage(request));
}

static void attach_vertices(const struct request *request)
{
    GLuint array = vertex_array(request);
    if (!array)
        return;
    GLuint buffer = argument(request, 'n') ? (GLuint)number(request, 'n', 0)
                                           : bindings_object(request->gl, GL_ARRAY_BUFFER, 0);
    names_attach(request->names, GL_VERTEX_ARRAY, array, number(request, 'a', 0),
                 names_storage(request->names, GL_BUFFER, buffer));
}

// GL takes a deleted object out of the framebuffers and the vertex array that are bound, and leaves
// it in any others.
static void delete_objects(const struct request *request)
{
    const struct gl_api *gl = request->gl;
    const GLuint *doomed = *(const GLuint **)argument(request, 'N');
    for (GLint i = 0; doomed && i < number(request, 'c', 0); i++) {
        bool is_holder = request->type == GL_FRAMEBUFFER || request->type == GL_VERTEX_ARRAY;
        struct storage *storage =
            is_holder ? NULL : names_storage(request->names, request->type, doomed[i]);
        if (storage && storage->references > 1 && request->type == GL_BUFFER) {
            names_detach(request->names, GL_VERTEX_ARRAY, vertex_array(request), storage);
        } else if (storage && storage->references > 1 && storage->entry.kind == LEDGER_TARGET) {
            names_detach(request->names, GL_FRAMEBUFFER, bindings_object(gl, GL_FRAMEBUFFER, 0),
                         storage);
            if (gl->blit)
                names_detach(request->names, GL_FRAMEBUFFER,
                             bindings_object(gl, GL_READ_FRAMEBUFFER, 0), storage);
        }
        names_delete(request->names, request->type, doomed[i]);
    }
}

// The extension ends a label at its NUL if the length is 0, and the core call if it is negative.
static void set_label(const struct request *request)
{
    GLenum type = number(request, 'k', GL_NONE);
    type = type == BUFFER_OBJECT_EXT ? GL_BUFFER : type;
    if (type != GL_TEXTURE && type != GL_RENDERBUFFER && type != GL_BUFFER)
        return;
    struct storage *storage = names_storage(request->names, type, number(request, 'n', 0));
    const char *label = *(const char **)argument(request, 'X');
    GLint length = number(request, 'x', 0);
    bool is_terminated = length < (request->call->id == CALL_glLabelObjectEXT ? 1 : 0);
    if (storage)
        storage_set_label(storage, label ? label : "",
                          label ? strnlen(label, is_terminated ? INT32_MAX : (size_t)length) : 0);
}

static const struct {
    void (*action)(const struct request *request);
    GLenum type;
    const char *letters;
} rows[CALL_ID_COUNT] = {
#define OBJECT_CALL(name, action, type, letters) [CALL_##name] = {action, type, letters},
#include "capture/memory/objects.def"
};

bool objects_watches(enum gl_call_id id)
{
    return rows[id].action && ledger_wants_objects();
}

// A call that uploads to a texture does nothing while it is only compiled into a display list.
void objects_after(struct hook_context *context, const struct gl_call *call)
{
    const struct gl_api *gl = &context->gl;
    struct request request = {gl, &context->names, call, rows[call->id].type,
                              rows[call->id].letters};
    if (context->in_begin || (gl->fixed_function && argument(&request, 'l') &&
                              gl_integer(gl, GL_LIST_MODE) == GL_COMPILE))
        return;
    ledger_count_call();
    names_lock();
    rows[call->id].action(&request);
    names_unlock();
}
