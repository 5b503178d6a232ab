#include "base/size.h"
#include "inspector/capture/frame_pixels.h"
#include "tests/unit/support.h"

#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct small_frame {
    struct capture_header header;
    struct capture_frame_body body;
    char name[4];
    uint8_t pixels[16];
} small_frame;

static small_frame valid_frame(void)
{
    return (small_frame){{CAPTURE_MAGIC,
                          CAPTURE_RECORD_FRAME,
                          sizeof(struct capture_frame_body),
                          4,
                          {CAPTURE_FORMAT_RGBA8, 2, 2, 8, 1},
                          0},
                         {0, 7, .readback = CAPTURE_READBACK_PBO},
                         "sky",
                         {1, [8] = 2}};
}

static record_status read_bytes(record_reader *reader, const void *bytes, size_t size)
{
    int file = memfd_create("records", 0);
    ck_assert_int_eq(pwrite(file, bytes, size, 0), size);
    record_status status = record_read(reader, file, NULL);
    close(file);
    return status;
}

static record_status status_of(const small_frame *frame, size_t size)
{
    record_reader reader = {0};
    record_status status = read_bytes(&reader, frame, size);
    record_reader_release(&reader);
    return status;
}

START_TEST(a_frame_must_fit_a_slot_that_exists)
{
    enum {
        ROOM = 128,
        EACH = sizeof(struct capture_slot) + ROOM
    };
    _Alignas(struct capture_slot) char memory[CAPTURE_SLOT_COUNT * EACH];
    const struct capture_slots slots = {memory, sizeof memory};
    ck_assert_ptr_eq(capture_slot_for(&slots, 1, ROOM), memory);
    ck_assert_ptr_eq(capture_slot_for(&slots, CAPTURE_SLOT_COUNT, ROOM),
                     memory + sizeof memory - EACH);
    ck_assert_ptr_null(capture_slot_for(&slots, 1, ROOM + 1));
    ck_assert_ptr_null(capture_slot_for(&slots, 0, 1));
    ck_assert_ptr_null(capture_slot_for(&slots, CAPTURE_SLOT_COUNT + 1, 1));
    ck_assert_ptr_null(capture_slot_for(&(struct capture_slots){0}, 1, 1));
}

START_TEST(a_record_may_come_a_byte_at_a_time)
{
    small_frame frame = valid_frame();
    record_reader reader = {0};
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_NONBLOCK), 0);
    for (size_t i = 0; i < 2 * sizeof frame; i++) {
        ck_assert_int_eq(write(ends[1], (char *)&frame + i % sizeof frame, 1), 1);
        ck_assert_int_eq(record_read(&reader, ends[0], NULL),
                         (i + 1) % sizeof frame ? RECORD_WAITING : RECORD_READY);
    }
    ck_assert_str_eq(reader.current.strings[0], "sky");
    ck_assert_int_eq(frame_pixels(&reader.current).data[0], 2); // the last row is the top one
    close(ends[1]);
    ck_assert_int_eq(record_read(&reader, ends[0], NULL), RECORD_END);
    close(ends[0]);
}
END_TEST

START_TEST(a_cut_record_is_never_ready)
{
    small_frame frame = valid_frame();
    for (size_t size = 1; size < sizeof frame; size++)
        ck_assert_int_eq(status_of(&frame, size), RECORD_TRUNCATED);
}
END_TEST

