# EXR files. Of OpenEXR's libraries only the C core is linked; the C++ one is loaded when needed.

OPTIONAL_MODULES += EXR:OpenEXR:3.1.5:libopenexr-dev
SOURCES_WITH_EXR := $(wildcard image/exr/*.c)
LIBRARY_MODULES += $(if $(call have,EXR),OpenEXR:libopenexr-dev)
PACKAGES_BUILD += libopenexr-dev
# The tests' oracles: OpenEXR's own tools, and scikit-image for SSIM.
PACKAGES_CHECK += openexr python3-skimage

TEST_PROGRAMS += $(if $(call have,EXR),$(BUILD)/tests/exr-oracle)
$(BUILD)/tests/exr-oracle: tests/exr_oracle.cpp
	@mkdir -p $(@D)
	$(CXX) -Wall $< $$($(PKG_CONFIG) --cflags --libs OpenEXR) $(LDFLAGS) -o $@
