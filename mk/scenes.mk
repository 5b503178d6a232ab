# The project's own rendering correctness suite: docs/scenes.md.

PACKAGES_CHECK += libepoxy-dev libegl-dev libegl-mesa0 libgl1-mesa-dri

SCENE_SUPPORT := $(call objects_of,$(wildcard tests/scenes/*.c))
SCENE_PROGRAMS := $(BUILD)/tests/gl-scenes
TEST_PROGRAMS += $(BUILD)/tests/gl-scenes

$(BUILD)/tests/gl-scenes: $(call objects_of,$(wildcard tests/scenes/gl/*.c)) $(SCENE_SUPPORT) \
    $(BUILD)/libpixinspect-capture.a
	@mkdir -p $(@D)
	$(LINK) $^ $$($(PKG_CONFIG) --libs epoxy) -lm -ldl -o $@

VULKAN_TEST = $(if $(call have,VULKAN),vulkan)
LLVMPIPE_VARIANT = $$(scripts/llvmpipe-variant $(BUILD)/tests/gl-scenes)
# $(1) names the results folder, and $(2) is what else `test` is given.
run_gate = BUILD='$(abspath $(BUILD))' LIBGL_ALWAYS_SOFTWARE=1 \
    $(BUILD)/pixinspect test -o $(BUILD)/gate/$(1) $(2)

CI_STEPS += gate
ASAN_STEPS += gate
VALGRIND_STEPS += gate-valgrind
.PHONY: gate gate-valgrind
.SECONDEXPANSION:
gate: all $$(SCENE_PROGRAMS)
	GALLIUM_DRIVER=llvmpipe $(call run_gate,llvmpipe,$(LLVMPIPE_VARIANT) $(if $(VULKAN_TEST),,'gl*'))
	GALLIUM_DRIVER=llvmpipe GALLIUM_OVERRIDE_CPU_CAPS=sse2 $(call run_gate,sse2,$(LLVMPIPE_VARIANT) \
	    'gl*' $(VULKAN_TEST))
	GALLIUM_DRIVER=softpipe $(call run_gate,softpipe,--variant softpipe 'gl*')
	$(BUILD)/pixinspect audit

# Under Valgrind llvmpipe's shader compiler takes most of the time, so softpipe draws what it can.
gate-valgrind: all $$(SCENE_PROGRAMS)
	GALLIUM_DRIVER=softpipe $(call run_gate,valgrind-softpipe,--memcheck valgrind --variant softpipe gl)
	GALLIUM_DRIVER=llvmpipe GALLIVM_PERF=nopt $(call run_gate,valgrind-llvmpipe,--memcheck valgrind \
	    gl-multisampling gl-compute $(VULKAN_TEST))
