// The C library's glob() has no **, and would read wildcards in the name of the suite's folder.
#include "inspector/suite/file/glob.h"

#include <dirent.h>
#include <fnmatch.h>

#define WILDCARDS "*?["

typedef struct search {
    const glob_scope *scope;
    pxi_paths *matches;
    pxi_error *error;
} search;

static bool exists_in_scope(const glob_scope *scope, const char *relative, struct stat *status)
{
    char *path = path_join(scope->folder, relative);
    bool exists = lstat(path, status) == 0;
    free(path);
    return exists;
}

static bool is_excluded(const glob_scope *scope, const char *relative)
{
    char *path = path_join(scope->folder, relative);
    bool excluded = pxi_is_unsearched(basename(relative)) || pxi_same_file(path, scope->excluded) ||
                    (scope->also_excluded && pxi_same_file(path, scope->also_excluded)) ||
                    path_exists(path, PXI_RECEIPTS_FOLDER);
    free(path);
    return excluded;
}

static bool match_pattern(const search *self, const char *prefix, const char *pattern);

// The path `relative` has matched up to a part of the pattern. `after` is the rest of the pattern.
static bool match_after(const search *self, const char *relative, const char *after)
{
    struct stat status;
    if (!*after) {
        if (exists_in_scope(self->scope, relative, &status))
            must_add_path(self->matches, relative);
        return true;
    }
    char *folder = must_format("%s/", relative);
    bool ok = match_pattern(self, folder, after + 1);
    free(folder);
    return ok;
}

// ** stays out of symbolic links, which could lead round in a circle.
static bool match_entry(const search *self, const char *relative, const char *part,
                        const char *pattern)
{
    const char *name = basename(relative);
    struct stat status;
    if (strcmp(part, "**") != 0)
        return fnmatch(part, name, FNM_PERIOD) != 0 || is_excluded(self->scope, relative) ||
               match_after(self, relative, pattern + strlen(part));
    if (*name == '.' || !exists_in_scope(self->scope, relative, &status))
        return true;
    if (!S_ISDIR(status.st_mode))
        return pattern[2] || match_after(self, relative, "");
    char *folder = must_format("%s/", relative);
    bool ok = is_excluded(self->scope, relative) || match_pattern(self, folder, pattern);
    free(folder);
    return ok;
}

static bool search_folder(const search *self, const char *prefix, const char *part,
                          const char *pattern)
{
    char *path = path_join(self->scope->folder, *prefix ? prefix : ".");
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, NULL);
    bool ok = count >= 0 || errno == ENOENT || errno == ENOTDIR ||
              pxi_fail_errno(self->error, "%s: cannot read", path);
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name;
        char *relative = must_format("%s%s", prefix, name);
        if (ok && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            ok = match_entry(self, relative, part, pattern);
        free(relative);
        free(entries[index]);
    }
    free(entries);
    free(path);
    return ok;
}

// Finds what matches the pattern inside the folder `prefix`, which is empty or ends in a slash.
static bool match_pattern(const search *self, const char *prefix, const char *pattern)
{
    if (!*pattern)
        return match_after(self, prefix, "");
    char *part = must_have(strndup(pattern, strcspn(pattern, "/")));
    char *relative = must_format("%s%s", prefix, part);
    struct stat status;
    bool ok;
    // A name that exists as it is written, such as "shot[1].png", means itself.
    if (!strpbrk(part, WILDCARDS) ||
        (!strchr(part, '*') && exists_in_scope(self->scope, relative, &status)))
        ok = match_after(self, relative, pattern + strlen(part));
    else
        ok = (strncmp(pattern, "**/", 3) != 0 || match_pattern(self, prefix, pattern + 3)) &&
             search_folder(self, prefix, part, pattern);
    free(relative);
    free(part);
    return ok;
}

bool glob_require(const glob_scope *scope, const char *pattern, pxi_paths *matches,
                  pxi_error *error)
{
    if (strlen(pattern) >= PATH_MAX)
        return pxi_fail(error, "the pattern is longer than any path");
    if (*pattern && !match_pattern(&(search){scope, matches, error}, "", pattern))
        return false;
    pxi_paths_sort(matches);
    return matches->count > 0 ||
           pxi_fail(error, "'%s' matches nothing; %s", pattern,
                    strchr(pattern, '\\')  ? "write paths with /"
                    : strchr(pattern, '{') ? "for alternatives, give a list of patterns"
                    : *pattern == '~'      ? "write {env:HOME} for ~"
                                           : "paths are relative to the suite file");
}

size_t glob_fixed_length(const glob_scope *scope, const char *pattern)
{
    size_t fixed = 0;
    for (const char *slash; (slash = strchr(pattern + fixed, '/'));) {
        char *folder = must_have(strndup(pattern, (size_t)(slash + 1 - pattern)));
        struct stat status;
        bool wild = strpbrk(folder + fixed, WILDCARDS) && !exists_in_scope(scope, folder, &status);
        free(folder);
        if (wild)
            break;
        fixed = (size_t)(slash + 1 - pattern);
    }
    return fixed;
}
