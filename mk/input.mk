# The programs that test input. They are built as the clients of capture.mk are.

PACKAGES_CHECK += chromium-bsu

LISTENERS := $(addprefix $(CLIENTS)/listener-,xlib sdl2 glfw)
TOOLKIT_xlib := x11 gl egl
TEST_PROGRAMS += $(LISTENERS)

$(LISTENERS): $(CLIENTS)/listener-%: tests/clients/listener/%.c $(wildcard tests/clients/listener/*.h)
	@mkdir -p $(@D)
	if $(PKG_CONFIG) --exists $(TOOLKIT_$*); then \
	    $(CC) $(CLIENT_FLAGS) $< $$($(PKG_CONFIG) --cflags --libs $(TOOLKIT_$*)) -o $@; fi
