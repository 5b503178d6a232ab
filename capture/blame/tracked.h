// The images and pixels that are being watched because of the plan.
#pragma once

#include "capture/blame/plan.h"
#include "capture/blame/read.h"

struct blame_probe {
    struct blame_point at;
    struct blame_value last; // after the latest call that could write it
};

// An image that the frame has used. It stays at its address.
struct blame_tracked {
    struct blame_image image;
    int number;
    bool rendered; // in this frame, by something other than an upload
    bool named;    // --image may mean it
    // The first is a guess at where the frame's pixel comes from: the same place, to scale.
    struct blame_probe *probes;
    int probe_count;
    struct blame_tracked *next;
};

// Finds the image, or numbers it and tells the tool.
struct blame_tracked *blame_track(const struct blame_context *context,
                                  const struct blame_image *image);
struct blame_tracked *blame_tracked_first(void);
struct blame_probe *blame_probe_at(const struct blame_tracked *tracked, struct blame_point at);
// Tells the tool if a probed pixel no longer has the value that the last known call left.
void blame_probe_check(const struct blame_tracked *tracked, struct blame_point at,
                       const struct blame_value *value, long next_call);

// The same for a pixel that a call has read.
void blame_source_check(const struct blame_context *context, const struct blame_tracked *source,
                        struct blame_point at, long call);

void blame_put_place(struct blame_text *text, const struct blame_tracked *tracked,
                     struct blame_point at);

// Ends the frame for --image: reports the pixel of each image that the name may mean.
void blame_report_named(const struct blame_context *context, long calls);
