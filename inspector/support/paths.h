// Paths, and sorted lists of them.
#pragma once

#include "golden/files.h"

// FOLDER/PATH, or just PATH if that is absolute or the folder is ".". The caller frees it.
char *path_join(const char *folder, const char *path);
// The folder that holds a path, as dirname() gives it. The caller frees it.
char *path_parent(const char *path);
// An image's path without its extension. The caller frees it.
char *path_stem(const char *path);
// Whether it leads to a regular file, which can be read without waiting.
bool path_is_plain_file(const char *path);
bool path_is_folder(const char *path);
// Whether `path` is `folder` or lies in it, once links are followed. False if either is absent.
bool path_is_inside(const char *path, const char *folder);
// The absolute path, without links, that it has or will have once it is made. The caller frees it.
char *path_resolve(const char *path);
// Whether FOLDER/NAME exists.
bool path_exists(const char *folder, const char *name);

void must_add_path(pxi_paths *paths, const char *path);
void paths_add_joined(pxi_paths *paths, const char *folder, const char *path);
// Adds FOLDER/PATH for each of `relative`.
void paths_add_below(pxi_paths *paths, const char *folder, const pxi_paths *relative);
// The place of a path among sorted ones, or NULL.
char **paths_find(const pxi_paths *paths, const char *path);
