// Kinds of file and stream that only Linux and glibc offer. A failure sets errno.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Opens a new file for writing, on the file system of `folder`. Until it is given a name, it
// vanishes with its process, however that ends. Returns -1 where the system has no such files.
int pxi_create_unnamed_file(const char *folder);
// Gives such a file a path, at which there must be nothing yet.
bool pxi_link_unnamed_file(int file, const char *path);

// Opens a new file that lives in memory, for reading and writing, or returns -1.
int pxi_create_memory_file(void);

// Returns a stream that reads `file` from its start and keeps a position of its own, so that many
// can share the file, or NULL if memory is short. The stream takes no locks and cannot seek from
// the end. Closing it leaves the file open.
FILE *pxi_open_independent_stream(int file);
