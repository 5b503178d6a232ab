/* libpixinspect-capture: read OpenGL frames from inside a renderer. It links only the C library.
 *
 * Threads    Call a reader on the thread where the context that it was made in is current.
 * GL state   Every call leaves the context's state as it was. A reader owns two buffer objects.
 * Errors     A function that fails returns NULL or false. Nothing here prints or exits.
 * Growth     Later releases add enum values, and fields at the end of both structs. Make options
 *            with PXI_CAPTURE_OPTIONS().
 */
#ifndef PIXINSPECT_CAPTURE_H
#define PIXINSPECT_CAPTURE_H

#include "initializer.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PXI_CAPTURE_API __attribute__((visibility("default")))

/* Whether the process is running under `pixinspect capture` or `pixinspect test`. */
PXI_CAPTURE_API bool pxi_capture_attached(void);

/* Saves the framebuffer bound for drawing as NAME.png. Does nothing, and returns false, when the
 * process is not being captured. A name is a file name without a slash or a leading dot. */
PXI_CAPTURE_API bool pxi_capture_mark(const char *name);

/* Channels in memory order, samples in the machine's byte order. */
typedef enum pxi_capture_format {
    PXI_CAPTURE_RGBA8,
    PXI_CAPTURE_BGRA8,
    PXI_CAPTURE_RGB10_A2, /* 32-bit words with red in the lowest bits */
    PXI_CAPTURE_RGBA16,
    PXI_CAPTURE_RGBA_FLOAT,
    PXI_CAPTURE_DEPTH16,
    PXI_CAPTURE_DEPTH_FLOAT,
} pxi_capture_format;

typedef struct pxi_capture_frame {
    uint64_t tag; /* as given to pxi_capture_read */
    pxi_capture_format format;
    uint32_t width, height;
    const void *top_row; /* valid until the callback returns */
    ptrdiff_t stride;    /* to the row below; negative, as pxi_image_wrap takes it */
    bool buffered;       /* false where the context has no pixel buffers or fences */
} pxi_capture_frame;

typedef void (*pxi_capture_function)(void);

typedef struct pxi_capture_options {
    size_t struct_size;
    /* Such as eglGetProcAddress or glfwGetProcAddress. It must know the core functions. */
    pxi_capture_function (*get_proc_address)(const char *name);
    /* Receives the frames in order, each one's colour before its depth. It must not call GL. */
    void (*on_frame)(const pxi_capture_frame *frame, void *user);
    void *user;
    bool depth;
} pxi_capture_options;

#define PXI_CAPTURE_OPTIONS(...) PXI_INITIALIZER(pxi_capture_options, __VA_ARGS__)

typedef struct pxi_capture pxi_capture;

/* NULL without a current context, or without both functions in `options`. */
PXI_CAPTURE_API pxi_capture *pxi_capture_create(const pxi_capture_options *options);

/* Starts reading the lower left width x height pixels of the framebuffer bound for drawing, and
 * delivers the frame before it, which has had a frame's time to arrive. */
PXI_CAPTURE_API bool pxi_capture_read(pxi_capture *reader, uint32_t width, uint32_t height,
                                      uint64_t tag);

/* Delivers the frame that is still pending, if any. */
PXI_CAPTURE_API bool pxi_capture_drain(pxi_capture *reader);

/* Why the last read or drain failed, or NULL if it did not. */
PXI_CAPTURE_API const char *pxi_capture_error(const pxi_capture *reader);

/* Drains first. NULL is allowed. */
PXI_CAPTURE_API void pxi_capture_destroy(pxi_capture *reader);

#ifdef __cplusplus
}
#endif

#endif
