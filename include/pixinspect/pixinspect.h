/* libpixinspect: compare a rendered image with a golden image.
 *
 * Errors     A function that can fail returns NULL or false and describes the cause in *error,
 *            which may be NULL. Nothing here prints or exits.
 * Ownership  Close what you open and free each result. Options are only read during the call.
 * Threads    Any function may run on any thread, and several may read one image at once.
 * Growth     Later releases add enum values, and fields at the end of pxi_options, pxi_result and
 *            pxi_region. Make options with PXI_OPTIONS(), and never allocate or copy the other two.
 * Not fixed  The wording of messages, and how changed pixels are grouped into regions.
 */
#ifndef PIXINSPECT_PIXINSPECT_H
#define PIXINSPECT_PIXINSPECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PXI_API __attribute__((visibility("default")))

/* Larger images are refused before memory is allocated for them. */
#define PXI_MAX_PIXELS (UINT64_C(1) << 30)
#define PXI_MAX_SIDE (UINT32_C(1) << 24)

typedef struct pxi_error {
    char message[1024];
} pxi_error;

PXI_API const char *pxi_version(void);

/* Channels in memory order. 16-bit and float samples are in the machine's byte order. */
typedef enum pxi_format {
    PXI_FORMAT_RGBA8,
    PXI_FORMAT_RGB8,
    PXI_FORMAT_BGRA8,
    PXI_FORMAT_GREY8,
    PXI_FORMAT_RGBA16,
    PXI_FORMAT_RGB16,
    PXI_FORMAT_GREY16,
    PXI_FORMAT_RGBA_FLOAT,
} pxi_format;

typedef struct pxi_image pxi_image;

/* Reads the file's header. Damage further in is reported by whatever reads the pixels. */
PXI_API pxi_image *pxi_image_open(const char *path, pxi_error *error);

/* Borrows pixels, which must outlive the image. `top_row` is the picture's top row and `stride`
 * the bytes from one row to the one below it, or 0 for packed rows. For rows as glReadPixels
 * leaves them, pass the last row in memory and a negative stride. */
PXI_API pxi_image *pxi_image_wrap(const void *top_row, uint32_t width, uint32_t height,
                                  ptrdiff_t stride, pxi_format format, pxi_error *error);
PXI_API void pxi_image_close(pxi_image *image);
PXI_API uint32_t pxi_image_width(const pxi_image *image);
PXI_API uint32_t pxi_image_height(const pxi_image *image);

/* Replaces `path` atomically. Float images are refused, since PNG cannot hold them. */
PXI_API bool pxi_image_save_png(const pxi_image *image, const char *path, pxi_error *error);

/* (0,0) is the top-left pixel. */
typedef struct pxi_rectangle {
    uint32_t x, y, width, height;
} pxi_rectangle;

typedef enum pxi_mode {
    PXI_MODE_PIXEL,
} pxi_mode;

/* Zero in every field asks for an exact match. A delta is a pixel's largest channel difference,
 * in 8-bit steps at any depth. */
typedef struct pxi_options {
    size_t struct_size;
    pxi_mode mode;
    unsigned threads; /* 0: as many as help */

    double tolerance;          /* a pixel fails when its delta is over this */
    uint64_t max_pixels;       /* so many may fail, */
    double max_pixels_percent; /* or this share of the compared pixels; set one of the two */
    double hard_limit;         /* one delta over this fails the image, if has_hard_limit */
    bool has_hard_limit;
    bool ignore_hidden; /* forgive pixels whose alpha is 0 on both sides */

    const pxi_rectangle *ignore; /* pixels that are not compared */
    size_t ignore_count;
    const pxi_image *mask; /* excludes where it is neither black nor transparent */

    const char *picture_path; /* where to write the diff picture, as a PNG */
} pxi_options;

/* For example: pxi_options options = PXI_OPTIONS(.tolerance = 2); */
#define PXI_OPTIONS(...)                                \
    {                                                   \
        .struct_size = sizeof(pxi_options), __VA_ARGS__ \
    }

/* A failure is 0, so that a zeroed result never reads as a pass. */
typedef enum pxi_status {
    PXI_STATUS_DIFFERENT,
    PXI_STATUS_SIZE_MISMATCH,
    PXI_STATUS_TOLERATED,
    PXI_STATUS_IDENTICAL,
} pxi_status;

typedef struct pxi_region {
    pxi_rectangle box;
    uint64_t pixels;
    double max_delta;
    uint32_t worst_x, worst_y;
} pxi_region;

typedef struct pxi_result {
    bool passed;
    pxi_status status;
    uint32_t width, height; /* of the overlap, if the sizes differ */
    unsigned depth;         /* bits per compared sample: 8, 16, or 32 for float */

    uint64_t compared_pixels;
    uint64_t differing_pixels; /* delta over 0 */
    uint64_t failing_pixels;   /* held against the image */
    uint64_t allowed_pixels;   /* how many may fail */
    uint64_t hidden_pixels;    /* differing, with alpha 0 on both sides */
    uint64_t failing_hidden_pixels;
    uint64_t hard_limit_pixels; /* over the hard limit */
    uint64_t non_finite_pixels; /* with an infinite delta */

    double max_delta;
    uint32_t worst_x, worst_y;               /* the first pixel in row order with that delta */
    double worst_actual[4], worst_golden[4]; /* RGBA at the compared depth */
    double rmse, psnr; /* in 8-bit steps and decibels, over RGB, and alpha if it differs */

    uint64_t region_count; /* of failing pixels, or of differing ones if none fail */
} pxi_result;

/* NULL means that no comparison could be made, which is never a pass. `options` may be NULL. */
PXI_API pxi_result *pxi_compare(const pxi_image *actual, const pxi_image *golden,
                                const pxi_options *options, pxi_error *error);
PXI_API void pxi_result_free(pxi_result *result);

/* These return NULL past the last one. Regions come worst first; only the worst 256 are kept. */
PXI_API const pxi_region *pxi_result_region(const pxi_result *result, size_t index);
PXI_API const char *pxi_result_warning(const pxi_result *result, size_t index);

/* "identical", "tolerated", "different" or "size-mismatch" */
PXI_API const char *pxi_status_name(pxi_status status);

#ifdef __cplusplus
}
#endif

#endif
