# The preloaded hook, libpixinspect-capture, doctor's probe and the programs that test them.

# Headers only: the hook and the library link nothing but libc, and the tool loads libdw and libxcb
# at run time.
OPTIONAL_MODULES += CAPTURE:egl:1.5:libegl-dev SYMBOLS:libdw:0.158:libdw-dev
SOURCES_WITH_CAPTURE += inspector/process/x_client.c inspector/capture/keyboard.c
SOURCES_WITH_CAPTURE += inspector/capture/windows.c
if_capturing = $(if $(call have,CAPTURE),$(1))
OTHER_MODULES += $(call if_capturing,gl:libgl-dev x11:libx11-dev xcb:libxcb1-dev)
PACKAGES_BUILD += libgl-dev libegl-dev libx11-dev libxcb1-dev libdw-dev
PACKAGES_DEMO += xvfb mesa-utils libgl1-mesa-dri libglx-mesa0 libegl-mesa0
PACKAGES_CHECK += apitrace glmark2-x11|glmark2 glmark2-es2-x11|glmark2-es2 g++ gdb valgrind
PACKAGES_CHECK += libepoxy-dev libglfw3-dev libsdl2-dev libgles-dev libosmesa6-dev
PACKAGES_BENCH += apitrace glmark2-x11|glmark2

HOOK := $(BUILD)/libpixinspect-hook.so
HOOK_SOURCES := $(call sources_in,capture/gl capture/preload capture/blame capture/profile \
    capture/memory capture/forward)
HOOK_OBJECTS := $(patsubst %.c,$(BUILD)/objects/hook/%.o,$(HOOK_SOURCES))
CAPTURE_SONAME := libpixinspect-capture.so.0
CAPTURE_OBJECTS := $(call objects_of,$(call sources_in,capture/gl capture/library))
KEEP := $(BUILD)/libpixinspect-keep.so
DRIVER_SUPPRESSIONS := $(BUILD)/driver.supp $(BUILD)/driver.supp.newer $(BUILD)/driver.lsan
PRODUCTS += $(call if_capturing,$(HOOK) $(BUILD)/libpixinspect-capture.so \
    $(BUILD)/libpixinspect-capture.a $(KEEP) $(DRIVER_SUPPRESSIONS) $(BUILD)/pixinspect-probe)

# The signatures of the hook's GL calls and the names of GL's constants come from Khronos's registry.
PACKAGES_BUILD += khronos-api python3
GL_XML ?= /usr/share/khronos-api/gl.xml
GL_TABLES := $(BUILD)/generated/gl_calls.def $(BUILD)/generated/gl_enum_names.inc
GENERATED += $(call if_capturing,$(GL_TABLES))

$(BUILD)/generated/gl_calls.def: capture/preload/calls.txt
$(BUILD)/generated/gl_enum_names.inc: capture/preload/enum_names.txt
$(GL_TABLES): $(GL_XML) scripts/generate_gl.py
	@command -v $(PYTHON) >/dev/null || { $(call report_missing,$(PYTHON),python3,PYTHON); }
	@mkdir -p $(@D)
	$(PYTHON) scripts/generate_gl.py $(if $(filter %.def,$@),calls,enums) $(GL_XML) \
	    $(filter %.txt,$^) >$@

$(GL_XML):
	@test -e $@ || { $(call report_missing,$@,khronos-api,GL_XML); }

# The arguments are a file, its Debian package, and the variable that gives its path.
report_missing = echo '$(1) is missing. Install it with: sudo apt-get install $(2)' \
    '(or run ./bootstrap build), or give its path: make $(3)=PATH' >&2; exit 1

# Of the instrumented builds, only ASan's can go into a program that was not built the same way.
ifeq ($(FLAVOUR),asan)
HOOK_FLAGS := $(FLAVOUR_FLAGS) $(FLAVOUR_LINK_FLAGS) -Wno-unused-command-line-argument
$(call objects_of,inspector/capture/command.c): \
    CODE_FLAGS += -DHOOK_SANITIZER_RUNTIME='"$(ASAN_RUNTIME)"'
