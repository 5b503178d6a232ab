// Private to this folder.
// Makes a frame's file. A frame that equals its golden gets a copy of that, and is never encoded.
#pragma once

#include "image/pixels.h"
#include "inspector/capture/run.h"

// `holder` is NULL, or the record that the pixels came in, from which they may be taken. The file
// is then made on another thread, and is in the folder only after frame_files_finish().
bool frame_files_add(capture *run, const pxi_pixels *pixels, record *holder, const char *file);
// A file that could not be made breaks the run.
void frame_files_finish(capture *run);
