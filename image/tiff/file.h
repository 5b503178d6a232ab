// Private to this folder.
// A TIFF file as libtiff has opened it. The library carries on past most damage and only warns, so
// here a warning is an error unless it is known to be harmless.
#pragma once

#include "image/image.h"
#include "image/library.h"

#include <tiffio.h>

// Version 4.5 changed the library's name, and gave each file its own handlers for messages.
#define PXI_TIFF_IS_RECENT (TIFFLIB_VERSION >= 20221213)

#if PXI_TIFF_IS_RECENT
#define PXI_TIFF_OPENING(EACH)                 \
    EACH(TIFFOpenOptionsAlloc)                 \
    EACH(TIFFOpenOptionsSetErrorHandlerExtR)   \
    EACH(TIFFOpenOptionsSetWarningHandlerExtR) \
    EACH(TIFFOpenOptionsFree)                  \
    EACH(TIFFClientOpenExt)
#else
#define PXI_TIFF_OPENING(EACH)  \
    EACH(TIFFSetErrorHandler)   \
    EACH(TIFFSetWarningHandler) \
    EACH(TIFFClientOpen)
#endif

#define PXI_TIFF_FUNCTIONS(EACH) \
    PXI_TIFF_OPENING(EACH)       \
    EACH(TIFFClose)              \
    EACH(TIFFGetField)           \
    EACH(TIFFGetFieldDefaulted)  \
    EACH(TIFFSetField)           \
    EACH(TIFFIsTiled)            \
    EACH(TIFFIsCODECConfigured)  \
    EACH(TIFFLastDirectory)      \
    EACH(TIFFGetStrileOffset)    \
    EACH(TIFFGetStrileByteCount) \
    EACH(TIFFReverseBits)        \
    EACH(TIFFReadEncodedStrip)   \
    EACH(TIFFReadEncodedTile)

typedef struct pxi_tiff {
    const pxi_image *image;
    struct {
        PXI_TIFF_FUNCTIONS(PXI_POINTER_TO)
    } library;
    TIFF *handle;
    uint64_t position, furthest; // of the bytes that the library has read
    bool complained;
    pxi_error complaint;    // the first one
    bool extras_unlabelled; // the file has more channels than colours, and no tag about them
} pxi_tiff;

// Close the file whatever this returns, and do not move it in between.
bool pxi_tiff_open(pxi_tiff *file, const pxi_image *image, pxi_error *error);
void pxi_tiff_close(pxi_tiff *file);

// Every use of the library lies between these two. The second fails if the library complained, or
// if `succeeded` is false.
void pxi_tiff_enter(pxi_tiff *file);
bool pxi_tiff_leave(pxi_tiff *file, bool succeeded, pxi_error *error);