endif
# The hook's calls into libc come before malloc may be used, so its thread-local data is static.
HOOK_COMPILE = $(CC) $(LANGUAGE_FLAGS) $(MODULE_FLAGS) $(CODE_FLAGS) $(CPPFLAGS) $(CFLAGS) \
    -ftls-model=initial-exec -fno-lto $(HOOK_FLAGS)

$(BUILD)/objects/hook/%.o: %.c | dependencies $(GL_TABLES)
	@mkdir -p $(@D)
	$(HOOK_COMPILE) -MMD -MP -c $< -o $@
$(addprefix $(BUILD)/objects/hook/capture/preload/,dlsym.o libc.o variation.o): \
    HOOK_FLAGS := -O2 -foptimize-sibling-calls

# Plain -Bsymbolic would also make the hook's own RTLD_DEFAULT lookups start with itself.
$(HOOK): $(HOOK_OBJECTS)
	$(CC) $(CFLAGS) $(HOOK_FLAGS) $(LDFLAGS) -shared -static-libgcc \
	    -Wl,-Bsymbolic-functions,-z,defs,--as-needed $^ -pthread -ldl -Wl,--no-as-needed -lrt -o $@

# These targets build the tool alone, but their suites run programs, which takes the hook.
tsan-steps check-allocations: $(HOOK)

# One object with its inner names made local: a renderer may well have a gl_has_extension too.
$(CAPTURE_OBJECTS): CODE_FLAGS += -fno-lto
$(BUILD)/libpixinspect-capture.a: $(CAPTURE_OBJECTS)
	@rm -f $@
	$(CC) -r -nostdlib $^ -o $(BUILD)/objects/pixinspect-capture.o
	$$($(CC) -print-prog-name=objcopy) --wildcard --localize-symbol='gl_*' \
	    $(BUILD)/objects/pixinspect-capture.o
	$(AR) qcs $@ $(BUILD)/objects/pixinspect-capture.o

