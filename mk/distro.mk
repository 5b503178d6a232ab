# `make check-distro` builds and tests the project on another Debian release. See scripts/check-distro.

SUITE ?= trixie
DISTRO_STEPS ?= check-asan check-valgrind

.PHONY: check-distro
check-distro:
	scripts/check-distro '$(SUITE)' '$(BUILD)/distro' $(DISTRO_STEPS)
