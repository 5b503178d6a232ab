# EXR files. The module also lists OpenEXR's C++ libraries, but only the C core ends up linked.

OPTIONAL_MODULES += EXR:OpenEXR:3.1.5:libopenexr-dev
SOURCES_WITH_EXR := $(wildcard image/exr/*.c)
LIBRARY_MODULES += $(if $(call have,EXR),OpenEXR:libopenexr-dev)
PACKAGES_BUILD += libopenexr-dev
# The tests' oracles: OpenEXR's own tools, and scikit-image for SSIM.
PACKAGES_CHECK += openexr python3-skimage
