#include "inspector/capture/record.h"

enum {
    PART_HEADER,
    PART_DATA,
    PART_PIXELS,
    PART_DONE
};
// Past this, memory grows with the bytes that really come and not with what a header claims.
#define FIRST_PIXEL_CAPACITY ((size_t)64 << 20)

static const struct {
    size_t body_size, fewest_strings, most_strings;
} shapes[] = {
    [CAPTURE_RECORD_CONTEXT] = {sizeof(struct capture_context_body), 6, 6},
    [CAPTURE_RECORD_FRAME] = {sizeof(struct capture_frame_body), 1, 1},
    [CAPTURE_RECORD_PRESENTED] = {sizeof(struct capture_frame_body), 0, 0},
    [CAPTURE_RECORD_MESSAGE] = {sizeof(struct capture_message_body), 3, CAPTURE_MAX_STRINGS},
    [CAPTURE_RECORD_REPEATS] = {sizeof(struct capture_message_body), 0, 0},
    [CAPTURE_RECORD_PROBLEM] = {0, 1, 1},
    [CAPTURE_RECORD_ENDING] = {0, 0, 1},
    [CAPTURE_RECORD_EXIT] = {sizeof(struct capture_exit_body), 0, 0},
    [CAPTURE_RECORD_VARIATION] = {sizeof(struct capture_variation_body), 0, 0},
    [CAPTURE_RECORD_GRAPHICS] = {0, 1, 1},
    [CAPTURE_RECORD_SAMPLES] = {sizeof(struct capture_samples_body), 0, 0},
    [CAPTURE_RECORD_NAMESPACE] = {0, 1, 1},
    [CAPTURE_RECORD_JOIN] = {0, 0, 0},
    [CAPTURE_RECORD_SLOTS] = {sizeof(struct capture_slots_body), 0, 0},
    [CAPTURE_RECORD_UNREADABLE] = {0, 1, 1},
    [CAPTURE_RECORD_ACTIVITY] = {sizeof(struct capture_activity_body), 1, 1},
};

static bool image_is_valid(const struct capture_image *image)
{
    if (image->format == CAPTURE_FORMAT_NONE)
        return !image->width && !image->height && !image->stride && !image->bottom_up;
    uint32_t pixel_size = capture_format_bytes(image->format);
    uint64_t row_size = (uint64_t)image->width * pixel_size;
    return row_size > 0 && image->height > 0 && image->width <= CAPTURE_MAX_SIDE &&
           image->height <= CAPTURE_MAX_SIDE && image->stride >= row_size &&
           image->stride - row_size <= CAPTURE_MAX_ROW_PADDING && image->stride % pixel_size == 0 &&
           image->bottom_up <= 1;
}

static bool header_is_valid(const struct capture_header *header)
{
    if (header->magic != CAPTURE_MAGIC || header->body_size > CAPTURE_MAX_BODY ||
        header->text_size > CAPTURE_MAX_TEXT || !image_is_valid(&header->image) ||
        (header->slot && header->type != CAPTURE_RECORD_FRAME))
        return false;
    if (header->type >= CAPTURE_RECORD_EXTENSION)
        return true;
    return header->type > 0 && header->type < PXI_COUNT(shapes) &&
           header->body_size == shapes[header->type].body_size &&
           (header->type == CAPTURE_RECORD_FRAME) == (header->image.format != CAPTURE_FORMAT_NONE);
}

static bool body_is_valid(const record *found)
{
    const struct capture_frame_body *frame = found->body;
    const struct capture_message_body *message = found->body;
    if (found->type >= CAPTURE_RECORD_EXTENSION)
        return true;
    if (found->string_count < shapes[found->type].fewest_strings ||
        found->string_count > shapes[found->type].most_strings)
        return false;
    if (found->type == CAPTURE_RECORD_FRAME || found->type == CAPTURE_RECORD_PRESENTED)
        return frame->readback < CAPTURE_READBACK_COUNT && frame->index < CAPTURE_OPEN_END;
    if (found->type == CAPTURE_RECORD_ACTIVITY)
        return ((const struct capture_activity_body *)found->body)->kind < CAPTURE_ACTIVITY_COUNT;
    if (found->type == CAPTURE_RECORD_MESSAGE || found->type == CAPTURE_RECORD_REPEATS)
        return message->type < CAPTURE_MESSAGE_TYPE_COUNT &&
               message->slot <= CAPTURE_MAX_MESSAGES && message->count > 0;
    if (found->type == CAPTURE_RECORD_VARIATION)
        return ((const struct capture_variation_body *)found->body)->source <
               CAPTURE_VARIATION_COUNT;
    return true;
}

