// Reads the records of capture/protocol.h. The sender is a stranger's process and may have been
// corrupted, so a record that comes out of here has been checked in every field.
#pragma once

#include "capture/protocol.h"
#include "capture/slots.h"
#include "inspector/support/support.h"

typedef struct record {
    uint32_t type;
    const void *body; // suitably aligned, and of the right size unless the type is an extension's
    size_t body_size;
    const char *strings[CAPTURE_MAX_STRINGS];
    size_t string_count;
    struct capture_image image;
    uint8_t *pixels; // NULL without an image; to keep them, take the pointer and leave NULL
    // A frame's pixels may come in a slot. They are then only lent, and go with it.
    uint32_t slot_number;
    struct capture_slot *slot;
} record;

// Frees the pixels, or hands their slot back.
void record_release_pixels(record *self);
// Moves pixels that are lent into memory of their own.
void record_own_pixels(record *self);

// Zero is ready to read.
typedef struct record_reader {
    record current; // valid from RECORD_READY until the next read
    struct capture_header header;
    int part;
    size_t filled;
    char *data;
    size_t pixel_capacity;
} record_reader;

typedef enum record_status {
    RECORD_READY,
    RECORD_WAITING,   // a non-blocking descriptor has no more for now
    RECORD_END,       // of the stream, between two records
    RECORD_TRUNCATED, // the stream ended inside one
    RECORD_INVALID,   // with the error set; read no further
} record_status;

record_status record_read(record_reader *reader, int file, pxi_error *error);
void record_reader_release(record_reader *reader);
