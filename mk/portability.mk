# Keeps whatever only Linux or glibc has out of the libraries, apart from base/os/.

LINT_STEPS += lint-portability
PORTABLE_FILES = $(filter-out base/os/%,$(shell find base image diff golden include -name '*.[ch]'))
# With these flags glibc declares only what POSIX 2008 has, and its X/Open part.
POSIX_FLAGS = $(filter-out -D_GNU_SOURCE,$(LANGUAGE_FLAGS)) -D_XOPEN_SOURCE=700 $(MODULE_FLAGS)

# The compiler cannot object to Linux's own headers and paths, or to a file that asks for more.
POSIX_SYS_HEADERS := mman|resource|select|socket|stat|statvfs|time|times|types|uio|un|utsname|wait
GLIBC_HEADERS := byteswap|endian|error|execinfo|link|malloc|stdio_ext
LINUX_INCLUDES := include <(linux/|sys/(?!($(POSIX_SYS_HEADERS))\.h)|($(GLIBC_HEADERS))\.h)
LINUX_TEXT := $(LINUX_INCLUDES)|"/(proc|sys)\b|define _(GNU|DEFAULT)_SOURCE

.PHONY: lint-portability
lint-portability: dependencies $(BUILD)/generated/optional.inc
	@echo 'POSIX only, outside base/os/'
	@grep -HnP '$(LINUX_TEXT)' $(PORTABLE_FILES); test $$? -eq 1
	@printf '%s\n' $(filter %.c,$(PORTABLE_FILES)) | xargs -n 16 -P $(JOBS) \
	    $(CC) $(POSIX_FLAGS) -Werror -fsyntax-only