static bool unpack(record_reader *reader)
{
    const struct capture_header *header = &reader->header;
    record *found = &reader->current;
    *found = (record){header->type, reader->data, header->body_size, .image = header->image,
                      .slot_number = header->slot};
    const char *text = reader->data + header->body_size, *end = text + header->text_size;
    while (text < end) {
        const char *terminator = memchr(text, '\0', (size_t)(end - text));
        if (!terminator || found->string_count == CAPTURE_MAX_STRINGS)
            return false;
        found->strings[found->string_count++] = text;
        text = terminator + 1;
    }
    return body_is_valid(found);
}

static size_t part_size(const record_reader *reader)
{
    const struct capture_header *header = &reader->header;
    if (reader->part == PART_HEADER)
        return sizeof *header;
    if (reader->part == PART_DATA)
        return (size_t)header->body_size + header->text_size;
    return (size_t)header->image.stride * header->image.height;
}

// Returns where the next bytes go, or NULL without memory. Lowers *size to the room there.
static char *make_room(record_reader *reader, size_t *size)
{
    if (reader->part != PART_PIXELS)
        return (reader->part == PART_DATA ? reader->data : (char *)&reader->header) +
               reader->filled;
    if (reader->filled == reader->pixel_capacity) {
        size_t capacity =
            PXI_MIN(part_size(reader), PXI_MAX(2 * reader->filled, FIRST_PIXEL_CAPACITY));
        uint8_t *grown = realloc(reader->current.pixels, capacity);
        if (!grown)
            return NULL;
        reader->current.pixels = grown;
        reader->pixel_capacity = capacity;
    }
    *size = reader->pixel_capacity - reader->filled;
    return (char *)reader->current.pixels + reader->filled;
}

static bool finish_part(record_reader *reader, pxi_error *error)
{
    int part = reader->part++;
    reader->filled = 0;
    if (part == PART_DATA && reader->header.slot)
        reader->part = PART_DONE;
    if ((part == PART_HEADER && !header_is_valid(&reader->header)) ||
        (part == PART_DATA && !unpack(reader)))
        return pxi_fail(error, "the program sent a damaged capture record: its memory is corrupt, "
                               "or it loaded a hook from another version of pixinspect");
    if (part == PART_HEADER)
        reader->data = pxi_allocate(part_size(reader) + 1, 1, error);
    return reader->data != NULL;
}

record_status record_read(record_reader *reader, int file, pxi_error *error)
{
    if (reader->part == PART_DONE)
        record_reader_release(reader);
    while (reader->part != PART_DONE) {
        size_t size = part_size(reader) - reader->filled;
        if (size == 0) {
            if (!finish_part(reader, error))
                return RECORD_INVALID;
            continue;
        }
        char *destination = make_room(reader, &size);
        ssize_t got = destination ? TEMP_FAILURE_RETRY(read(file, destination, size)) : -1;
        if (got < 0 && errno == EAGAIN)
            return RECORD_WAITING;
        if (got < 0 && errno != ECONNRESET) {
            pxi_error_set_errno(error, "cannot receive from the program");
            return RECORD_INVALID;
        }
        if (got <= 0)
            return reader->part == PART_HEADER && !reader->filled ? RECORD_END : RECORD_TRUNCATED;
        reader->filled += (size_t)got;
    }
    return RECORD_READY;
}

void record_release_pixels(record *self)
{
    if (self->slot)
        self->slot->is_claimed = 0;
    else
        free(self->pixels);
    self->pixels = NULL;
    self->slot = NULL;
}

void record_own_pixels(record *self)
{
    if (!self->slot)
        return;
    size_t size = (size_t)self->image.stride * self->image.height;
    uint8_t *own = memcpy(must_resize(NULL, size, 1), self->pixels, size);
    record_release_pixels(self);
    self->pixels = own;
}

void record_reader_release(record_reader *reader)
{
    free(reader->data);
    record_release_pixels(&reader->current);
    *reader = (record_reader){0};
}
