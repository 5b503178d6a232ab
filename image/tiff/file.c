#include "image/tiff/file.h"

#include "base/optional.h"
#include "base/size.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

// The file that this thread is inside the library for.
static _Thread_local pxi_tiff *entered;

// Parts of the warnings that sound files draw, and after which nothing that is shown is lost.
static const char *const harmless[] = {
    "Unknown field with tag",
    "ASCII value for",
    "not sorted in ascending order",
    "Nonstandard tile",
    "Old-style LZW codes",
    "JPEG strip size exceeds expected dimensions",
    "Auto-corrected former TIFF subsampling",
    "encoded with progressive mode",
    "\"RichTIFFIPTC\"",
};

static void hear(pxi_tiff *file, bool is_warning, const char *format, va_list arguments)
{
    bool out_of_memory = errno == ENOMEM;
    char message[256];
    vsnprintf(message, sizeof message, format, arguments);
    if (is_warning && strstr(message, "Defining non-color channels as ExtraSamples")) {
        file->extras_unlabelled = true;
        return;
    }
    for (size_t index = 0; is_warning && index < PXI_COUNT(harmless); index++)
        if (strstr(message, harmless[index]))
            return;
    if (file->complained)
        return;
    file->complained = true;
    message[strcspn(message, "\n")] = '\0';
    if (out_of_memory)
        pxi_fail_memory(&file->complaint);
    else
        pxi_image_fail_damaged(file->image, message, &file->complaint);
}

// The library asks only for bytes that the file says it has, so a short read is a complaint too.
static tmsize_t read_bytes(thandle_t context, void *data, tmsize_t size)
{
    pxi_tiff *file = context;
    if (!pxi_image_read_at(file->image, file->position, data, (size_t)size,
                           file->complained ? NULL : &file->complaint)) {
        file->complained = true;
        return 0;
    }
    file->position += (uint64_t)size;
    file->furthest = PXI_MAX(file->furthest, file->position);
    return size;
}

static tmsize_t write_nothing(thandle_t context, void *data, tmsize_t size)
{
    (void)context, (void)data, (void)size;
    return -1;
}

static toff_t size_of_file(thandle_t context)
{
    return ((pxi_tiff *)context)->image->file_size;
}

static toff_t seek(thandle_t context, toff_t offset, int from)
{
    pxi_tiff *file = context;
    uint64_t origin = from == SEEK_CUR ? file->position : from == SEEK_END ? size_of_file(file) : 0;
    return file->position = origin + offset;
}

static int leave_open(thandle_t context)
{
    (void)context;
    return 0;
}

#define ACCESS_TO(file) \
    "TIFF", "r", file, read_bytes, write_nothing, seek, leave_open, size_of_file, NULL, NULL

#if PXI_TIFF_IS_RECENT

// The context says whether this is a warning. Returning 1 keeps the library from printing it.
static int on_message(TIFF *handle, void *is_warning, const char *module, const char *format,
                      va_list arguments)
{
    (void)handle, (void)module;
    hear(entered, *(bool *)is_warning, format, arguments);
    return 1;
}

static TIFF *open_handle(pxi_tiff *file)
{
    static bool warning = true, no_warning = false;
    TIFFOpenOptions *options = file->library.TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    file->library.TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, &no_warning);
    file->library.TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, &warning);
    TIFF *handle = file->library.TIFFClientOpenExt(ACCESS_TO(file), options);
    file->library.TIFFOpenOptionsFree(options);
    return handle;
}
#else

// The handlers serve the whole process, so messages about its other files go where they went.
static TIFFErrorHandler earlier_on_error, earlier_on_warning;

static void on_error(const char *module, const char *format, va_list arguments)
{
    if (entered)
        hear(entered, false, format, arguments);
    else if (earlier_on_error)
        earlier_on_error(module, format, arguments);
}

static void on_warning(const char *module, const char *format, va_list arguments)
{
    if (entered)
        hear(entered, true, format, arguments);
    else if (earlier_on_warning)
        earlier_on_warning(module, format, arguments);
}

static void set_handlers(void)
{
    earlier_on_error = entered->library.TIFFSetErrorHandler(on_error);
    earlier_on_warning = entered->library.TIFFSetWarningHandler(on_warning);
}

static TIFF *open_handle(pxi_tiff *file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_handlers);
    return file->library.TIFFClientOpen(ACCESS_TO(file));
}
#endif

void pxi_tiff_enter(pxi_tiff *file)
{
    entered = file;
    errno = 0;
}

bool pxi_tiff_leave(pxi_tiff *file, bool succeeded, pxi_error *error)
{
    entered = NULL;
    if (file->complained)
        return pxi_fail(error, "%s", file->complaint.message);
    if (!succeeded && errno == ENOMEM)
        return pxi_fail_memory(error);
    return succeeded || pxi_image_fail_damaged(file->image, "it cannot be decoded", error);
}

bool pxi_tiff_open(pxi_tiff *file, const pxi_image *image, pxi_error *error)
{
    *file = (pxi_tiff){.image = image};
    if (!pxi_load_library(PXI_LIBRARY_OF_TIFF, PXI_TIFF_FUNCTIONS(PXI_NAME_OF), &file->library,
                          image->name, error))
        return false;
    pxi_tiff_enter(file);
    file->handle = open_handle(file);
    return pxi_tiff_leave(file, file->handle != NULL, error);
}

void pxi_tiff_close(pxi_tiff *file)
{
    if (!file->handle)
        return;
    pxi_tiff_enter(file);
    file->library.TIFFClose(file->handle);
    pxi_tiff_leave(file, true, NULL);
}
