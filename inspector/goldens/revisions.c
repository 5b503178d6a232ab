#include "inspector/goldens/revisions.h"

#define DEEPEN                                                                          \
    "this clone is shallow, so run `git fetch --unshallow` (for actions/checkout, set " \
    "fetch-depth: 0)"
enum {
    SHORT_ID = 7
};

static bool fail_unknown(const git_repository *repository, const char *name, pxi_error *error)
{
    if (access(name, F_OK) == 0)
        return pxi_fail(error, "'%s' is a path, not a revision; name a folder with --goldens",
                        name);
    return pxi_fail(error, "%s has no revision '%s'%s", repository->top, name,
                    repository->is_shallow ? "; " DEEPEN : "");
}

static bool ask_for_id(const git_repository *repository, char *const *words, git_id *id,
                       pxi_error *error)
{
    char *line = git_line(repository->top, words, error);
    snprintf(id->text, sizeof id->text, "%s", or_empty(line));
    bool answered = line != NULL;
    free(line);
    return answered;
}

// Follows a tag. The id becomes empty unless the repository has that commit.
static bool peel_to_commit(const git_repository *repository, git_id *id, pxi_error *error)
{
    char *name = must_format("%s^{commit}", id->text);
    bool answered = ask_for_id(
        repository, (char *[]){"rev-parse", "--verify", "--quiet", name, NULL}, id, error);
    free(name);
    return answered;
}

bool revision_check_fetched(const git_repository *submodule, const git_id *commit, pxi_error *error)
{
    git_id found = *commit;
    if (!peel_to_commit(submodule, &found, error))
        return false;
    char *git = git_command_for(submodule);
    bool has_it = *found.text ||
                  pxi_fail(error, "a submodule lacks one of the commits; run `%s fetch origin %s`",
                           git, commit->text);
    free(git);
    return has_it;
}

static bool resolve(const git_repository *repository, const char *name, revision *found,
                    pxi_error *error)
{
    // Git would take the first for an option, and the second for a set of commits.
    if (*name == '-' || *name == '^')
        return pxi_fail(error, "'%s' is not a revision, since it starts with '%c'", name, *name);
    if (!ask_for_id(repository, (char *[]){"rev-parse", "--verify", "--quiet", (char *)name, NULL},
                    &found->id, error) ||
        (*found->id.text && !peel_to_commit(repository, &found->id, error)))
        return false;
    if (!*found->id.text && strcmp(name, "HEAD") == 0) {
        found->label = must_copy("HEAD (no commit yet)");
        return true;
    }
    found->label = text_starts_with(found->id.text, name)
                       ? must_format("%.*s", SHORT_ID, found->id.text)
                       : must_format("%s (%.*s)", name, SHORT_ID, found->id.text);
    return *found->id.text || fail_unknown(repository, name, error);
}

static bool go_back_to_merge_base(const git_repository *repository, revision *before,
                                  const revision *after, pxi_error *error)
{
    git_id base = {""};
    if (*before->id.text && *after->id.text &&
        !ask_for_id(repository,
                    (char *[]){"merge-base", before->id.text, (char *)after->id.text, NULL}, &base,
                    error))
        return false;
    if (!*base.text)
        return pxi_fail(error, "%s and %s have no commit in common%s", before->label, after->label,
                        repository->is_shallow ? "; " DEEPEN : "");
    if (strcmp(base.text, before->id.text) != 0) {
        free(before->label);
        before->label = must_format("the merge base (%.*s)", SHORT_ID, base.text);
        before->id = base;
    }
    return true;
}

// Either end of A..B or A...B may be left out, and is then HEAD.
static bool resolve_range(const git_repository *repository, const char *range, const char *dots,
                          revision *before, revision *after, pxi_error *error)
{
    bool from_merge_base = dots[2] == '.';
    char *first = must_have(strndup(range, (size_t)(dots - range)));
    const char *second = dots + 2 + from_merge_base;
    bool resolved = resolve(repository, *first ? first : "HEAD", before, error) &&
                    resolve(repository, *second ? second : "HEAD", after, error) &&
                    (!from_merge_base || go_back_to_merge_base(repository, before, after, error));
    free(first);
    return resolved;
}

// ":/TEXT" searches the commit messages, and no branch has a part that starts with a dot.
static const char *dots_of_range(const char *word)
{
    const char *dots = text_starts_with(word, ":/") ? NULL : strstr(word, "..");
    return dots && dots[2] != '/' && strcmp(word, "..") != 0 ? dots : NULL;
}

bool revisions_resolve(const git_repository *repository, char *const *words, revision *before,
                       revision *after, pxi_error *error)
{
    const char *first = words[0] ? words[0] : "HEAD", *second = words[0] ? words[1] : NULL;
    if (second && (words[2] || dots_of_range(first) || dots_of_range(second)))
        return pxi_fail(error, "changes takes at most two revisions, or one range such as A...B");
    if (dots_of_range(first))
        return resolve_range(repository, first, dots_of_range(first), before, after, error);
    if (!second)
        *after = (revision){.label = must_copy("the working tree"), .is_working_tree = true};
    return resolve(repository, first, before, error) &&
           (!second || resolve(repository, second, after, error));
}
