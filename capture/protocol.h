// What the tool and the code inside the tested program say to each other.
//
// Settings travel down in the environment. Records travel up over Unix stream sockets: a header, a
// fixed body, NUL-terminated strings, then pixel rows. A process keeps one connection, and makes
// another if the program closes it. Both ends run on one machine, so integers are in its byte
// order. The tool replies through the shared memory of capture/shared.h.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CAPTURE_ENV_PREFIX "PIXINSPECT_CAPTURE_"
#define CAPTURE_ENV_SOCKET "PIXINSPECT_CAPTURE_SOCKET"     // an abstract socket's name
#define CAPTURE_ENV_SOCKET_FILE "PIXINSPECT_CAPTURE_FILE"  // a socket for other network namespaces
#define CAPTURE_ENV_FRAMES "PIXINSPECT_CAPTURE_FRAMES"     // see capture_frames_parse
#define CAPTURE_ENV_FLAGS "PIXINSPECT_CAPTURE_FLAGS"       // enum capture_flag, in decimal
#define CAPTURE_ENV_BOUNDARY "PIXINSPECT_CAPTURE_BOUNDARY" // see capture_boundary_parse
#define CAPTURE_ENV_STEP "PIXINSPECT_CAPTURE_STEP"         // ns per frame; 0 is real time
#define CAPTURE_ENV_SEED "PIXINSPECT_CAPTURE_SEED"         // in decimal, if there is one
#define CAPTURE_ENV_PROCESS "PIXINSPECT_CAPTURE_PROCESS"   // only this program takes part
#define CAPTURE_ENV_TOOL "PIXINSPECT_CAPTURE_TOOL"         // the extension to switch on
#define CAPTURE_ENV_LAYER "PIXINSPECT_CAPTURE_LAYER"       // the Vulkan layer's folder, if built
#define CAPTURE_ENV_TRACES "PIXINSPECT_CAPTURE_TRACES" // the folder for each process's recording
#define CAPTURE_ENV_SAMPLES \
    "PIXINSPECT_CAPTURE_SAMPLES" // of a replayer's windows, if they have any
// Followed by the name of a colon-separated list, this gives an entry that the hook puts back into
// that list when a process starts another without it.
#define CAPTURE_ENV_KEEP "PIXINSPECT_CAPTURE_KEEP_"
// The same, for an entry that the hook keeps at the front of a list that is not empty.
#define CAPTURE_ENV_FIRST "PIXINSPECT_CAPTURE_FIRST_"
#define CAPTURE_ENV_HANDOVER "PIXINSPECT_CAPTURE_HANDOVER" // the hook's note to itself across exec
// Followed by the name of one of Vulkan's variables, this gives the value that the user set.
#define CAPTURE_ENV_GIVEN "PIXINSPECT_CAPTURE_GIVEN_"

#define CAPTURE_VULKAN_LAYER "VK_LAYER_PIXINSPECT_capture"

enum capture_flag {
    CAPTURE_WANT_PIXELS = 1 << 0,
    CAPTURE_WANT_DEPTH = 1 << 1,
    CAPTURE_WANT_API_CHECKS = 1 << 2,
    CAPTURE_UNTIL_EXIT = 1 << 3,
    CAPTURE_READ_SYNC = 1 << 4,     // never use a pixel buffer
    CAPTURE_READ_DEFERRED = 1 << 5, // collect a frame at the next one even if it is ready sooner
    CAPTURE_RECORDING = 1 << 6,     // apitrace's tracer sits between the program and the hook
    CAPTURE_REPLAYING = 1 << 7,     // the program is apitrace's replayer
    CAPTURE_WATCH_ONLY = 1 << 8,    // frames only number the messages, and marks do nothing
    CAPTURE_SOME_ALLOWED = 1 << 9,  // the tool allows some messages, so it must see every text
    CAPTURE_PLAYING = 1 << 10,      // there are steps
    CAPTURE_FREE_RUNNING = 1 << 11, // frames are being timed, so only steps may hold them
};

// Steps look at every frame, even if none is saved.
#define CAPTURE_READS_PIXELS (CAPTURE_WANT_PIXELS | CAPTURE_PLAYING)

// Changes whenever a structure below does, so a stale hook is refused and never misread.
#define CAPTURE_MAGIC 0x34495850u

#define CAPTURE_MAX_BODY (16u << 20)
#define CAPTURE_MAX_TEXT (16u << 20)
#define CAPTURE_MAX_STRINGS 64
#define CAPTURE_MAX_SIDE 32768u
#define CAPTURE_MAX_ROW_PADDING 4096u
#define CAPTURE_MAX_FRAME 999999999u
#define CAPTURE_MAX_MESSAGES 1000u // different ones, of each type

