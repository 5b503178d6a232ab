/* libpixinspect: compare a rendered image with a golden image.
 *
 * Errors     A function that can fail returns NULL or false and describes the cause in *error,
 *            which may be NULL. Nothing here prints or exits.
 * Ownership  Close what you open and free each result. Options are only read during the call.
 * Threads    Any function may run on any thread, and several may read one image at once.
 * Growth     Later releases add enum values, and fields at the end of pxi_options and of the
 *            result structs. Make options with PXI_OPTIONS(), and never allocate the others.
 * Not fixed  The wording of messages, how changed pixels are grouped into regions, driver mode's
 *            limits, and which borderline causes are named.
 */
#ifndef PIXINSPECT_PIXINSPECT_H
#define PIXINSPECT_PIXINSPECT_H

#include "initializer.h"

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
/* One layer, part or channel of an EXR file. Every format has the layer "rgba", its plain colours.
 * With a NULL layer this is pxi_image_open(). */
PXI_API pxi_image *pxi_image_open_layer(const char *path, const char *layer, pxi_error *error);

/* Borrows pixels, which must outlive the image. `top_row` is the picture's top row and `stride`
 * the bytes from one row to the one below it, or 0 for packed rows. For rows as glReadPixels
 * leaves them, pass the last row in memory and a negative stride. */
PXI_API pxi_image *pxi_image_wrap(const void *top_row, uint32_t width, uint32_t height,
                                  ptrdiff_t stride, pxi_format format, pxi_error *error);
PXI_API void pxi_image_close(pxi_image *image);
PXI_API uint32_t pxi_image_width(const pxi_image *image);
PXI_API uint32_t pxi_image_height(const pxi_image *image);
/* Names what drew the image, such as GL_RENDERER, for auto mode and for the files that it is saved
 * to. The name is copied, and NULL removes it. No other thread may be using the image. */
PXI_API void pxi_image_set_renderer(pxi_image *image, const char *renderer);

/* Replaces `path` atomically, keeping the colour tags, orientation and pixel aspect. Float images
 * are refused, since PNG cannot hold them. */
PXI_API bool pxi_image_save_png(const pxi_image *image, const char *path, pxi_error *error);

/* (0,0) is the top-left pixel. */
typedef struct pxi_rectangle {
    uint32_t x, y, width, height;
} pxi_rectangle;

typedef enum pxi_mode {
    PXI_MODE_PIXEL,
    PXI_MODE_FLIP,   /* mean FLIP up to max_flip, and alpha within the tolerance */
    PXI_MODE_SSIM,   /* each channel's mean SSIM at least min_ssim, and alpha likewise */
    PXI_MODE_YIQ,    /* max_pixels of those that pixelmatch counts at yiq_threshold */
    PXI_MODE_DRIVER, /* a heuristic that accepts what rasterisers disagree on; takes no numbers */
    PXI_MODE_AUTO,   /* driver mode if the images name different renderers, and otherwise exact */
} pxi_mode;

typedef enum pxi_metric {
    PXI_METRIC_FLIP,
    PXI_METRIC_SSIM,
    PXI_METRIC_YIQ,
} pxi_metric;

#define PXI_METRIC_BIT(metric) (1u << (metric))

/* Zero in every field asks for an exact match. A delta is a pixel's largest channel difference,
 * in 8-bit steps at any depth. Fields are added at the end, whatever padding that costs. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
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

    double max_flip;
    double pixels_per_degree; /* for FLIP, from 1 to 500; 0: 67.02 */
    double min_ssim;          /* ssim mode needs it, and has_min_ssim */
    double yiq_threshold;     /* from 0 to 1; pixelmatch's default is 0.1 */
    unsigned metrics;         /* PXI_METRIC_BIT() of each to measure besides the mode's own */
    bool has_min_ssim;
    bool ignore_antialiasing; /* for yiq */
    bool keep_maps;           /* for pxi_result_map() */

    bool no_causes; /* do not look for the cause of a failure, which may read the images twice */

    /* Compare samples alone, whatever the files declare about showing them. */
    bool ignore_metadata;
    /* Two files with the same bytes need not be decoded. That is faster, but two equally damaged
     * files may then pass, so use it only where the golden is known to be sound. */
    bool trust_identical_files;

    bool triage; /* label a failure as noise or structure, which may read the images twice */
} pxi_options;

/* For example: pxi_options options = PXI_OPTIONS(.tolerance = 2);
 * In C++, name the fields in the order in which they are declared. */
