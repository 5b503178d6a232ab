# The project's own rendering correctness suite: docs/scenes.md.

PACKAGES_CHECK += libepoxy-dev libegl-dev libegl-mesa0 libgl1-mesa-dri

SCENE_SUPPORT := $(call objects_of,$(wildcard tests/scenes/*.c))
SCENE_PROGRAMS := $(BUILD)/tests/gl-scenes
TEST_PROGRAMS += $(BUILD)/tests/gl-scenes

$(BUILD)/tests/gl-scenes: $(call objects_of,$(wildcard tests/scenes/gl/*.c)) $(SCENE_SUPPORT) \
    $(BUILD)/libpixinspect-capture.a
	@mkdir -p $(@D)
	$(LINK) $^ $$($(PKG_CONFIG) --libs epoxy) -lm -ldl -o $@
