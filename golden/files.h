// Finds the images in a folder, and says what may be used as a name.
#pragma once

#include "base/error.h"
#include "base/os/text.h"

// Zero is empty.
typedef struct pxi_paths {
    char **items;
    size_t count;
} pxi_paths;

bool pxi_paths_add(pxi_paths *paths, const char *path, pxi_error *error);
// Puts them in byte order and drops repeats.
void pxi_paths_sort(pxi_paths *paths);
void pxi_paths_release(pxi_paths *paths);

// Folders that the tool fills with copies. Like .git, they are never searched for images.
#define PXI_EVIDENCE_FOLDER "pixinspect-files"
#define PXI_SCRATCH_FOLDER "pixinspect-work"
#define PXI_REPORT_FOLDER "pixinspect-report"
#define PXI_FAILURES_FOLDER "pixinspect-failures"
#define PXI_RECEIPTS_FOLDER "pixinspect-receipts" // of the images that `render` wrote beside it
bool pxi_is_unsearched(const char *folder_name);

typedef struct pxi_listing {
    bool (*wanted)(const char *path); // NULL for pxi_is_image_file
    // If not NULL, only the folders on the way to these relative paths are entered. Ends with NULL.
    const char *const *towards;
    // If not NULL, this gains the files that are not wanted, relative to the folder and sorted.
    // Our own temporaries and macOS's "._" files are in neither list.
    pxi_paths *left_out;
} pxi_listing;

// Adds the files below `folder`, relative to it, and sorts. Follows symbolic links. A folder that
// cannot be read is an error, since the images in it would go unchecked.
bool pxi_list_files(const char *folder, const pxi_listing *listing, pxi_paths *paths,
                    pxi_error *error);

// True for a file whose name or first bytes are those of a raster image, however damaged or
// unsupported, and for one that cannot be read, so that comparing it reports the fault.
bool pxi_is_image_file(const char *path);
// The ending, such as ".png", if it is an image format's; else the empty end of `path`.
const char *pxi_image_extension(const char *path);

// A relative path with no empty, "." or ".." part and no control character.
bool pxi_is_inner_path(const char *path);
// What follows "FOLDER/" in `path`, or NULL.
const char *pxi_path_below(const char *path, const char *folder);
