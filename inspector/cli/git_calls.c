#include "inspector/cli/git_calls.h"

// An external diff gets PATH, and then FILE, ID and MODE for each version. For a rename, the new
// path and git's description follow.
enum {
    OLD_VERSION = 1,
    NEW_VERSION = 4,
    NEW_PATH = 7,
    FEWEST_OPERANDS = 7,
    MOST_OPERANDS = 9
};

static bool is_made_of(const char *word, const char *letters)
{
    return *word && !word[strspn(word, letters)];
}

// An external diff passes whatever it finds. So its operands must be unmistakable, and not merely
// seven, as those of a shell's pattern may be.
static bool is_version(char *const words[3])
{
    const char *file = words[0], *id = words[1], *mode = words[2];
    if (strcmp(file, "/dev/null") == 0 && strcmp(id, ".") == 0 && strcmp(mode, ".") == 0)
        return true;
    return is_made_of(id, "0123456789abcdef") && is_made_of(mode, "01234567") && strlen(mode) == 6;
}

static bool is_under_git_diff(void)
{
    return getenv("GIT_DIFF_PATH_COUNTER") != NULL;
}

static bool is_under_difftool(void)
{
    return is_under_git_diff() && text_equals(getenv("GIT_EXTERNAL_DIFF"), "git-difftool--helper");
}

static bool is_unmerged_path(size_t count)
{
    return count == 1 && is_under_git_diff() && !is_under_difftool();
}

// `git difftool -x COMMAND` appends the old file first. A script in between chooses its own order.
static bool is_extcmd(void)
{
    string_list words = {0};
    bool is_ours = false;
    command_split(or_empty(getenv("GIT_DIFFTOOL_EXTCMD")), &words, &(pxi_error){""});
    FOR_EACH (char *const, word, words)
        is_ours |= text_equals(pxi_file_name(*word), program_invocation_short_name) &&
                   text_equals(word[1], "diff");
    string_list_release(&words);
    return is_ours;
}

// How many words at the end are those of an external diff.
static size_t count_external_operands(char *const *words, size_t count)
{
    for (size_t taken = FEWEST_OPERANDS; taken <= PXI_MIN(count, (size_t)MOST_OPERANDS); taken++)
        if (is_version(words + count - taken + OLD_VERSION) &&
            is_version(words + count - taken + NEW_VERSION))
            return taken;
    return is_unmerged_path(count);
}

size_t git_call_count_operands(char *const *words, size_t count)
{
    return count >= 2 && is_under_difftool() && is_extcmd() ? 2
                                                            : count_external_operands(words, count);
}

static git_version version_of(const char *name, const char *file, const char *mode)
{
    return strcmp(file, "/dev/null") == 0 ? (git_version){.name = name}
                                          : (git_version){name, file, mode};
}

static git_call call_of_difftool(const invocation *call)
{
    bool is_old_first = is_extcmd();
    const char *before = call->operands[!is_old_first], *after = call->operands[is_old_first];
    // Git's files are temporary. With -x, it passes the real name in this variable.
    const char *name = getenv("BASE");
    if (!name)
        name = strcmp(after, "/dev/null") == 0 ? before : after;
    return (git_call){version_of(name, before, NULL), version_of(name, after, NULL), false};
}

bool git_call_of_file(const invocation *call, git_call *asked)
{
    char *const *words = call->operands;
    size_t count = call->operand_count;
    if (count == 2 && is_under_difftool() && !call->json) {
        *asked = call_of_difftool(call);
        return asked->before.file || asked->after.file;
    }
    if (count == 0 || count_external_operands(words, count) != count)
        return false;
    *asked = (git_call){{.name = words[0]}, {.name = words[0]}, true};
    if (count >= FEWEST_OPERANDS) {
        asked->before = version_of(words[0], words[OLD_VERSION], words[OLD_VERSION + 2]);
        asked->after = version_of(words[count > NEW_PATH ? NEW_PATH : 0], words[NEW_VERSION],
                                  words[NEW_VERSION + 2]);
    }
    return true;
}

// The folders are TMPDIR/git-difftool.XXXXXX/left and right.
static bool is_difftool_folder(const char *folder, const char *name)
{
    char *real = path_resolve(folder), *parent = path_parent(real);
    bool is_it = strcmp(pxi_file_name(real), name) == 0 &&
                 text_starts_with(pxi_file_name(parent), "git-difftool.");
    free(parent);
    free(real);
    return is_it;
}

bool git_call_of_folders(const invocation *call, const char **before, const char **after)
{
    bool is_old_first = is_difftool_folder(call->operands[0], "left");
    *before = call->operands[!is_old_first];
    *after = call->operands[is_old_first];
    return is_difftool_folder(*before, "left") && is_difftool_folder(*after, "right");
}
