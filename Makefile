# Builds the library and the tool. Every other area has a fragment in mk/, which may add to:
#
#   PRODUCTS        files that `make` builds
#   TEST_PROGRAMS   files that the tests need
#   INSTALL_STEPS   phony targets that `make install` runs
#   ASAN_STEPS      phony targets that `make check-asan` runs in the sanitized build
#   VALGRIND_STEPS  phony targets that `make check-valgrind` runs
#   LINT_STEPS      phony targets that `make lint` runs
#   CI_STEPS        phony targets that .ci/run adds to those, through `make check-extras`
#   LINT_FLAGS      compiler flags that the area's files need in order to parse
#   LIBRARY_MODULES, TOOL_MODULES, OTHER_MODULES
#                   the libraries that are required, each as pkg-config-name:minimum:debian-package;
#                   the first two lists are linked
#   OPTIONAL_MODULES
#                   NAME:pkg-config-name:minimum:debian-package, for a library that is not linked
#                   and whose feature can be left out. SOURCES_WITH_NAME lists the files that are
#                   compiled only with it. Make asks $(call have,NAME), and C asks base/optional.h.
#                   `make WITHOUT='NAME...'` or `WITHOUT=all` leaves features out by hand.
#   PACKAGES_BUILD, PACKAGES_DEMO, PACKAGES_CHECK, PACKAGES_CI, PACKAGES_BENCH
#                   Debian packages for ./bootstrap, which reads these lines as text: write each
#                   as one `NAME += words` line. `a|b` takes the first that the system offers.

VERSION := 0.1.0
SONAME := libpixinspect.so.0

PREFIX ?= /usr/local
# Not every shell expands PREFIX=~/.local.
override PREFIX := $(if $(filter ~/%,$(PREFIX)),$(HOME)$(PREFIX:~%=%),$(PREFIX))
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
# The tool looks for its helpers in ../lib/pixinspect, so this one does not follow LIBDIR.
HELPERDIR := $(BINDIR)/../lib/pixinspect

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
# Debian's python3-* packages belong to this interpreter, whichever one comes first on PATH.
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)

include sanitizers/flavours.mk
BUILD ?= build$(if $(FLAVOUR),/$(FLAVOUR))

PACKAGES_BUILD += make gcc libc6-dev pkg-config
LIBRARY_MODULES += libpng:1.6.31:libpng-dev zlib:1.2.9:zlib1g-dev libisal:2.30:libisal-dev
LIBRARY_MODULES += libdeflate:1.7:libdeflate-dev
TOOL_MODULES += jansson:2.13:libjansson-dev
# These two are loaded when a file needs them: linking them would slow the start of every run.
OPTIONAL_MODULES += JPEG:libjpeg:2.0:libjpeg-dev ICC:lcms2:2.8:liblcms2-dev
SOURCES_WITH_JPEG := image/jpeg.c
SOURCES_WITH_ICC := image/metadata/icc.c
PACKAGES_BUILD += libpng-dev zlib1g-dev libisal-dev libdeflate-dev
PACKAGES_BUILD += libjansson-dev libjpeg-dev liblcms2-dev

field = $(foreach module,$(2),$(word $(1),$(subst :, ,$(module))))
module_names = $(call field,1,$(1))

# Gives "yes" or nothing, and asks pkg-config once.
have = $(if $(filter undefined,$(origin HAVE.$(1))),$(eval HAVE.$(1) := $(call look_for,$(1))))$(HAVE.$(1))
look_for = $(if $(filter $(1) all,$(WITHOUT)),,$(foreach entry,$(filter $(1):%,$(OPTIONAL_MODULES)),$(shell \
    $(PKG_CONFIG) --atleast-version=$(call field,3,$(entry)) $(call field,2,$(entry)) 2>/dev/null && echo yes)))
FEATURES = $(call module_names,$(OPTIONAL_MODULES))
FEATURES_ON = $(foreach name,$(FEATURES),$(if $(call have,$(name)),$(name)))
MODULES_FOUND = $(call field,2,$(filter $(FEATURES_ON:=:%),$(OPTIONAL_MODULES)))
SOURCES_LEFT_OUT = $(foreach name,$(filter-out $(FEATURES_ON),$(FEATURES)),$(SOURCES_WITH_$(name)))
optional_modules = PKG_CONFIG='$(PKG_CONFIG)' scripts/optional-modules $(1) '$(FEATURES_ON)' \
    $(OPTIONAL_MODULES)

