// Private to this folder.
// Starts the program and takes its records until the run is over. A frame is saved before the next
// record is read, so a program that is faster than the encoder waits, and memory stays bounded.
#pragma once

#include "inspector/capture/run.h"

bool capture_listen(capture *run);
