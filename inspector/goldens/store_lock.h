// Private to this folder.
// Lets one command at a time change a folder of goldens.
#pragma once

#include "inspector/support/support.h"

// Zero holds no lock.
typedef struct store_lock {
    const char *folder;
    int file;
    bool made_folder;
} store_lock;

// Waits for any other holder, then removes what a killed one left. List the goldens only after
// this. Release the lock whatever this returns.
bool store_lock_take(store_lock *self, const char *folder, pxi_error *error);
// The same for a whole project, which is too large to be searched.
bool store_lock_take_only(store_lock *self, const char *folder, pxi_error *error);
void store_lock_release(store_lock *self);
