# The library behind --seed and --home, and the program that tests it.

ISOLATE := $(BUILD)/libpixinspect-isolate.so
PRODUCTS += $(call if_capturing,$(ISOLATE))

# It goes into other people's programs, so no build instruments it.
$(ISOLATE): $(wildcard capture/isolate/*.[ch] capture/isolate/*.def capture/*.h) | dependencies
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE_FLAGS) $(CODE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared \
	    -ftls-model=initial-exec -fno-lto -Wl,-Bsymbolic-functions,-z,defs,-z,now,--as-needed \
	    $(filter %.c,$^) -ldl -o $@

INSTALL_STEPS += $(call if_capturing,install-isolate)
.PHONY: install-isolate
install-isolate: all
	install -D -m 644 -t '$(DESTDIR)$(HELPERDIR)' $(ISOLATE)

TEST_PROGRAMS += $(CLIENTS)/varying
$(CLIENTS)/varying: tests/clients/varying.cpp $(CLIENT_HEADERS)
	@mkdir -p $(@D)
	$(CXX) -I. -Wall -O1 -gdwarf-4 -D_FORTIFY_SOURCE=2 -pthread $< -lEGL -lGLESv2 -lrt -o $@
