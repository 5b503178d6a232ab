// What `doctor` expects of the probe, which it runs as `pixinspect-probe egl` or `... glx`.
//
// In every frame a pixel's red is its x, its green is its y from the top, and its blue is the
// program's time in milliseconds. In the last frame the probe makes one GL error.
#pragma once

enum {
    PROBE_WIDTH = 61,
    PROBE_HEIGHT = 47,
    PROBE_LAST_FRAME = 3
};

// It could not get a context. Its last line of output says why, then " | " and a Debian package.
enum {
    PROBE_UNAVAILABLE = 77
};
