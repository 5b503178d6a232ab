// The records that a tested program sends, as far as the pixels that would be saved.
#include "inspector/capture/frame_pixels.h"
#include "tests/fuzz/support.h"

static void try_record(record *received)
{
    for (size_t index = 0; index < received->string_count; index++)
        REQUIRE(strlen(received->strings[index]) < CAPTURE_MAX_TEXT);
    REQUIRE(received->type != CAPTURE_RECORD_FRAME || received->pixels || received->slot_number);
    if (!received->pixels)
        return;
    pxi_pixels view = frame_pixels(received), copy;
    REQUIRE(view.width == received->image.width && view.height == received->image.height);
    pxi_image *image =
        pxi_image_wrap(view.data, view.width, view.height, view.stride, view.format, NULL);
    pxi_error error;
    REQUIRE(image && fuzz_decode(image, &copy, &error));
    free(copy.data);
    pxi_image_close(image);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = fuzz_file(data, size);
    record_reader reader = {0};
    pxi_error error = {""};
    record_status status;
    while ((status = record_read(&reader, file, &error)) == RECORD_READY)
        try_record(&reader.current);
    REQUIRE(status != RECORD_WAITING && (status == RECORD_INVALID) == (*error.message != '\0'));
    record_reader_release(&reader);
    return 0;
}
