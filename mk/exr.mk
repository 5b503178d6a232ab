# EXR files. The module also lists OpenEXR's C++ libraries, but only the C core ends up linked.

LIBRARY_MODULES += OpenEXR:libopenexr-dev
PACKAGES_BUILD += libopenexr-dev
# The tests' oracles: OpenEXR's own tools, and scikit-image for SSIM.
PACKAGES_CHECK += openexr python3-skimage
