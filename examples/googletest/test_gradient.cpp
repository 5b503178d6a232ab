#include <gtest/gtest.h>
#include <pixinspect/golden.h>

#include <memory>
#include <vector>

using image_pointer = std::unique_ptr<pxi_image, decltype(&pxi_image_close)>;

static testing::AssertionResult matches_golden(const image_pointer &image, const char *path,
                                               const pxi_options &options = PXI_OPTIONS())
{
    pxi_error error;
    if (pxi_matches_golden(image.get(), path, &options, &error))
        return testing::AssertionSuccess();
    // GoogleTest puts the message in brackets. The line break keeps them out of its command.
    return testing::AssertionFailure() << error.message << '\n';
}

// Stands for your renderer.
static std::vector<uint8_t> draw_gradient(int width, int height)
{
    std::vector<uint8_t> pixels;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            pixels.push_back(static_cast<uint8_t>(4 * x));
            pixels.push_back(static_cast<uint8_t>(8 * y));
            pixels.push_back(128);
        }
    }
    return pixels;
}

TEST(Gradient, MatchesItsGolden)
{
    const std::vector<uint8_t> pixels = draw_gradient(64, 32);
    const image_pointer image(pxi_image_wrap(pixels.data(), 64, 32, 0, PXI_FORMAT_RGB8, nullptr),
                              pxi_image_close);
    const pxi_options options = PXI_OPTIONS(.tolerance = 1);
    EXPECT_TRUE(matches_golden(image, GOLDENS "/gradient.png", options));
}