#define PXI_OPTIONS(...) PXI_INITIALIZER(pxi_options, __VA_ARGS__)

/* A failure is 0, so that a zeroed result never reads as a pass. */
typedef enum pxi_status {
    PXI_STATUS_DIFFERENT,
    PXI_STATUS_SIZE_MISMATCH,
    PXI_STATUS_TOLERATED,
    PXI_STATUS_IDENTICAL,
} pxi_status;

/* Whether driver mode, with the same masks and hard limit, would pass an image that is different.
 */
typedef enum pxi_triage {
    PXI_TRIAGE_NONE, /* it has another status, or the options did not ask */
    PXI_TRIAGE_NOISE,
    PXI_TRIAGE_STRUCTURE,
} pxi_triage;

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

    uint64_t alpha_pixels; /* in flip and ssim modes, with alpha over the tolerance */

    bool identical_files; /* trust_identical_files spared some of the decoding */

    /* EXR channels besides the four compared differ, but within the tolerance. */
    bool other_channels_differ;

    pxi_triage triage;

    pxi_mode mode; /* that judged it; for auto mode, the one that it chose */

    bool fully_explained; /* it has causes, and they leave nothing over but rounding */
} pxi_result;

typedef enum pxi_metadata_kind {
    PXI_METADATA_TRANSFER,       /* the curve from samples to light */
    PXI_METADATA_PRIMARIES,      /* or the white point */
    PXI_METADATA_COLOUR_PROFILE, /* in some way other than those two */
    PXI_METADATA_ORIENTATION,
    PXI_METADATA_EXPOSURE,
    PXI_METADATA_PIXEL_ASPECT,
    PXI_METADATA_DISPLAY_WINDOW,
    PXI_METADATA_LEVELS, /* of a mip map or rip map, or their samples */
    PXI_METADATA_ALPHA,
    PXI_METADATA_COLOUR_SPACE,
    PXI_METADATA_WHITE_LUMINANCE,
    PXI_METADATA_ADOPTED_NEUTRAL,
    PXI_METADATA_ENVIRONMENT_MAP,
    PXI_METADATA_MASTERING_DISPLAY,
    PXI_METADATA_LIGHT_LEVEL,
} pxi_metadata_kind;

/* Something that the two files declare differently about how they are shown, in words. */
typedef struct pxi_metadata_difference {
    pxi_metadata_kind kind;
    char actual[224], golden[224];
} pxi_metadata_difference;

/* Errors run from 0 to 1. Half of the total error lies in pixels up to the weighted median. */
typedef struct pxi_flip {
    double mean, min, max;
    double weighted_first_quartile, weighted_median, weighted_third_quartile;
    double pixels_per_degree;
    double start_exposure, stop_exposure; /* in stops */
    unsigned exposures;                   /* 0 unless the images are float, and so HDR */
} pxi_flip;

typedef struct pxi_ssim {
    double channels[3];  /* the means of R, G and B */
    double mean, lowest; /* of those */
} pxi_ssim;

typedef struct pxi_yiq {
    uint64_t pixels;             /* pixelmatch's count */
    uint64_t antialiased_pixels; /* left out of it by ignore_antialiasing */
    double max;                  /* the largest difference, on the threshold's scale */
} pxi_yiq;

/* The compared pixels of one image that hold a NaN or an infinity, whatever the other holds. */
typedef struct pxi_non_finite {
    uint64_t nan_pixels, infinite_pixels; /* a pixel with both counts as NaN */
    uint32_t first_x, first_y;
    pxi_rectangle box;
} pxi_non_finite;

typedef enum pxi_finding_kind {
    PXI_FINDING_CLUSTER,
    PXI_FINDING_SPECKLE,
    PXI_FINDING_BIAS,
    PXI_FINDING_SHIFT,
    PXI_FINDING_BANDING,
    PXI_FINDING_DETAIL,
} pxi_finding_kind;

/* One kind of structure that driver mode looked for. */
typedef struct pxi_finding {
    pxi_finding_kind kind;
    bool failed;
    double score;      /* how much there is, as a multiple of the limit */
    pxi_rectangle box; /* where, if it failed */
    char text[128];    /* what, if it failed */
} pxi_finding;

