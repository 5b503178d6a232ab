// The output folder holds one run's frames and no other's.
#include "inspector/launch/capture/run.h"

#include "base/file.h"
#include "inspector/support/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <sys/file.h>
#include <unistd.h>

static bool remove_file(int descriptor, const char *folder, const char *name, pxi_error *error)
{
    return !*name || strchr(name, '/') || unlinkat(descriptor, name, 0) == 0 || errno == ENOENT ||
           pxi_fail_errno(error, "cannot remove the earlier %s/%s", folder, name);
}

// Frames that the program named are known only from the earlier run's list.
static bool remove_listed(int descriptor, const char *folder, pxi_error *error)
{
    char *path = must_format("%s/" CAPTURE_JSON, folder);
    json_t *earlier = json_load_file(path, 0, NULL), *frame;
    size_t i;
    bool removed = true;
    json_array_foreach (json_object_get(earlier, "frames"), i, frame)
        removed = removed && remove_file(descriptor, folder, json_get_text(frame, "file"), error) &&
                  remove_file(descriptor, folder, json_get_text(frame, "depth_file"), error);
    json_decref(earlier);
    free(path);
    return removed && remove_file(descriptor, folder, CAPTURE_JSON, error);
}

static bool remove_numbered(int descriptor, const char *folder, pxi_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return pxi_fail_errno(error, "cannot read %s", folder);
    regex_t ours;
    // The second kind is what a run that was killed had half written.
    regcomp(&ours,
            "^frame-[0-9]{6,}(\\.surface-[0-9]+)?(\\.depth)?\\.(png|exr)$|"
            "^\\.pixinspect-[0-9]+-[0-9]+\\.tmp$",
            REG_EXTENDED | REG_NOSUB);
    bool removed = true;
    for (struct dirent *entry; removed && (entry = readdir(listing));)
        if (regexec(&ours, entry->d_name, 0, NULL, 0) == 0)
            removed = remove_file(descriptor, folder, entry->d_name, error);
    regfree(&ours);
    closedir(listing);
    return removed;
}

int capture_claim_folder(const char *folder, pxi_error *error)
{
    if (!pxi_make_directories(folder, error))
        return -1;
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || access(folder, W_OK) != 0)
        pxi_error_set_errno(error, "cannot write in %s", folder);
    else if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        pxi_error_set(error, "another capture is writing to %s; give each its own folder", folder);
    else if (remove_listed(descriptor, folder, error) && remove_numbered(descriptor, folder, error))
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}
