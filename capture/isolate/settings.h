// What the tool tells libpixinspect-isolate.so, the library behind --seed and --home.
#pragma once

#include "capture/protocol.h"

#define ISOLATE_ENV_PROGRAM CAPTURE_ENV_PREFIX "PROGRAM" // the tested program's file
#define ISOLATE_ENV_FOLDER CAPTURE_ENV_PREFIX "FOLDER"   // a folder that the run has to itself
#define ISOLATE_ENV_HOME CAPTURE_ENV_PREFIX "HOME"

// Under a seed, the tool adds this feature of the processor to those that Qt must not use.
#define QT_FEATURES_LEFT_OUT "QT_NO_CPU_FEATURE"
#define QT_RANDOM_FEATURE "rdrnd"
