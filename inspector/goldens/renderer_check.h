// Private to this folder.
// Auto mode is exact only on the renderer that drew the golden. So approving another renderer's
// image would make that check a tolerant one, and nothing would fail to show it.
#pragma once

#include "inspector/goldens/approve_image.h"

// Refuses such an approval. `searched` remembers what the store holds from one call to the next,
// and starts empty.
bool approval_check_renderer(const image_approval *task, string_map *searched, pxi_error *error);
