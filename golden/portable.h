// Spells paths so that git can check them out on Windows.
//
// A path that Windows can hold is left exactly as it is. In any other, the offending bytes and
// every "%" are written %XX, and the file's name gains a leading "@", as in 16%3A9/@image.png. That
// mark tells it from 16%3A9/image.png, whose folder really has that name. No other golden's file
// starts with "@", so two paths never share a spelling. A part that is too long is cut into
// folders, each of which ends in "%".
#pragma once

#include "base/error.h"

bool pxi_is_portable_path(const char *path);
// Whether it bears the mark of an escaped path.
bool pxi_is_escaped_path(const char *path);
// Whether the folder that `path` starts with is spelt the same in an escaped path.
bool pxi_starts_with_plain_folder(const char *path);
// Whether a folder holds the rest of a part that was too long.
bool pxi_is_continued_folder(const char *name);

// `plain` is a relative path. Free the result.
char *pxi_portable_path(const char *plain, pxi_error *error);
// The same, but escaped whether it needs that or not.
char *pxi_escaped_path(const char *plain, pxi_error *error);
// The reverse. A path that pxi_portable_path() did not escape comes back as it is. Free it.
char *pxi_plain_path(const char *path, pxi_error *error);
