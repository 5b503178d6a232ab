// Private to this folder.
// Names a frame, writes its file and lists it.
#pragma once

#include "inspector/capture/run.h"

bool capture_save_frame(capture *run, record *frame);