$(BUILD)/libpixinspect-capture.so: $(CAPTURE_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(CAPTURE_SONAME) $^ -ldl -o $@
	ln -sf libpixinspect-capture.so $(BUILD)/$(CAPTURE_SONAME)

$(BUILD)/pixinspect-probe: $(BUILD)/objects/hook/capture/probe/probe.o
	$(CC) $(CFLAGS) $(HOOK_FLAGS) $(LDFLAGS) $^ -ldl -o $@

# It goes into other people's programs, so no build instruments it.
$(KEEP): $(wildcard capture/keep/*.[ch]) | dependencies
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC $(filter %.c,$^) \
	    -pthread -ldl -o $@

$(DRIVER_SUPPRESSIONS): $(BUILD)/%: sanitizers/%
	@mkdir -p $(@D)
	cp $< $@

INSTALL_STEPS += $(call if_capturing,install-capture)
.PHONY: install-capture
install-capture: all
	install -D -m 644 -t '$(DESTDIR)$(HELPERDIR)' $(HOOK) $(KEEP) $(DRIVER_SUPPRESSIONS)
	install -m 755 -t '$(DESTDIR)$(HELPERDIR)' $(BUILD)/pixinspect-probe
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libpixinspect-capture.a
	install -m 644 $(BUILD)/libpixinspect-capture.so \
	    '$(DESTDIR)$(LIBDIR)/libpixinspect-capture.so.$(VERSION)'
	ln -sf libpixinspect-capture.so.$(VERSION) '$(DESTDIR)$(LIBDIR)/$(CAPTURE_SONAME)'
	ln -sf $(CAPTURE_SONAME) '$(DESTDIR)$(LIBDIR)/libpixinspect-capture.so'
	$(call install_pkg_config,capture/library/pixinspect-capture.pc.in)

# The clients stand for other people's programs, so no build instruments them unless a test is about
# that. Those on a toolkit are built where it is installed, and their tests are skipped elsewhere.
CLIENTS := $(BUILD)/tests/clients
CLIENT_FLAGS = $(LANGUAGE_FLAGS) -O0 -gdwarf-4 -pthread
CLIENT_SOURCES := $(wildcard tests/clients/client/*.c capture/gl/*.c) capture/library/capture.c
CLIENT_HEADERS := $(wildcard tests/clients/*.h tests/clients/client/*.h capture/*.h capture/gl/*.h)
TOOLKIT_glfw := glfw3 gl
TOOLKIT_sdl2 := sdl2 gl
TOOLKIT_epoxy := epoxy
TOOLKIT_osmesa := osmesa
TEST_PROGRAMS += $(addprefix $(CLIENTS)/,client loader loading steps timing glfw sdl2 epoxy osmesa)
TEST_PROGRAMS += $(CLIENTS)/quiet-driver.so $(CLIENTS)/strict-driver.so $(CLIENTS)/old-kernel.so

$(CLIENTS)/client: $(CLIENT_SOURCES) $(CLIENT_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) $(CLIENT_SOURCES) -lGL -lEGL -lX11 -ldl -o $@
$(CLIENTS)/loader: tests/clients/loader.c $(CLIENT_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) $< -ldl -o $@
$(CLIENTS)/timing: tests/clients/timing.cpp $(CLIENT_HEADERS)
	@mkdir -p $(@D)
	$(CXX) -I. -Wall -pthread $< -lEGL -lGLESv2 -o $@
$(CLIENTS)/steps $(CLIENTS)/loading: $(CLIENTS)/%: tests/clients/%.c $(CLIENT_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) $< -lEGL -lGLESv2 -lrt -o $@
$(CLIENTS)/quiet-driver.so: tests/clients/quiet_driver.c
$(CLIENTS)/strict-driver.so: tests/clients/strict_driver.c
$(CLIENTS)/old-kernel.so: tests/clients/old_kernel.c
$(CLIENTS)/quiet-driver.so $(CLIENTS)/strict-driver.so $(CLIENTS)/old-kernel.so:
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) -shared -fPIC $< -ldl -o $@
TEST_PROGRAMS += $(addprefix $(CLIENTS)/,host plugin.so plugin-relro.so overlay.so overlay-dlsym.so)
$(CLIENTS)/host: tests/clients/hooking/host.c
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) -rdynamic -Wl,-rpath,'$$ORIGIN' $< -ldl -o $@
$(CLIENTS)/overlay.so $(CLIENTS)/overlay-dlsym.so: tests/clients/hooking/overlay.c
$(CLIENTS)/overlay-dlsym.so: CLIENT_FLAGS += -DREPLACES_DLSYM
$(CLIENTS)/libdependency.so: tests/clients/hooking/dependency.c
$(addprefix $(CLIENTS)/,overlay.so overlay-dlsym.so libdependency.so):
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) -shared -fPIC $< -ldl -o $@
TEST_PROGRAMS += $(CLIENTS)/wrapper.so
$(CLIENTS)/wrapper.so: tests/clients/hooking/wrapper.c
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) -shared -fPIC $< -lEGL -lGLESv2 -ldl -o $@
$(CLIENTS)/plugin-relro.so: private CLIENT_FLAGS += -fno-plt -Wl,-z,now,-z,relro
$(CLIENTS)/plugin.so $(CLIENTS)/plugin-relro.so: tests/clients/hooking/plugin.c $(CLIENT_HEADERS) \
    $(CLIENTS)/libdependency.so
	$(CC) $(CLIENT_FLAGS) -shared -fPIC -Wl,-rpath,'$$ORIGIN' $< -L$(@D) -ldependency -lEGL -lGLESv2 \
	    -ldl -o $@
$(addprefix $(CLIENTS)/,glfw sdl2 epoxy osmesa): $(CLIENTS)/%: tests/clients/toolkits/%.c \
    $(CLIENT_HEADERS)
	@mkdir -p $(@D)
	if $(PKG_CONFIG) --exists $(TOOLKIT_$*); then \
	    $(CC) $(CLIENT_FLAGS) $< $$($(PKG_CONFIG) --cflags --libs $(TOOLKIT_$*)) -o $@; fi
