// A folder that a command writes files into, and that may hold the user's own files too.
//
// A JSON listing in the folder gives, under "owned_files", the SHA-256 of each file that the
// command wrote. Only such a file, unchanged, is ever removed or replaced, and only once a new one
// is ready.
#pragma once

#include "inspector/support/support.h"

// Listings from before "owned_files" are recognised by two other keys.
typedef struct listing_format {
    const char *name;      // of the listing's file
    const char *files_key; // a list of objects, each with "file" and perhaps "depth_file"
    const char *other_key; // any other key that this kind of listing always has
} listing_format;

// Zero is a folder that has not been claimed.
typedef struct output_folder {
    char *path;
    const listing_format *format;
    int lock, journal;
    // Checksums by name: of the earlier run's files until one is added, and then of this run's.
    named_texts owned;
    string_map owned_numbers; // their places by name, counted from 1
    unsigned drafts;          // how many have been named
    bool has_new_files;
} output_folder;

// Makes and locks the folder, and replaces the listing with one that says the run is unfinished.
bool output_folder_claim(output_folder *folder, const char *path, const listing_format *format,
                         pxi_error *error);
// Fails if the name is taken by a file that may not be replaced.
bool output_folder_check_name(const output_folder *folder, const char *name, pxi_error *error);
// The path to write a new file at, for the caller to free.
char *output_folder_new_draft(output_folder *folder);
// Gives the draft its name, or removes it. The first call removes the earlier run's files.
bool output_folder_add(output_folder *folder, const char *draft, const char *name,
                       pxi_error *error);
// Adds "owned_files" to the document, and saves it as the listing.
bool output_folder_save_listing(output_folder *folder, json_t *document, pxi_error *error);
void output_folder_release(output_folder *folder);
