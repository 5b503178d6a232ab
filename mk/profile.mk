# The page that `profile --report` writes, and the programs that test `profile`.

PACKAGES_CHECK += linux-perf|linux-tools-generic

PAGES += profile
PAGE_STYLES_profile := inspector/report/assets/theme.css inspector/profile/assets/profile.css
PAGE_BODY_profile := inspector/profile/assets/profile.html
PAGE_MAIN_profile := inspector/profile/assets/main.js

WORKLOAD_SOURCES := $(wildcard tests/clients/workload/*.c)
TEST_PROGRAMS += $(CLIENTS)/workload $(CLIENTS)/slow-gpu.so

# Not position-independent, so that its addresses differ from its file offsets.
$(CLIENTS)/workload: $(WORKLOAD_SOURCES) tests/clients/workload/workload.h $(CLIENT_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) -no-pie $(WORKLOAD_SOURCES) -lGL -lEGL -o $@
$(CLIENTS)/slow-gpu.so: tests/clients/slow_gpu.c
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) -shared -fPIC -Wl,-Bsymbolic $< -ldl -pthread -o $@
