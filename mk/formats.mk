# TIFF and WebP files. Each library is loaded when a file needs it.

OPTIONAL_MODULES += TIFF:libtiff-4:4.1:libtiff-dev WEBP:libwebp:1.0:libwebp-dev
SOURCES_WITH_TIFF := $(wildcard image/tiff/*.c)
SOURCES_WITH_WEBP := image/webp.c
PACKAGES_BUILD += libtiff-dev libwebp-dev
# The tests compress TIFF files with tiffcp, and hold the manual to what `describe` prints.
PACKAGES_CHECK += libtiff-tools
TEST_PROGRAMS += $(BUILD)/share/describe
