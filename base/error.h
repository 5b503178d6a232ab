// Failure reports. Each returns false, so that a caller can `return pxi_fail(...)`.
#pragma once

#include <pixinspect/pixinspect.h>

#define PXI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void pxi_error_set(pxi_error *error, const char *format, ...) PXI_PRINTF(2);
void pxi_error_set_errno(pxi_error *error, const char *format, ...) PXI_PRINTF(2);

static inline bool pxi_failed(void)
{
    return false;
}

// Macros, because static analysis does not look into a variadic function to see it return false.
#define pxi_fail(...) (pxi_error_set(__VA_ARGS__), pxi_failed())
// Appends ": " and the text for errno.
#define pxi_fail_errno(...) (pxi_error_set_errno(__VA_ARGS__), pxi_failed())
#define pxi_fail_memory(error) pxi_fail(error, "out of memory")
