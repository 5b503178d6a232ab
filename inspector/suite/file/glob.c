// glob() has no **, and would take the suite's own folder for a pattern too.
#include "inspector/suite/file/glob.h"

#include <dirent.h>
#include <fnmatch.h>

#define WILDCARDS "*?["

typedef struct search {
    const glob_scope *scope;
    pxi_paths *matches;
    pxi_error *error;
} search;

static bool look_at(const glob_scope *scope, const char *spelt, struct stat *status)
{
    char *path = path_join(scope->folder, spelt);
    bool exists = lstat(path, status) == 0;
    free(path);
    return exists;
}

static bool is_excluded(const glob_scope *scope, const char *spelt)
{
    char *path = path_join(scope->folder, spelt);
    bool excluded = pxi_is_unsearched(basename(spelt)) || pxi_same_file(path, scope->excluded);
    free(path);
    return excluded;
}

static bool descend(const search *self, const char *done, const char *rest);

// `spelt` matched one part of the pattern, and `after` is what follows that part.
static bool follow(const search *self, const char *spelt, const char *after)
{
    struct stat status;
    if (!*after) {
        if (look_at(self->scope, spelt, &status))
            must_add_path(self->matches, spelt);
        return true;
    }
    char *folder = must_format("%s/", spelt);
    bool sound = descend(self, folder, after + 1);
    free(folder);
    return sound;
}

// ** stays out of symbolic links, which could lead round in a circle.
static bool see_entry(const search *self, const char *spelt, const char *part, const char *rest)
{
    const char *name = basename(spelt);
    struct stat status;
    if (strcmp(part, "**") != 0)
        return fnmatch(part, name, FNM_PERIOD) != 0 || is_excluded(self->scope, spelt) ||
               follow(self, spelt, rest + strlen(part));
    if (*name == '.' || !look_at(self->scope, spelt, &status))
        return true;
    if (!S_ISDIR(status.st_mode))
        return rest[2] || follow(self, spelt, "");
    char *folder = must_format("%s/", spelt);
    bool sound = is_excluded(self->scope, spelt) || descend(self, folder, rest);
    free(folder);
    return sound;
}

static bool search_folder(const search *self, const char *done, const char *part, const char *rest)
{
    char *path = path_join(self->scope->folder, *done ? done : ".");
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, NULL);
    bool sound = count >= 0 || errno == ENOENT || errno == ENOTDIR ||
                 pxi_fail_errno(self->error, "%s: cannot read", path);
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name;
        char *spelt = must_format("%s%s", done, name);
        if (sound && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            sound = see_entry(self, spelt, part, rest);
        free(spelt);
        free(entries[index]);
    }
    free(entries);
    free(path);
    return sound;
}

// `done` is empty or ends in a slash.
static bool descend(const search *self, const char *done, const char *rest)
{
    if (!*rest)
        return follow(self, done, "");
    char *part = must_have(strndup(rest, strcspn(rest, "/")));
    char *spelt = must_format("%s%s", done, part);
    struct stat status;
    bool sound;
    // A name that exists as it is written, such as "shot[1].png", means itself.
    if (!strpbrk(part, WILDCARDS) || (!strchr(part, '*') && look_at(self->scope, spelt, &status)))
        sound = follow(self, spelt, rest + strlen(part));
    else
        sound = (strncmp(rest, "**/", 3) != 0 || descend(self, done, rest + 3)) &&
                search_folder(self, done, part, rest);
    free(spelt);
    free(part);
    return sound;
}

bool glob_require(const glob_scope *scope, const char *pattern, pxi_paths *matches,
                  pxi_error *error)
{
    if (strlen(pattern) >= PATH_MAX)
        return pxi_fail(error, "the pattern is longer than any path");
    if (*pattern && !descend(&(search){scope, matches, error}, "", pattern))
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
        bool wild = strpbrk(folder + fixed, WILDCARDS) && !look_at(scope, folder, &status);
        free(folder);
        if (wild)
            break;
        fixed = (size_t)(slash + 1 - pattern);
    }
    return fixed;
}