# Evaluated once, on first use, when all the fragments have been read.
MODULE_FLAGS = $(eval MODULE_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags \
    $(call module_names,$(LIBRARY_MODULES) $(TOOL_MODULES) $(OTHER_MODULES)) \
    $(MODULES_FOUND))))$(MODULE_FLAGS)
LIBRARY_LIBS = $(shell $(PKG_CONFIG) --libs $(call module_names,$(LIBRARY_MODULES))) -lm -ldl -pthread
TOOL_LIBS = $(shell $(PKG_CONFIG) --libs $(call module_names,$(TOOL_MODULES))) $(LIBRARY_LIBS)

LANGUAGE_FLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPXI_VERSION='"$(VERSION)"' \
    -I. -Iinclude -I$(BUILD)/generated -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla
# Valgrind 3.19 cannot read clang's DWARF 5. Fused multiply-adds would make results vary by CPU.
CODE_FLAGS = -gdwarf-4 -fPIC -fvisibility=hidden -ffp-contract=off -pthread
COMPILE = $(CC) $(LANGUAGE_FLAGS) $(MODULE_FLAGS) $(CODE_FLAGS) $(CPPFLAGS) $(CFLAGS) \
    $(FLAVOUR_FLAGS)
LINK = $(CC) $(CFLAGS) $(FLAVOUR_FLAGS) $(FLAVOUR_LINK_FLAGS) $(LDFLAGS) -Wl,--as-needed

sources_in = $(filter-out $(SOURCES_LEFT_OUT),$(sort $(shell find $(wildcard $(1)) -name '*.c')))
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
TOOL_MAIN := $(call objects_of,inspector/cli/main.c)
GENERATED := $(addprefix $(BUILD)/generated/,commands.inc options.inc optional.inc)
PRODUCTS := $(BUILD)/pixinspect $(BUILD)/libpixinspect.a $(BUILD)/libpixinspect.so

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all dependencies clean FORCE
MAKEFLAGS += --no-builtin-rules --no-print-directory

include $(sort $(wildcard mk/*.mk))

ifneq ($(filter-out all $(FEATURES),$(WITHOUT)),)
$(error WITHOUT takes all, or any of: $(FEATURES))
endif
LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,base image diff golden))
TOOL_OBJECTS := $(call objects_of,$(call sources_in,inspector))

all: $(PRODUCTS)
	@$(call optional_modules,report) >&2

dependencies:
	@PKG_CONFIG='$(PKG_CONFIG)' scripts/require-modules \
	    $(LIBRARY_MODULES) $(TOOL_MODULES) $(OTHER_MODULES)

$(BUILD)/objects/%.o: %.c | dependencies $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

# These follow the files and the libraries present, and are touched only when they change.
# No temporary file, so that several makes can share a finished build.
write_lines = mkdir -p $(@D); printf $(1) | cmp -s - $@ || printf $(1) >$@
$(BUILD)/generated/commands.inc: FORCE
	@$(call write_lines,'COMMAND(%s)\n' \
	    $(sort $(basename $(notdir $(wildcard inspector/cli/commands/*.c)))))
$(BUILD)/generated/options.inc: FORCE
	@$(call write_lines,'#include "%s"\n' $(sort $(wildcard inspector/options/*.def)))
$(BUILD)/generated/optional.inc: FORCE
	@macros=$$($(call optional_modules,header)) && { $(call write_lines,'%s\n' "$$macros"); }

$(BUILD)/libpixinspect.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/libpixinspect.so: $(LIBRARY_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) $^ $(LIBRARY_LIBS) -o $@
	ln -sf libpixinspect.so $(BUILD)/$(SONAME)

# All of the tool but main(), for the unit tests and the fuzzers too.
$(BUILD)/libinspector.a: $(filter-out $(TOOL_MAIN),$(TOOL_OBJECTS))
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/pixinspect: $(TOOL_MAIN) $(BUILD)/libinspector.a $(BUILD)/libpixinspect.a
	$(LINK) $^ $(TOOL_LIBS) -o $@

clean:
	rm -rf $(BUILD)

-include $(shell test -d $(BUILD)/objects && find $(BUILD)/objects -name '*.d')
