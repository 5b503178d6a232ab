// Uses every public header and macro from C++, and exits 0 if the macros give the right values.
#include <pixinspect/capture.h>
#include <pixinspect/golden.h>
#include <pixinspect/pixinspect.h>
#if __has_include(<vulkan/vulkan_core.h>)
#include <pixinspect/capture_vulkan.h>
#endif

// Stands for Check's macro, whose own header is not ours to answer for.
#define ck_assert_msg(passed, format, text) static_cast<void>((passed) || *(text))

static const pxi_options global = PXI_OPTIONS(.tolerance = 2);

inline void assert_golden(const pxi_image *image, const pxi_options &options = PXI_OPTIONS())
{
    ck_assert_golden(image, "golden.png", &options);
}

int main(int count, char **)
{
    const double limit = count;
    pxi_options local = PXI_OPTIONS(.mode = PXI_MODE_FLIP, .max_flip = limit,
                                    .metrics = PXI_METRIC_BIT(PXI_METRIC_SSIM));
    const pxi_capture_options capture = PXI_CAPTURE_OPTIONS();
    const bool right = global.struct_size == sizeof global && global.tolerance == 2 &&
                       !global.mask && local.max_flip == 1 && local.tolerance == 0 &&
                       capture.struct_size == sizeof capture && PXI_MAX_SIDE < PXI_MAX_PIXELS;
    local = PXI_OPTIONS();
    return right && local.mode == PXI_MODE_PIXEL ? 0 : 1;
}
