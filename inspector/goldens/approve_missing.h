// Private to this folder.
// Gives the goldens of a `missing` result a new name, or deletes them.
#pragma once

#include "inspector/goldens/approve_image.h"
#include "inspector/goldens/move.h"

// Whether the old name's golden is still there, and the new name still has none. Otherwise the
// image is approved like any other.
bool rename_is_pending(const image_approval *task, const test_result *missing);
// Moves the golden of `missing`, with its variants, alternatives and pins, to the name of the
// task's result. The error is the reason for refusing that.
bool approve_rename(const image_approval *task, const test_result *missing, golden_mover *mover,
                    pxi_error *error);
// Deletes the goldens that the task's result is missing for.
bool approve_removal(const image_approval *task, golden_mover *mover, pxi_error *error);
