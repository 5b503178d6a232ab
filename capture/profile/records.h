// The timing records that `pixinspect profile` receives, from the GL hook and the Vulkan layer.
//
// The tool asks for every frame from 0 and drops the warm-up itself. Records may come in any order
// and long after their frame. Points in time are nanoseconds of the real CLOCK_MONOTONIC.
#pragma once

#include "capture/protocol.h"

#define PROFILE_EXTENSION "profile"
#define PROFILE_ENV_TIMER "PIXINSPECT_PROFILE_TIMER" // a word of --timer, or "off"
#define PROFILE_ENV_EACH_CALL "PIXINSPECT_PROFILE_EACH_CALL"
// Asks for PROFILE_CALL_SINGLE, in a run that is used for nothing else. Where that is slow, a part
// of the frames will do.
#define PROFILE_ENV_DRAWS "PIXINSPECT_PROFILE_DRAWS"
// Only the frames' lengths are wanted, so nothing may hold the program up within a frame.
#define PROFILE_ENV_FRAMES_ONLY "PIXINSPECT_PROFILE_FRAMES_ONLY"
#define PROFILE_ENV_WARM_UP "PIXINSPECT_PROFILE_WARM_UP" // in frames, from the end of any steps
#define PROFILE_ENV_NO_RASTER "PIXINSPECT_PROFILE_NO_RASTER"

enum profile_record_type {
    PROFILE_RECORD_FRAME = CAPTURE_RECORD_EXTENSION, // profile_frame
    PROFILE_RECORD_WORK, // profile_work, its spans, its tallies, then its text
};

// One for each frame, in order. Where several surfaces present, the sender follows one.
struct profile_frame {
    uint32_t index;
    uint32_t work_records; // how many have a timer; the frame has no GPU time unless all come
    int64_t start_ns;      // the end of the frame before
    int64_t drawn_ns;      // presenting began
    int64_t end_ns;        // presenting returned
    int64_t own_ns;        // of the time up to drawn_ns, what measuring took
    int64_t delay_ns;      // about how long measuring held the program up while it still had work
};

enum profile_timer {
    PROFILE_TIMER_OFF,
    PROFILE_TIMER_QUERY,  // timestamp queries, read once they are ready
    PROFILE_TIMER_FLUSH,  // the same, each between two flushes
    PROFILE_TIMER_FINISH, // the CPU's clock, after waiting for the work
    PROFILE_TIMER_COUNT,
};

static inline const char *profile_timer_name(uint32_t timer)
{
    static const char *const names[PROFILE_TIMER_COUNT] = {"off", "query", "flush", "finish"};
    return names[timer];
}

// Such a GL renderer's plain timer queries miss most of the work, which it puts off until a flush.
static inline bool profile_is_software(const char *renderer)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader",
                                        "Software Rasterizer"};
    for (size_t i = 0; renderer && i < sizeof names / sizeof *names; i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

// What one context or device did in one frame, or in a part of it.
struct profile_work {
    uint32_t frame;
    uint32_t track;    // numbers the contexts or devices, from 0
    uint32_t timer;    // enum profile_timer; OFF when there was nothing to time
    uint32_t disjoint; // 1 when the driver disowned these timestamps
    uint32_t span_count, tally_count;
    int64_t gpu_ns; // all of its GPU time, inside spans or not
};

#define PROFILE_RENDER_PASS "render pass "

// Where a pass has its name from. The tool settles the numbers in the last two.
enum profile_naming {
    PROFILE_NAMED_BY_LABEL,
    PROFILE_NAMED_BY_WORK,   // such as "transfers"
    PROFILE_NAMED_BY_TARGET, // the tool adds "#2" and so on
    PROFILE_NAMED_BY_PLACE,  // its path ends in PROFILE_RENDER_PASS and its place in this frame
};

// One run of a pass. They come in the order in which they began. Text is given as the offset of a
// NUL-terminated string in the record's text, which ends with a NUL unless it is empty.
struct profile_span {
    uint32_t path;     // the names from the outermost inwards, joined with '/'
    uint16_t depth;    // 0 for the outermost
    uint8_t continued; // 1 when it began in an earlier record
    uint8_t naming;    // enum profile_naming
    int64_t gpu_ns;    // with the passes inside it
    // For the timeline, as nearly as the sender can tell. A pair is zero when it is not known.
    int64_t gpu_start_ns, gpu_end_ns, cpu_start_ns, cpu_end_ns;
    int64_t own_ns; // of the time between those two, what measuring took
    // Of a pass that is named by its target or its place:
    uint64_t target;   // tells what it draws to from all else that exists at the time
    uint32_t look;     // text that is the same for like targets
    uint32_t siblings; // by place: the same for the passes in one run of a label
};

enum profile_tally_flag {
    PROFILE_CALL_RASTERISES = 1 << 0,
    PROFILE_CALL_COMPUTES = 1 << 1,
    PROFILE_CALL_STALLS = 1 << 2,
    // One draw call, with its gpu_ns. A frame has such a tally for every draw, in order, or for
    // none.
    PROFILE_CALL_SINGLE = 1 << 3,
};

#define PROFILE_NONE UINT32_MAX

// Calls of one function, made directly in one span.
struct profile_tally {
    uint32_t name;
    uint32_t span; // its index, or PROFILE_NONE outside every pass
    // Of a stall or a single draw: "PATH+0xOFFSET"; else PROFILE_NONE. A draw's next callers may
    // follow, each on a line of its own.
    uint32_t caller;
    uint32_t flags; // enum profile_tally_flag
    uint64_t count;
    uint64_t draws, primitives;
    uint64_t uncounted_draws; // those whose primitives are not known
    int64_t cpu_ns;
    int64_t gpu_ns; // only when each call is timed
    // Of a single draw: the label of its program or pipeline, else a number; or PROFILE_NONE.
    uint32_t program;
    uint32_t unused; // gives the struct one size on every processor
};
