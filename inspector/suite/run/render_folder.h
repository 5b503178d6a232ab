// Private to this folder.
// The folder that `render` fills, which is the plan's folder of goldens.
//
// Each image that it writes has a receipt: an empty file, named by a checksum of the image's path
// and content. Only an image with a receipt is ever removed. Since there is no list to rewrite, a
// render may be killed at any time, and the folders of several shards may be copied into one.
#pragma once

#include "inspector/suite/run/case_state.h"

// Makes the folder, and waits for any other render of it. Refuses one that is for something else.
// Close `lock` unless it is negative.
bool render_folder_claim(const suite *source, int *lock, pxi_error *error);
// Removes what earlier renders made of the selected cases, and without names, of the cases that
// are gone. If one of those images has no receipt, this fails and removes nothing.
bool render_folder_clear(plan *whole, pxi_error *error);
// Writes one image of the running_case `context`, if it is sound. For any thread.
void render_folder_add(void *context, size_t index);
