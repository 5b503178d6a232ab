#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp> // Catch2 3
#else
#include <catch2/catch.hpp> // Catch2 2
#endif
#include <pixinspect/golden.h>

#include <iostream>
#include <memory>
#include <vector>

using image_pointer = std::unique_ptr<pxi_image, decltype(&pxi_image_close)>;

static bool matches_golden(const image_pointer &image, const char *path,
                           const pxi_options &options = PXI_OPTIONS())
{
    pxi_error error;
    const bool matched = pxi_matches_golden(image.get(), path, &options, &error);
    // INFO() would wrap the lines, and the message's command could then not be pasted.
    if (!matched)
        std::cerr << error.message << '\n';
    return matched;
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

TEST_CASE("The gradient matches its golden")
{
    const std::vector<uint8_t> pixels = draw_gradient(64, 32);
    const image_pointer image(pxi_image_wrap(pixels.data(), 64, 32, 0, PXI_FORMAT_RGB8, nullptr),
                              pxi_image_close);
    const pxi_options options = PXI_OPTIONS(.tolerance = 1);
    CHECK(matches_golden(image, GOLDENS "/gradient.png", options));
}
