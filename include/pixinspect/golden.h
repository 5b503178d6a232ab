/* A golden-image assertion for unit tests. With Check, it is one line:
 *
 *     ck_assert_golden(image, "tests/goldens/triangle.png", NULL);
 *
 * The golden may have variants and alternatives beside it, as in a suite: triangle@NAME.png is
 * used instead when $PIXINSPECT_VARIANT is NAME, and triangle~1.png is accepted as well.
 * A path that Windows cannot hold is escaped: the golden of what?.png is @what%3F.png.
 * A failure saves the image and a diff picture below $PIXINSPECT_FAILURES, or else
 * pixinspect-failures/, for `pixinspect review` and `pixinspect approve`; the message gives the
 * command that accepts it. A later assertion against the same golden takes the failure off their
 * list. Nothing here ever changes a golden, and a golden that does not exist is a failure.
 */
#ifndef PIXINSPECT_GOLDEN_H
#define PIXINSPECT_GOLDEN_H

#include <pixinspect/pixinspect.h>

#ifdef __cplusplus
extern "C" {
#endif

/* True only if the image was compared and passed. `options` may be NULL, for an exact match. */
PXI_API bool pxi_matches_golden(const pxi_image *actual, const char *golden_path,
                                const pxi_options *options, pxi_error *error);

/* Needs <check.h> where it is used. */
#define ck_assert_golden(actual, golden_path, options)                                         \
    do {                                                                                       \
        pxi_error pxi_why_ = {""};                                                             \
        bool pxi_matched_ = pxi_matches_golden((actual), (golden_path), (options), &pxi_why_); \
        ck_assert_msg(pxi_matched_, "%s", pxi_why_.message);                                   \
    } while (0)

#ifdef __cplusplus
}
#endif

#endif
