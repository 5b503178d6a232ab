// What `blame` and its part of the hook say to each other. The strings of a record are JSON, and
// their coordinates are the API's own: from the bottom left in GL, and from the top left in Vulkan.
// Records about Vulkan have the key "vulkan".
#pragma once

#include "capture/protocol.h"

#define BLAME_EXTENSION "blame"
// "FRAME SURFACE X Y WIDTH HEIGHT DUMP DETAIL COMPARING", then "IMAGE X Y" for each further probe.
// The first X and Y count from the top left. The frame's size is 0 0 until a run has shown it.
// DUMP and DETAIL are the indices of calls, or -1.
#define BLAME_ENV_PLAN "PIXINSPECT_BLAME_PLAN"
// With --image: the name of the image that X,Y is a pixel of, and that WIDTH and HEIGHT measure.
#define BLAME_ENV_IMAGE "PIXINSPECT_BLAME_IMAGE"
// With --against: ";PATH NUMBER..." for each uniform of call DETAIL that the good run has
// otherwise, and ";textures[N]" for each such texture. It is set only for a call that is
// "repeatable". The hook tries them, and gives that call's points "effects": by path, whether the
// result changed.
#define BLAME_ENV_GOOD_VALUES "PIXINSPECT_BLAME_GOOD_VALUES"
// As FRAME, this stands for the one that the tool points out while it plays steps.
#define BLAME_SOUGHT_FRAME (-1L)

enum {
    BLAME_MAX_PROBES = 256
};

enum blame_record_type {
    // A colour, depth or stencil image that the frame uses. They are numbered as they come, which
    // holds from run to run where GL's names may not.
    BLAME_RECORD_IMAGE = CAPTURE_RECORD_EXTENSION,
    BLAME_RECORD_CALL, // the call, its state, then its callers' code addresses
    // A probed pixel changed between two calls. With "because", a call may have changed it unseen.
    BLAME_RECORD_UNSEEN,
    BLAME_RECORD_FRAME, // the end: the frame's image and size, and the pixel's value there
    BLAME_RECORD_DUMP,  // one thing to save; then pixels, a second string of plain text, or a body
    // Before FRAME, for each image that BLAME_ENV_IMAGE may mean: "image", "x", "y", "value" and
    // "sample_type", as in FRAME. The tool decides whether the name is unknown or ambiguous.
    BLAME_RECORD_NAMED,
};

// Each of a draw's "points" may have these keys. They hold facts, and the tool does the wording.
//
// "rejected": the draw covers the point and did not write it. The call is then "detailed".
//     "reason"          what stopped the fragment that got furthest: "culled", "scissor",
//                       "discard", "stencil", "depth" or "color-mask". The last is also for a draw
//                       that wrote only depth
//     "face"            "front" or "back", if known
//     "fragment_depth"  if known
//     "by"              for "discard": "shader", "alpha-test", "alpha-to-coverage" or "sample-mask"
//   The tool takes the stored values from "before" of the samples "depth" and "stencil", and finds
//   who wrote them. From the state it takes depth.func and .write, stencil.func, .ref, .value_mask
//   and their back_ forms, cull.face, front_face, scissor.box, color_mask, alpha_func and
//   alpha_ref.
// "untried": why it is not known whether a draw that changed nothing was rejected, as words that
//   follow "because", such as "it is inside a query". The call is sent, but need not be "detailed".
// "suspects": each has "kind" and "uniform". For "no-texture", "incomplete-texture" and
//   "sampler-mismatch" it has "texture", an index in the state's "textures", and may have
//   "problem", as words that follow "because". For "non-finite-uniform" it has "value", and may
//   have "block".
// "suspects_tried": each suspect was shown to change the result at this point. Without this the
//   tool adds the non-finite values of the state's "uniforms" and uniform_blocks.NAME.members, and
//   keeps a suspect only if the colour came out black or not finite.
