#include "image/png/libpng.h"

#include "base/os/text.h"
#include "base/size.h"
#include "image/png/chunks.h"

#include <string.h>

#define LARGEST_CHUNK (256 << 20)
#define MOST_INFLATION 1032

static void on_error(png_structp png, const char *message)
{
    pxi_libpng *session = png_get_error_ptr(png);
    // libpng often trips over damage before it reaches the checksum that would name it.
    if (pxi_contains_ignoring_case(message, "memory"))
        pxi_fail_memory(session->error);
    else if (strstr(message, "incorrect data check") || strstr(message, "ADLER32"))
        pxi_png_fail(session->image, "bad checksum (Adler-32) of the image data", session->error);
    else if (pxi_png_check_structure(session->image, session->error))
        pxi_png_fail(session->image,
                     strstr(message, "Not enough") ? "the image data is truncated" : message,
                     session->error);
    png_longjmp(png, 1);
}

// libpng only warns about some damage to the pixels, such as a bad Adler-32 in a last IDAT, or
// transparency that does not fit the palette, which it then drops.
static void on_warning(png_structp png, const char *message)
{
    if (strncmp(message, "IDAT", 4) == 0 || strcmp(message, "tRNS: invalid") == 0 ||
        pxi_contains_ignoring_case(message, "out of memory"))
        on_error(png, message);
}

static void read_bytes(png_structp png, png_bytep data, size_t size)
{
    pxi_libpng *session = png_get_io_ptr(png);
    if (fread(data, 1, size, session->stream) == size)
        return;
    pxi_fail_short_read(session->image, session->stream, session->error);
    png_longjmp(png, 1);
}

bool pxi_libpng_open(pxi_libpng *session, const pxi_image *image, pxi_error *error)
{
    *session = (pxi_libpng){.image = image, .error = error};
    session->stream = pxi_image_stream(image, error);
    session->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    session->info = png_create_info_struct(session->png);
    if (!session->stream || !session->info)
        return pxi_fail_memory(error);
    if (setjmp(png_jmpbuf(session->png)))
        return false;
    png_set_error_fn(session->png, session, on_error, on_warning);
    png_set_read_fn(session->png, session, read_bytes);
    png_set_crc_action(session->png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    // Our own size limit applies instead, before anything is allocated for pixels.
    png_set_user_limits(session->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // libpng clears as much memory as a chunk claims, before it finds that the file is shorter.
    png_set_chunk_malloc_max(session->png,
                             PXI_MIN(LARGEST_CHUNK, image->file_size * MOST_INFLATION));
    png_read_info(session->png, session->info);
    return true;
}

void pxi_libpng_close(pxi_libpng *session)
{
    png_destroy_read_struct(&session->png, &session->info, NULL);
    if (session->stream)
        fclose(session->stream);
}
