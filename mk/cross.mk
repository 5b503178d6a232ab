# Holds the NEON kernels against plain C, cross-built and run under QEMU.

PACKAGES_CI += gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
CI_STEPS += check-neon
NEON_SOURCES := tests/cross/main.c tests/unit/test_kernels.c tests/unit/support.c base/cpu.c \
    $(wildcard image/kernels/*.c diff/kernels/*.c)

.PHONY: check-neon
check-neon:
	@mkdir -p $(BUILD)/tests
	aarch64-linux-gnu-gcc -Itests/cross $(LANGUAGE_FLAGS) -Werror -O2 -static -pthread \
	    $(NEON_SOURCES) -lm -o $(BUILD)/tests/neon-kernels
	qemu-aarch64 $(BUILD)/tests/neon-kernels