START_TEST(every_field_is_checked)
{
#define DAMAGE(field, value)                \
    {                                       \
        offsetof(small_frame, field), value \
    }
    static const struct {
        size_t offset;
        uint32_t value;
    } damages[] = {
        DAMAGE(header.magic, 0),
        DAMAGE(header.type, 0),
        DAMAGE(header.type, CAPTURE_RECORD_PRESENTED),
        DAMAGE(header.type, CAPTURE_RECORD_ENDING + 1),
        DAMAGE(header.body_size, 8),
        DAMAGE(header.text_size, 0),
        DAMAGE(header.text_size, UINT32_MAX),
        DAMAGE(header.image.format, CAPTURE_FORMAT_NONE),
        DAMAGE(header.image.format, CAPTURE_FORMAT_COUNT),
        DAMAGE(header.image.width, 0),
        DAMAGE(header.image.width, 3),
        DAMAGE(header.image.height, CAPTURE_MAX_SIDE + 1),
        DAMAGE(header.image.stride, 9),
        DAMAGE(header.image.stride, 1u << 30),
        DAMAGE(header.image.bottom_up, 2),
        DAMAGE(body.readback, CAPTURE_READBACK_COUNT),
        DAMAGE(name, 0x41414141),
        DAMAGE(name, 0),
    };
    for (size_t i = 0; i < PXI_COUNT(damages); i++) {
        small_frame frame = valid_frame();
        memcpy((char *)&frame + damages[i].offset, &damages[i].value, sizeof(uint32_t));
        ck_assert_msg(status_of(&frame, sizeof frame) == RECORD_INVALID, "damage %zu", i);
    }
}
END_TEST

static void expect_converted(uint32_t format, const void *pixel, const double expected[4])
{
    small_frame frame = valid_frame();
    frame.header.image = (struct capture_image){format, 1, 1, 16, 0};
    memcpy(frame.pixels, pixel, capture_format_bytes(format));
    record_reader reader = {0};
    ck_assert_int_eq(read_bytes(&reader, &frame, sizeof frame), RECORD_READY);
    pxi_pixels pixels = frame_pixels(&reader.current);
    double found[4];
    pxi_read_pixel(pixels.data, pixels.format, 0, found);
    for (int i = 0; i < 4; i++)
        ck_assert_msg(found[i] == expected[i], "channel %d is %g", i, found[i]);
    record_reader_release(&reader);
}

START_TEST(deep_formats_keep_their_values)
{
    const uint32_t packed = 1023 | 512 << 10 | 1 << 20 | 1u << 30;
    expect_converted(CAPTURE_FORMAT_RGB10_A2, &packed, (double[]){65535, 32800, 64, 21845});
    expect_converted(CAPTURE_FORMAT_BGR10_A2, &packed, (double[]){64, 32800, 65535, 21845});
    expect_converted(CAPTURE_FORMAT_RGBA16F, (uint16_t[]){0xC100, 0x0001, 0x7C00, 0x7BFF},
                     (double[]){-2.5, 0x1p-24, INFINITY, 65504});
    expect_converted(CAPTURE_FORMAT_DEPTH32F, (float[]){7}, (double[]){65535, 65535, 65535, 65535});
}
END_TEST

START_TEST(frame_lists)
{
    static const char *const bad[] = {"",      "-1",   "1,,2", "2-1",
                                      "1-2-3", "0x10", "1e3",  "1000000000"};
    struct capture_frames frames;
    for (size_t i = 0; i < PXI_COUNT(bad); i++)
        ck_assert_msg(!capture_frames_parse(bad[i], &frames), "%s", bad[i]);
    ck_assert(capture_frames_parse("30-32, 010,0", &frames) && frames.last == 32);
    for (uint32_t i = 0; i < 40; i++)
        ck_assert(capture_frames_contain(&frames, i) ==
                  (i == 0 || i == 10 || (i >= 30 && i <= 32)));
    ck_assert(capture_frames_parse("5-,1", &frames) && frames.last == CAPTURE_OPEN_END);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_frame_must_fit_a_slot_that_exists);
    tcase_add_test(tests, a_record_may_come_a_byte_at_a_time);
    tcase_add_test(tests, a_cut_record_is_never_ready);
    tcase_add_test(tests, every_field_is_checked);
    tcase_add_test(tests, deep_formats_keep_their_values);
    tcase_add_test(tests, frame_lists);
}
