# `make FLAVOUR=NAME` builds an instrumented copy of everything in build/NAME.

PACKAGES_CHECK += clang llvm libclang-rt-dev|libclang-rt-14-dev
PACKAGES_CI += valgrind gcovr
CLANG ?= clang

ifeq ($(FLAVOUR),asan)
override CC := $(CLANG)
CFLAGS := -O1 -gline-tables-only
FLAVOUR_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# The capture hook is preloaded into other programs, so all must share one copy of the runtime.
ASAN_RUNTIME := $(shell $(CLANG) -print-file-name=libclang_rt.asan-$(shell uname -m).so)
FLAVOUR_LINK_FLAGS := -shared-libasan -Wl,-rpath,$(dir $(ASAN_RUNTIME))
else ifeq ($(FLAVOUR),tsan)
override CC := $(CLANG)
CFLAGS := -O1 -gline-tables-only
FLAVOUR_FLAGS := -fsanitize=thread
else ifeq ($(FLAVOUR),coverage)
CFLAGS := -O0 -g
FLAVOUR_FLAGS := --coverage -fprofile-update=atomic
endif

# The tool's own code is most of the source and little of the work, and this build runs for far less
# time than it takes to compile.
build/tsan/objects/inspector/%.o: CFLAGS += -O0

# 99 is a status that the tool never uses, so that a finding cannot pass for a failed comparison.
# Older LeakSanitizers misjudge the thread-local storage of a library loaded at run time, and crash.
ASAN_ENVIRONMENT := ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1:intercept_tls_get_addr=0 \
    UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
VALGRIND = valgrind --quiet --error-exitcode=99 --leak-check=full \
    --errors-for-leak-kinds=definite,indirect --show-leak-kinds=definite,indirect \
    $(addprefix --suppressions=,$(abspath $(wildcard sanitizers/*.supp)))
