// The names of tests and results, which are also paths among the goldens and words in commands.
#pragma once

#include "golden/files.h"

// Refuses what could lead out of a folder, or would not survive JSON or a command line.
bool name_check(const char *name, pxi_error *error);

// Finds two names that would be one on a file system that ignores case, or with `as_folders`, of
// which one would lie inside the other. `pair` gets their indices, the lower first.
bool names_collide(char *const *names, size_t count, bool as_folders, size_t pair[2]);

// Whether `name` is `folder` or lies below it.
bool name_within(const char *name, const char *folder);
// Whether a pattern with * ? or [ ] matches the name or a folder of it.
bool name_matches(const char *name, const char *pattern);
// As it was typed, less the final slash that completion adds. The caller frees it.
char *name_as_typed(const char *word);

// FOLDER/PATH, or just PATH if that is absolute or the folder is ".". The caller frees it.
char *path_join(const char *folder, const char *path);
// An image's path without its extension. The caller frees it.
char *path_stem(const char *path);
void must_add_path(pxi_paths *paths, const char *path);
// Adds FOLDER/PATH for each of `relative`.
void paths_add_below(pxi_paths *paths, const char *folder, const pxi_paths *relative);
// The place of a path among sorted ones, or NULL.
char **paths_find(const pxi_paths *paths, const char *path);

// Appends a space and the quoted word to a command line that is on the heap.
void command_line_add(char **line, const char *word);
// The same with another way of quoting, which returns text to free.
void command_line_add_quoted(char **line, const char *word, char *(*quote)(const char *word));
// PREFIX NAME, with "--" between them if the name would look like an option. The caller frees it.
char *command_line_for(const char *prefix, const char *name);
