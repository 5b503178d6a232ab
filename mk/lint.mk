# Formatting, static analysis and type checks.

PACKAGES_CI += clang-format clang-tidy shellcheck flake8 mypy

PROJECT_FILES = $(shell find . \( -name .git -o -name 'build*' -type d -o -name node_modules \) \
    -prune -o -type f -printf '%P\n')
FILES ?= $(PROJECT_FILES)
C_FILES = $(filter %.c %.cpp %.h %.def %.vert %.frag,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))
SHELL_FILES = $(shell awk 'FNR == 1 && /^\#!.*[ \/](ba)?sh$$/ { print FILENAME } { nextfile }' \
    $(FILES) </dev/null)
PARSE_FLAGS = $(LANGUAGE_FLAGS) $(MODULE_FLAGS) $(LINT_FLAGS)
# At its default depth the path analysis takes longer than all the other checks together.
TIDY_DEPTH ?= 12000
TIDY_FLAGS = -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_DEPTH)
for_each = printf '%s\n' $(1) | xargs -r -P $(JOBS)

.PHONY: lint lint-files format
lint: lint-files
	$(foreach step,$(LINT_STEPS),$(MAKE) $(step) &&) true

# `make lint-files FILES='a.c b.py'` checks a few.
.SECONDEXPANSION:
lint-files: dependencies $$(GENERATED)
	@echo clang-format; $(call for_each,$(C_FILES)) clang-format --dry-run -Werror
	@echo shellcheck; $(call for_each,$(SHELL_FILES)) shellcheck
	@echo flake8; $(call for_each,$(PYTHON_FILES)) $(PYTHON) -m flake8 --max-line-length 100
	@echo mypy; $(call for_each,$(filter-out tests/%,$(PYTHON_FILES))) \
	    $(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy
	@echo '$(CC) -Werror'; $(call for_each,$(filter-out tests/%,$(filter %.c,$(FILES)))) -n 16 \
	    $(CC) $(PARSE_FLAGS) -Werror -fsyntax-only
	@echo clang-tidy; $(call for_each,$(filter %.c,$(FILES))) -I{} \
	    clang-tidy --quiet {} -- $(PARSE_FLAGS) $(TIDY_FLAGS)
	@$(call for_each,$(filter %.cpp,$(FILES))) -I{} \
	    clang-tidy --quiet {} -- -std=gnu++17 -I. -Iinclude $(MODULE_FLAGS) $(LINT_CXX_FLAGS) \
	    $(TIDY_FLAGS)

LINT_STEPS += lint-structure
.PHONY: lint-structure
lint-structure:
	$(PYTHON) scripts/check_structure.py

format:
	@$(call for_each,$(C_FILES)) clang-format -i
