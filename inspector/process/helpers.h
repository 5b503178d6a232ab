// Files that come with the tool: beside it in a build tree, in ../lib/pixinspect once installed.
#pragma once

#include "inspector/support/support.h"

#define HELPER_HOOK "libpixinspect-hook.so"
#define HELPER_ISOLATE "libpixinspect-isolate.so"
#define HELPER_HEAP "libpixinspect-heap.so"
#define HELPER_KEEP "libpixinspect-keep.so"
#define HELPER_SUPPRESSIONS "driver.supp"
#define HELPER_NEWER_SUPPRESSIONS "driver.supp.newer"
#define HELPER_LEAK_SUPPRESSIONS "driver.lsan"
#define HELPER_PROBE "pixinspect-probe"

// An absolute path with no space or colon in it, so fit for LD_PRELOAD and the like, or NULL with
// the error set. The caller frees it.
char *helper_path(const char *name, pxi_error *error);
