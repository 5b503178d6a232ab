// Private to this folder.
// Captures a probe as any program would be, and checks its pixels, its clock and its API error.
#pragma once

#include "inspector/doctor/doctor.h"

typedef enum probe_api {
    PROBE_EGL,
    PROBE_GLX,
    PROBE_VULKAN,
    PROBE_API_COUNT,
} probe_api;

doctor_check probe_check(probe_api api, const capture_options *options);
