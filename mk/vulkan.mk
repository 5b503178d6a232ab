# The Vulkan layer, its scenes and its test programs. Without Vulkan headers none of it is built.

PACKAGES_BUILD += libvulkan-dev
PACKAGES_CHECK += mesa-vulkan-drivers vulkan-tools vulkan-validationlayers glslang-tools libxcb1-dev

OPTIONAL_MODULES += VULKAN:vulkan:1.3:libvulkan-dev
# The layer works only together with the hook. VULKAN=no is another way to say WITHOUT=VULKAN.
override WITHOUT += $(if $(filter no,$(VULKAN))$(if $(call have,CAPTURE),,no),VULKAN)
ifeq ($(call have,VULKAN),yes)

VULKAN_LAYER := $(BUILD)/libpixinspect-vulkan.so
VULKAN_FILES := $(BUILD)/vulkan/implicit_layer.d/pixinspect.json $(BUILD)/vulkan/vk_layer_settings.txt
VULKAN_PROBE := $(BUILD)/pixinspect-vulkan-probe
PRODUCTS += $(VULKAN_LAYER) $(VULKAN_PROBE) $(VULKAN_FILES)
INSTALL_STEPS += install-vulkan

# Blame copies the arguments of commands with code that is generated from the headers' own registry.
VULKAN_INCLUDES := $(shell $(PKG_CONFIG) --variable=includedir vulkan)
VK_XML ?= $(VULKAN_INCLUDES)/../share/vulkan/registry/vk.xml
VULKAN_TABLES := $(patsubst %,$(BUILD)/generated/vulkan_%.inc,declarations calls names)
GENERATED += $(VULKAN_TABLES)
$(VULKAN_TABLES): $(BUILD)/generated/vulkan_%.inc: $(VK_XML) scripts/generate_vulkan.py
	@mkdir -p $(@D)
	$(PYTHON) scripts/generate_vulkan.py $* $(VK_XML) $(VULKAN_INCLUDES)/vulkan/vulkan_core.h >$@
$(VK_XML):
	@test -e $@ || { $(call report_missing,$@,libvulkan-dev,VK_XML); }

# It stays loaded because it registers an exit handler.
$(VULKAN_LAYER): $(call objects_of,$(wildcard capture/vulkan/*.c capture/vulkan/blame/*.c) \
    capture/blame/plan.c capture/blame/resize.c capture/blame/text.c)
	$(LINK) -shared -Wl,-z,nodelete $^ -ldl -pthread -o $@

$(VULKAN_PROBE): $(call objects_of,capture/vulkan/probe/probe.c)
	$(LINK) $^ $$($(PKG_CONFIG) --libs vulkan) -o $@

$(BUILD)/vulkan/implicit_layer.d/pixinspect.json: capture/vulkan/layer.json
	install -D -m 644 $< $@

$(BUILD)/vulkan/vk_layer_settings.txt: capture/vulkan/vk_layer_settings.txt
	install -D -m 644 $< $@

.PHONY: install-vulkan
install-vulkan: $(VULKAN_LAYER) $(VULKAN_PROBE) $(VULKAN_FILES)
	install -D -m 644 -t '$(DESTDIR)$(HELPERDIR)' $(VULKAN_LAYER)
	install -m 755 -t '$(DESTDIR)$(HELPERDIR)' $(VULKAN_PROBE)
	for file in $(VULKAN_FILES:$(BUILD)/%=%); do \
	    install -D -m 644 $(BUILD)/$$file '$(DESTDIR)$(HELPERDIR)'/$$file || exit 1; done

VULKAN_SHADER_SOURCES := $(wildcard $(foreach folder,scenes/vulkan vulkan/culprits,\
    $(addprefix tests/$(folder)/*.,vert frag comp)))
VULKAN_SHADERS := $(patsubst %,$(BUILD)/generated/%.h,$(notdir $(VULKAN_SHADER_SOURCES)))
VULKAN_SUPPORT := $(call objects_of,tests/scenes/vulkan/gpu.c) $(SCENE_SUPPORT)
VULKAN_PROGRAMS := $(addprefix $(BUILD)/tests/vulkan-,scenes client client-own-getenv workload \
    listener headless depth draws hoarder culprits)
TEST_PROGRAMS += $(VULKAN_PROGRAMS) $(BUILD)/tests/libvulkan_fake.so
SCENE_PROGRAMS += $(BUILD)/tests/vulkan-scenes

$(VULKAN_SHADERS): $(BUILD)/generated/%.h: $(VULKAN_SHADER_SOURCES)
	@mkdir -p $(@D)
	glslangValidator --quiet -V --variable-name $(subst .,_,$*) -o $@ $(filter %/$*,$^)
$(call objects_of,tests/scenes/vulkan/draw.c tests/vulkan/draws_support.c \
    tests/vulkan/culprits/draws.c) lint-files: | $(VULKAN_SHADERS)

$(BUILD)/tests/vulkan-scenes: $(call objects_of,$(wildcard tests/scenes/vulkan/*.c))
$(BUILD)/tests/vulkan-client $(BUILD)/tests/vulkan-client-own-getenv: \
    $(call objects_of,$(addprefix tests/vulkan/,client.c instance_chain.c window.c))
$(BUILD)/tests/vulkan-client-own-getenv: $(call objects_of,tests/vulkan/own_getenv.c)
$(BUILD)/tests/vulkan-workload: $(call objects_of,tests/vulkan/workload.c)
$(BUILD)/tests/vulkan-listener: $(call objects_of,$(addprefix tests/vulkan/,listener.c window.c))
$(BUILD)/tests/vulkan-headless: $(call objects_of,tests/vulkan/headless.c)
$(BUILD)/tests/vulkan-depth: \
    $(call objects_of,$(addprefix tests/vulkan/,depth.c depth_pass.c window.c))
$(BUILD)/tests/vulkan-draws: $(call objects_of,$(addprefix tests/vulkan/,draws.c draws_support.c))
$(BUILD)/tests/vulkan-hoarder: $(call objects_of,tests/clients/memory/vulkan_hoarder.c)
$(BUILD)/tests/vulkan-culprits: $(call objects_of,$(wildcard tests/vulkan/culprits/*.c) tests/vulkan/window.c)
$(VULKAN_PROGRAMS): $(VULKAN_SUPPORT)
	@mkdir -p $(@D)
	$(LINK) $^ $$($(PKG_CONFIG) --libs vulkan xcb x11) -lm -o $@

$(BUILD)/tests/libvulkan_fake.so: $(call objects_of,tests/vulkan/fake_driver.c)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-z,nodelete $^ -ldl -o $@

# The gate runs named frames and validation under Valgrind; this adds presenting, profiling and blame.
VALGRIND_STEPS += vulkan-valgrind
.PHONY: vulkan-valgrind
vulkan-valgrind: all $(VULKAN_PROGRAMS)
	$(BUILD)/pixinspect capture -o $(BUILD)/gate/valgrind-client --frames all --no-api-checks \
	    --wrapper '$(VALGRIND)' -- $(BUILD)/tests/vulkan-client windows=2 resize_at=2 frames=5
	$(BUILD)/pixinspect profile --warmup 1 --count 2 --boundary mark --no-api-checks --time-calls \
	    --wrapper '$(VALGRIND)' -- $(BUILD)/tests/vulkan-workload
	$(BUILD)/pixinspect blame --frame 1 --at 20,10 --boundary mark --no-api-checks --dump-call 1 \
	    -o $(BUILD)/gate/valgrind-blame --wrapper '$(VALGRIND)' \
	    -- $(BUILD)/tests/vulkan-culprits deferred secondary

endif
