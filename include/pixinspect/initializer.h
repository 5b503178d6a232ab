/* What PXI_OPTIONS() and PXI_CAPTURE_OPTIONS() are made of. Do not use it directly. */
#ifndef PIXINSPECT_INITIALIZER_H
#define PIXINSPECT_INITIALIZER_H

/* C++ compilers warn of the fields that are left out, and before C++20, of naming any. GCC takes no
 * pragma within an expression, but does not warn of a system header's macros. */
/* clang-format off */
#ifndef __cplusplus
#define PXI_INITIALIZER(type, ...) {.struct_size = sizeof(type), __VA_ARGS__}
#elif defined __clang__
#define PXI_INITIALIZER(type, ...)                                       \
    _Pragma("clang diagnostic push")                                     \
    _Pragma("clang diagnostic ignored \"-Wc99-designator\"")             \
    _Pragma("clang diagnostic ignored \"-Wmissing-field-initializers\"") \
    (type{.struct_size = sizeof(type), __VA_ARGS__})                     \
    _Pragma("clang diagnostic pop")
#else
#pragma GCC system_header
#define PXI_INITIALIZER(type, ...) (__extension__ type{.struct_size = sizeof(type), __VA_ARGS__})
#endif
/* clang-format on */

#endif