enum capture_record_type {
    CAPTURE_RECORD_CONTEXT = 1,       // capture_context_body; api, window system, renderer,
                                      // version, why nothing may be checked, the program's name
    CAPTURE_RECORD_FRAME,             // capture_frame_body; a name, empty for none; pixels
    CAPTURE_RECORD_PRESENTED,         // capture_frame_body: that frame is over, wanted or not
    CAPTURE_RECORD_MESSAGE,           // capture_message_body; text, id, group, then code addresses
    CAPTURE_RECORD_REPEATS,           // capture_message_body: a message came `count` times more
    CAPTURE_RECORD_PROBLEM,           // why something that was asked for cannot be done
    CAPTURE_RECORD_ENDING,            // the hook is about to end the program; perhaps a warning
    CAPTURE_RECORD_EXIT,              // capture_exit_body, on a connection of its own
    CAPTURE_RECORD_GRAPHICS,          // the process has made a context or an instance; its name
    CAPTURE_RECORD_NAMESPACE,         // dlmopen loads a file where the hook is not; its name
    CAPTURE_RECORD_JOIN,              // on a connection of its own, for the shared memory
    CAPTURE_RECORD_ACTIVITY,          // capture_activity_body; a name, empty for none
    CAPTURE_RECORD_SAMPLES,           // capture_samples_body
    CAPTURE_RECORD_VARIATION,         // capture_variation_body, on a connection of its own
    CAPTURE_RECORD_UNREADABLE,        // why a frame that only the steps look at has no pixels
    CAPTURE_RECORD_SLOTS,             // capture_slots_body; the reply is for capture/slots.h
    CAPTURE_RECORD_EXTENSION = 0x100, // this and above go to the extension's callback
};

// Channels are named in memory order, but for the packed formats, which are 32-bit words with the
// first channel in the lowest bits.
enum capture_format {
    CAPTURE_FORMAT_NONE,
    CAPTURE_FORMAT_RGBA8,
    CAPTURE_FORMAT_BGRA8,
    CAPTURE_FORMAT_RGB10_A2,
    CAPTURE_FORMAT_BGR10_A2,
    CAPTURE_FORMAT_RGBA16,
    CAPTURE_FORMAT_RGBA16F,
    CAPTURE_FORMAT_RGBA32F,
    CAPTURE_FORMAT_DEPTH16,
    CAPTURE_FORMAT_DEPTH32F,
    CAPTURE_FORMAT_COUNT,
};

struct capture_image {
    uint32_t format; // enum capture_format
    uint32_t width, height;
    uint32_t stride;    // bytes in a row; `height` whole rows are sent
    uint32_t bottom_up; // 1 when the first row is the lowest, as in GL
};

struct capture_header {
    uint32_t magic, type, body_size, text_size;
    struct capture_image image; // all zero when there are no pixels
    uint32_t slot;              // the one that holds a frame's pixels, or 0 if they follow
};

enum capture_check {
    CAPTURE_CHECK_GL_DEBUG_OUTPUT = 1 << 0,
    CAPTURE_CHECK_GL_GET_ERROR = 1 << 1,
    CAPTURE_CHECK_VULKAN_VALIDATION = 1 << 2,
    // Not a check: the checks may have stopped a thread of the driver's, and so changed its speed.
    CAPTURE_CHECKS_STOP_THREAD = 1 << 16,
};

#define CAPTURE_UNCHECKED_FORMAT "API errors cannot be observed: %s (--no-api-checks waives this)"

// With no check active, a fifth string may say why and what to install.
struct capture_context_body {
    uint32_t checks; // enum capture_check
};

// A process tells of its own exit, and of the end of each child that it has waited for.
struct capture_exit_body {
    int32_t child;          // 0 for the sender itself
    int32_t status;         // as waitpid gives it
    uint32_t loaded_vulkan; // 1 if the sender fails and has loaded the Vulkan loader
};

// What a program can use that differs from run to run. Each has a row in results/variation.c.
enum capture_variation {
    CAPTURE_VARIATION_RANDOMNESS,
    CAPTURE_VARIATION_PROCESS_ID,
    CAPTURE_VARIATION_HOME,
    CAPTURE_VARIATION_REAL_TIME,
    CAPTURE_VARIATION_NETWORK,
    CAPTURE_VARIATION_THREADS,
    CAPTURE_VARIATION_COUNT,
};

// What a program has done that could end a frame, or that explains why none came.
enum capture_activity {
    CAPTURE_ACTIVITY_SWAP, // or a Vulkan presentation
    CAPTURE_ACTIVITY_READ, // of colours, in GL
    CAPTURE_ACTIVITY_COPY, // of a Vulkan image's colours to host memory
    CAPTURE_ACTIVITY_OTHER_READ,
    CAPTURE_ACTIVITY_FINISH,
    CAPTURE_ACTIVITY_FLUSH,
    CAPTURE_ACTIVITY_GROUP, // an outermost one was popped; with its name
    CAPTURE_ACTIVITY_SUBMISSION,
    CAPTURE_ACTIVITY_FRAME_END, // of VK_EXT_frame_boundary
    CAPTURE_ACTIVITY_MARK,
    // Of these two it matters only whether they happened.
    CAPTURE_ACTIVITY_DREW_OFF_SCREEN,
    CAPTURE_ACTIVITY_DREW_IN_FRAME, // in the framebuffer that frames are taken from
    CAPTURE_ACTIVITY_COUNT,
};
#define CAPTURE_MOST_COUNTED 100u // of each kind, in each process

