# The library behind `profile --heap` and `--locks`, and the programs that test memory figures.

HEAP := $(BUILD)/libpixinspect-heap.so
PRODUCTS += $(call if_capturing,$(HEAP))

# It goes into other people's programs, so no build instruments it.
$(HEAP): capture/heap/heap.c capture/preload/libc.c \
    $(wildcard capture/heap/*.h capture/preload/*.h capture/*.h) | dependencies
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE_FLAGS) $(MODULE_FLAGS) $(CODE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared \
	    -ftls-model=initial-exec -fno-lto -Wl,-Bsymbolic-functions,-z,defs,-z,now,--as-needed \
	    $(filter %.c,$^) -ldl -o $@

INSTALL_STEPS += $(call if_capturing,install-heap)
.PHONY: install-heap
install-heap: all
	install -D -m 644 -t '$(DESTDIR)$(HELPERDIR)' $(HEAP)

ALLOCATING := $(addprefix $(CLIENTS)/allocating,-plain -optimised -own-new -own-malloc)
TEST_PROGRAMS += $(CLIENTS)/hoarder $(ALLOCATING)
$(CLIENTS)/hoarder: tests/clients/memory/hoarder.c
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) $< -lGL -lEGL -o $@
$(CLIENTS)/allocating-optimised: VARIANT := -O2
$(CLIENTS)/allocating-own-new: VARIANT := -DOWN_NEW
$(CLIENTS)/allocating-own-malloc: VARIANT := -DOWN_MALLOC
$(ALLOCATING): tests/clients/memory/allocating.cpp tests/clients/headless.h
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -I. -Wall -gdwarf-4 -pthread $(VARIANT) $< -lEGL -lGLESv2 -o $@
