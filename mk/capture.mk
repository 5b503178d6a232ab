# The preloaded hook, libpixinspect-capture, doctor's probe and the programs that test them.

# Headers only: the hook and the library link nothing but libc, and libdw is loaded at run time.
OTHER_MODULES += gl:libgl-dev egl:libegl-dev x11:libx11-dev libdw:libdw-dev
PACKAGES_BUILD += libgl-dev libegl-dev libx11-dev libdw-dev
PACKAGES_DEMO += xvfb mesa-utils libgl1-mesa-dri libglx-mesa0 libegl-mesa0
PACKAGES_CHECK += apitrace glmark2-x11|glmark2 glmark2-es2-x11|glmark2-es2 g++ gdb valgrind
PACKAGES_CHECK += libepoxy-dev libglfw3-dev libsdl2-dev libgles-dev
PACKAGES_BENCH += apitrace glmark2-x11|glmark2

HOOK := $(BUILD)/libpixinspect-hook.so
HOOK_SOURCES := $(call sources_in,capture/gl capture/preload capture/blame capture/profile)
HOOK_OBJECTS := $(patsubst %.c,$(BUILD)/objects/hook/%.o,$(HOOK_SOURCES))
CAPTURE_SONAME := libpixinspect-capture.so.0
CAPTURE_OBJECTS := $(call objects_of,$(call sources_in,capture/gl capture/library))
PRODUCTS += $(HOOK) $(BUILD)/libpixinspect-capture.so $(BUILD)/libpixinspect-capture.a \
    $(BUILD)/driver.supp

# Of the instrumented builds, only ASan's can go into a program that was not built the same way.
ifeq ($(FLAVOUR),asan)
HOOK_FLAGS := $(FLAVOUR_FLAGS) $(FLAVOUR_LINK_FLAGS) -Wno-unused-command-line-argument
$(call objects_of,inspector/launch/capture/command.c): \
    CODE_FLAGS += -DHOOK_SANITIZER_RUNTIME='"$(ASAN_RUNTIME)"'
endif
# The hook's calls into libc come before malloc may be used, so its thread-local data is static.
HOOK_COMPILE = $(CC) $(LANGUAGE_FLAGS) $(MODULE_FLAGS) $(CODE_FLAGS) $(CPPFLAGS) $(CFLAGS) \
    -ftls-model=initial-exec -fno-lto $(HOOK_FLAGS)

$(BUILD)/objects/hook/%.o: %.c | dependencies
	@mkdir -p $(@D)
	$(HOOK_COMPILE) -MMD -MP -c $< -o $@
$(BUILD)/objects/hook/capture/preload/dlsym.o: HOOK_FLAGS := -O2 -foptimize-sibling-calls

$(HOOK): $(HOOK_OBJECTS)
	$(CC) $(CFLAGS) $(HOOK_FLAGS) $(LDFLAGS) -shared -Wl,-Bsymbolic,-z,defs,--as-needed $^ \
	    -pthread -ldl -o $@

$(BUILD)/libpixinspect-capture.a: $(CAPTURE_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/libpixinspect-capture.so: $(CAPTURE_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(CAPTURE_SONAME) $^ -ldl -o $@
	ln -sf libpixinspect-capture.so $(BUILD)/$(CAPTURE_SONAME)

$(BUILD)/driver.supp: sanitizers/driver.supp
	@mkdir -p $(@D)
	cp $< $@

INSTALL_STEPS += install-capture
.PHONY: install-capture
install-capture: all
	install -D -m 644 -t '$(DESTDIR)$(HELPERDIR)' $(HOOK) $(BUILD)/driver.supp
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libpixinspect-capture.a
	install -m 644 $(BUILD)/libpixinspect-capture.so \
	    '$(DESTDIR)$(LIBDIR)/libpixinspect-capture.so.$(VERSION)'
	ln -sf libpixinspect-capture.so.$(VERSION) '$(DESTDIR)$(LIBDIR)/$(CAPTURE_SONAME)'
	ln -sf $(CAPTURE_SONAME) '$(DESTDIR)$(LIBDIR)/libpixinspect-capture.so'
	install -d '$(DESTDIR)$(LIBDIR)/pkgconfig'
	sed -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	    capture/library/pixinspect-capture.pc.in \
	    >'$(DESTDIR)$(LIBDIR)/pkgconfig/pixinspect-capture.pc'