struct capture_activity_body {
    uint32_t kind; // enum capture_activity
};

// A replayed program's window was multisampled.
struct capture_samples_body {
    uint32_t samples;
};

struct capture_slots_body {
    uint32_t frame_size;
};

struct capture_variation_body {
    uint32_t source; // enum capture_variation
};

enum capture_readback {
    CAPTURE_READBACK_SYNC,
    CAPTURE_READBACK_PBO,
    CAPTURE_READBACK_STAGING,
    CAPTURE_READBACK_COUNT,
};

struct capture_frame_body {
    uint32_t surface, index;
    uint32_t readback; // enum capture_readback
    uint32_t window;   // the X window that shows the surface, or 0 if that is not known
    uint32_t turn;     // if not 0, the program is held until the tool has ended this turn
};

enum capture_message_type {
    CAPTURE_MESSAGE_ERROR,
    CAPTURE_MESSAGE_PERFORMANCE,
    CAPTURE_MESSAGE_UNDEFINED,
    CAPTURE_MESSAGE_DEPRECATED,
    CAPTURE_MESSAGE_PORTABILITY,
    CAPTURE_MESSAGE_WARNING, // Vulkan validation's
    CAPTURE_MESSAGE_OTHER,
    CAPTURE_MESSAGE_TYPE_COUNT,
};

// Each type has one more slot than CAPTURE_MAX_MESSAGES, which stands for all that did not fit.
struct capture_message_body {
    uint32_t type, slot, frame, reserved;
    uint64_t count;
};

static inline uint32_t capture_format_bytes(uint32_t format)
{
    static const uint8_t bytes[CAPTURE_FORMAT_COUNT] = {0, 4, 4, 4, 4, 8, 8, 16, 2, 4};
    return format < CAPTURE_FORMAT_COUNT ? bytes[format] : 0;
}

static inline bool capture_format_is_depth(uint32_t format)
{
    return format == CAPTURE_FORMAT_DEPTH16 || format == CAPTURE_FORMAT_DEPTH32F;
}

enum capture_boundary {
    CAPTURE_BOUNDARY_SWAP,
    CAPTURE_BOUNDARY_FINISH,
    CAPTURE_BOUNDARY_FLUSH,
    CAPTURE_BOUNDARY_MARK,
    CAPTURE_BOUNDARY_READ,
    CAPTURE_BOUNDARY_GROUP,
    CAPTURE_BOUNDARY_INVALID,
};

#define CAPTURE_GROUP_PREFIX "group:"

static inline enum capture_boundary capture_boundary_parse(const char *text)
{
    static const char *const names[] = {"swap", "finish", "flush", "mark", "read"};
    for (int i = 0; i < CAPTURE_BOUNDARY_GROUP; i++)
        if (strcmp(text, names[i]) == 0)
            return (enum capture_boundary)i;
    size_t prefix = strlen(CAPTURE_GROUP_PREFIX);
    bool group = strncmp(text, CAPTURE_GROUP_PREFIX, prefix) == 0 && text[prefix] != '\0';
    return group ? CAPTURE_BOUNDARY_GROUP : CAPTURE_BOUNDARY_INVALID;
}

#define CAPTURE_MAX_RANGES 1024
#define CAPTURE_OPEN_END UINT32_MAX

struct capture_frames {
    uint32_t count;
    uint32_t last; // the highest wanted frame, or CAPTURE_OPEN_END
    struct capture_range {
        uint32_t first, last;
    } ranges[CAPTURE_MAX_RANGES];
};

static inline const char *capture_frame_number_parse(const char *text, uint32_t *number)
{
    text += strspn(text, " ");
    if (*text < '0' || *text > '9')
        return NULL;
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    return value <= CAPTURE_MAX_FRAME ? end + strspn(end, " ") : NULL;
}

// Reads "0,10,30-32". "5-" runs until the program exits, and "all" is "0-".
static inline bool capture_frames_parse(const char *text, struct capture_frames *frames)
{
    frames->count = frames->last = 0;
    if (strcmp(text, "all") == 0)
        text = "0-";
    while (frames->count < CAPTURE_MAX_RANGES) {
        struct capture_range range = {0};
        text = capture_frame_number_parse(text, &range.first);
        range.last = range.first;
        if (text && *text == '-') {
            range.last = CAPTURE_OPEN_END;
            if (*++text != '\0' && *text != ',')
                text = capture_frame_number_parse(text, &range.last);
        }
        if (!text || range.last < range.first)
            return false;
        frames->ranges[frames->count++] = range;
        if (range.last > frames->last)
            frames->last = range.last;
        if (*text != ',')
            return *text == '\0';
        text++;
    }
    return false;
}

static inline bool capture_frames_contain(const struct capture_frames *frames, uint32_t index)
{
    for (uint32_t i = 0; i < frames->count; i++)
        if (index >= frames->ranges[i].first && index <= frames->ranges[i].last)
            return true;
    return false;
}