typedef enum pxi_cause_kind {
    PXI_CAUSE_FLIPPED_VERTICALLY,
    PXI_CAUSE_FLIPPED_HORIZONTALLY,
    PXI_CAUSE_CHANNELS_SWAPPED,
    PXI_CAUSE_SHIFTED,
    PXI_CAUSE_SRGB_LINEAR,
    PXI_CAUSE_PREMULTIPLIED_ALPHA,
    PXI_CAUSE_ALPHA_ONLY,
    PXI_CAUSE_BLANK,
    PXI_CAUSE_BRIGHTNESS,
    PXI_CAUSE_NON_FINITE,
    PXI_CAUSE_REGION_MOVED,
    PXI_CAUSE_ROWS_INSERTED,
    PXI_CAUSE_ROWS_REMOVED,
    PXI_CAUSE_COLOUR_REPLACED,
    PXI_CAUSE_OBJECT_MISSING,
    PXI_CAUSE_OBJECT_ADDED,
    PXI_CAUSE_EDGES_ONLY,
} pxi_cause_kind;

/* Fields that its kind does not use are zero. */
typedef struct pxi_cause {
    pxi_cause_kind kind;
    double explained; /* its share of the difference, from 0 to 1 */
    char text[128];
    /* The actual image's channel order, such as "BGRA"; or what it is, next to the golden:
     * "encoded" or "decoded" for sRGB, "premultiplied" or "straight" for alpha. */
    const char *variant;
    int32_t dx, dy;            /* where the actual content lies, relative to the golden's */
    double gain[3], offset[3]; /* brightness: actual = gain * golden + offset, in 8-bit steps */
    double colour[4];          /* blank, colour-replaced: actual RGBA at the compared depth */
    double golden_colour[4];   /* colour-replaced: what it was */
    pxi_rectangle box;         /* where it holds; all zero if that is the whole picture */
} pxi_cause;

/* NULL means that no comparison could be made, which is never a pass. `options` may be NULL. */
PXI_API pxi_result *pxi_compare(const pxi_image *actual, const pxi_image *golden,
                                const pxi_options *options, pxi_error *error);
PXI_API void pxi_result_free(pxi_result *result);

/* These return NULL past the last one. Regions come worst first; only the worst 256 are kept. */
PXI_API const pxi_region *pxi_result_region(const pxi_result *result, size_t index);
PXI_API const char *pxi_result_warning(const pxi_result *result, size_t index);
/* In driver mode there is one finding of each kind, failed or not. */
PXI_API const pxi_finding *pxi_result_finding(const pxi_result *result, size_t index);
/* The first finding that made the triage "structure", in any mode. NULL if there is none, as when
 * NaN, metadata or the hard limit decided it. */
PXI_API const pxi_finding *pxi_result_structure(const pxi_result *result);
/* Only a failure has causes, and often none. Where there are several, all of them hold. */
PXI_API const pxi_cause *pxi_result_cause(const pxi_result *result, size_t index);
/* There is at most one of each kind, and any one fails the image in every mode. */
PXI_API const pxi_metadata_difference *pxi_result_metadata(const pxi_result *result, size_t index);

/* These return NULL for what was not measured, or not found. */
PXI_API const pxi_flip *pxi_result_flip(const pxi_result *result);
PXI_API const pxi_ssim *pxi_result_ssim(const pxi_result *result);
PXI_API const pxi_yiq *pxi_result_yiq(const pxi_result *result);
PXI_API const pxi_non_finite *pxi_result_actual_non_finite(const pxi_result *result);
PXI_API const pxi_non_finite *pxi_result_golden_non_finite(const pxi_result *result);
/* Says how EXR files differ beyond the four channels that the result describes: in the names of
 * their channels, in their windows or in another channel's samples. That fails them. */
PXI_API const char *pxi_result_mismatch(const pxi_result *result);

/* Each pixel's error from 0 to 1, in packed rows of result->width; for SSIM, 1 less the lowest
 * channel's. NULL unless the metric was measured with keep_maps. The result owns it. */
PXI_API const float *pxi_result_map(const pxi_result *result, pxi_metric metric);
/* The same in colour, as a PNG. */
PXI_API bool pxi_result_save_map(const pxi_result *result, pxi_metric metric, const char *path,
                                 pxi_error *error);

/* "identical", "tolerated", "different" or "size-mismatch" */
PXI_API const char *pxi_status_name(pxi_status status);
/* As in the tool's JSON, such as "cluster" and "flipped-vertically". */
PXI_API const char *pxi_finding_name(pxi_finding_kind kind);
PXI_API const char *pxi_triage_name(pxi_triage triage);
PXI_API const char *pxi_cause_name(pxi_cause_kind kind);
PXI_API const char *pxi_metadata_name(pxi_metadata_kind kind);

#ifdef __cplusplus
}
#endif

#endif
