// Private to this folder.
// Lists each API message once, with its count and whether it fails the run.
#pragma once

#include "inspector/capture/run.h"

bool messages_receive(capture *run, tested_program *from, const record *received);
// Moves the messages into the result.
void messages_finish(capture *run);
