// A line on standard error that counts finished work, if that is a terminal. For any thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>

void progress_begin(size_t total);
void progress_step(const char *name, bool passed);
void progress_end(void);
