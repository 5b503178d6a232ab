// What the preloaded hook offers to other libraries in the tested process: the Vulkan layer and
// libpixinspect-capture. They share its connection, frame count and clock, and link nothing of it.
// Every function may be called from any thread.
#pragma once

#include "capture/protocol.h"

#include <dlfcn.h>
#include <stddef.h>

struct ledger_object;

struct capture_config {
    uint32_t flags; // enum capture_flag
    enum capture_boundary boundary;
    const char *boundary_group;
    int64_t step_ns;
    const char *tool; // empty for a plain capture
    struct capture_frames frames;
    uint32_t seed; // 0 without one
};

struct capture_outgoing {
    uint32_t type;
    const void *body;
    size_t body_size;
    const char *const *strings;
    size_t string_count;
    struct capture_image image;
    const void *pixels;
};

// One frame of one surface, from frame_begin to frame_end.
struct capture_ticket {
    uintptr_t key;
    uint32_t surface, index;
    bool wanted;      // it is in the list of frames
    bool read;        // it is wanted, and so are its pixels
    bool next_wanted; // if not, send every pending frame before frame_end
    bool is_played;   // it is read for the steps
};

// Gives what getenv returns to the code at `caller`, for a variable that really holds `value`.
typedef const char *(*capture_variable_filter)(void *context, const char *name, const char *value,
                                               const void *caller);

// Programs carry libpixinspect-capture with them, so the structure grows only at its end.
#define CAPTURE_HOST_MAGIC 0x31495850u

struct capture_host {
    uint32_t magic;
    const struct capture_config *config;

    // Blocks while the tool is behind. Ends the process when the tool is gone.
    void (*send)(const struct capture_outgoing *record);
    // Once per context or device. `why_unchecked` explains an empty `checks`.
    void (*announce)(const char *api, const char *window_system, const char *renderer,
                     const char *version, uint32_t checks, const char *why_unchecked);
    // Something that was asked for cannot be done: the run exits 2 with this text.
    void (*problem)(const char *text);
    // Counts an API message, with a backtrace for errors. `key` is the caller's surface, or 0.
    void (*message)(uintptr_t key, enum capture_message_type type, const char *id, const char *text,
                    const char *group);

    // A surface is known by any nonzero key, and numbered when it first presents. The program is
    // not ended while an expected surface is still on its way to the last wanted frame. After
    // surface_retire the key names a new surface.
    void (*surface_expect)(uintptr_t key);
    void (*surface_retire)(uintptr_t key);
    struct capture_ticket (*frame_begin)(uintptr_t key);
    // `name` is NULL for a numbered frame.
    void (*frame_send)(const struct capture_ticket *ticket, const char *name,
                       enum capture_readback readback, const struct capture_image *image,
                       const void *pixels);
    // Steps the clock. After the last wanted frame it ends the program and does not return.
    void (*frame_end)(const struct capture_ticket *ticket);
    // The same pair for a frame that the program names, which is a frame of the count only under
    // the `mark` boundary and is otherwise always wanted.
    struct capture_ticket (*mark_begin)(void);
    void (*mark_end)(const struct capture_ticket *ticket);

    // Saves the current GL context's draw framebuffer as a named frame.
    bool (*gl_mark)(const char *name);
    // Whether the process has made a GL context current.
    bool (*gl_in_use)(void);
    // The process has made a context or an instance, so from now on its crash fails the run.
    void (*graphics_started)(void);
    // The Vulkan layer gives a filter while it creates an instance or a device on this thread, and
    // NULL afterwards. An instance that appears at any other time was made without the layer.
    void (*vulkan_set_creating)(capture_variable_filter filter, void *context);
    // The X window that a surface was made for, which is where input goes.
    void (*surface_note_window)(uintptr_t key, uintptr_t window);
    void (*surface_forget_window)(uintptr_t key);
    // The Vulkan layer gives the function that sends its pending frames, to be called before exec.
    void (*vulkan_set_delivery)(void (*deliver)(void));
    // Counts an event, to explain a run that gives no picture. `name` is NULL.
    void (*activity)(enum capture_activity kind, const char *name);
    // modules_backtrace and modules_describe of capture/preload/modules.h.
    size_t (*backtrace)(const void **addresses, size_t capacity);
    void (*describe_address)(const void *address, char *text);
    // Whether the run keeps a ledger of GPU objects. If so, each is entered when it is made and
    // whenever it changes. The first time, `caller` is where the program's call returns to.
    bool (*wants_objects)(void);
    void (*enter_object)(struct ledger_object *object, const void *caller);
    void (*remove_object)(struct ledger_object *object);
    // Whether the frame that is being drawn is the one that the tool seeks while it plays steps.
    bool (*frame_is_sought)(void);
};

// NULL when this process is not being captured. One that is only watched for errors is not, so that
// it saves its pictures as it does without the tool.
const struct capture_host *pixinspect_capture_host(void);
// The same for the Vulkan layer, which has work to do in a watched process too.
const struct capture_host *pixinspect_layer_host(void);

// For libpixinspect-isolate.so: whether the call that returns to `caller` is the program's own, and
// not a driver's.
bool pixinspect_called_by_program(const void *caller);

// Takes the name of pixinspect_capture_host or pixinspect_layer_host.
static inline const struct capture_host *capture_host_find(const char *function)
{
    const struct capture_host *(*get)(void);
    void *symbol = dlsym(RTLD_DEFAULT, function);
    memcpy(&get, &symbol, sizeof get);
    const struct capture_host *host = get ? get() : NULL;
    return host && host->magic == CAPTURE_HOST_MAGIC ? host : NULL;
}
