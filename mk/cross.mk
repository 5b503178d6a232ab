# Checks for other processors, cross-built and run under QEMU.

PACKAGES_CI += gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
CI_STEPS += check-neon
NEON_SOURCES := tests/cross/main.c tests/unit/test_kernels.c tests/unit/support.c base/cpu.c \
    $(wildcard image/kernels/*.c diff/kernels/*.c)

# Holds the NEON kernels against plain C.
.PHONY: check-neon
check-neon:
	@mkdir -p $(BUILD)/tests
	aarch64-linux-gnu-gcc -Itests/cross $(LANGUAGE_FLAGS) -Werror -O2 -static -pthread \
	    $(NEON_SOURCES) -lm -o $(BUILD)/tests/neon-kernels
	qemu-aarch64 $(BUILD)/tests/neon-kernels

# The hook's clock on 32-bit Arm with 64-bit time, as Debian 13 builds it.
# The hook needs none of the libraries' flags, which would bring in this processor's headers.
PACKAGES_CI += gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
CI_STEPS += check-time64
ARM_BUILD = $(BUILD)/armhf
ARM_CC := arm-linux-gnueabihf-gcc -D_TIME_BITS=64
run_on_arm = qemu-arm -L /usr/arm-linux-gnueabihf -E PIXINSPECT_CAPTURE_SOCKET=none \
    -E LD_PRELOAD='$(abspath $(ARM_BUILD))/libpixinspect-hook.so' -E PIXINSPECT_CAPTURE_STEP=$(1) \
    $(ARM_BUILD)/clock $(2) "$$(date +%s)"

.PHONY: check-time64
check-time64:
	$(MAKE) BUILD=$(ARM_BUILD) CC='$(ARM_CC)' CFLAGS='-O0 -Werror' MODULE_FLAGS= \
	    $(ARM_BUILD)/libpixinspect-hook.so $(ARM_BUILD)/libpixinspect-isolate.so \
	    $(ARM_BUILD)/libpixinspect-heap.so
	$(ARM_CC) $(LANGUAGE_FLAGS) -pthread tests/cross/clock.c -o $(ARM_BUILD)/clock
	$(call run_on_arm,0,real)
	$(call run_on_arm,1000000,stepped)
