// A temporary folder that one run has to itself. Its path follows from a name, and so is the same
// on every run, unless another run with that name is in progress.
#pragma once

#include "inspector/support/support.h"

// Zero is none. A folder with a name that no other run can choose needs only its path here.
typedef struct private_folder {
    char *path; // absolute
    int lock;   // a descriptor of the folder; whoever holds a copy keeps other runs out
    bool is_locked;
} private_folder;

// The folder is empty, and only this user can enter it.
bool private_folder_claim(private_folder *self, const char *name, pxi_error *error);
// Removes it with all that it holds, unless that has been done. This makes system calls only, so
// that a supervisor can do it when the tool has been killed.
void private_folder_remove(const private_folder *self);
// Removes it too.
void private_folder_release(private_folder *self);
