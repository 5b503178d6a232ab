#include "inspector/output/portable_files.h"

#include "golden/portable.h"

// The new name is a checksum of the old path, so results that share a file still do. No escaped
// path has this form, since it holds no "%".
static char *substitute_path(const char *file, file_role role)
{
    return must_format(PXI_EVIDENCE_FOLDER "/%s/@%.32s%s", file_role_name(role),
                       digest_of(file, strlen(file)).text,
                       role == FILE_LOG ? ".txt" : pxi_image_extension(file));
}

// `taken` holds the paths so far, each under its folded form.
static bool can_stay(string_map *taken, char *file)
{
    if (!pxi_is_portable_path(file))
        return false;
    char *folded = name_folded(file);
    map_entry *first = string_map_add(taken, folded);
    free(folded);
    first->pointer = first->pointer ? first->pointer : file;
    return strcmp(first->pointer, file) == 0;
}

// A file that is not there was renamed for another result, or is reported by whatever reads it.
static bool rename_file(const char *folder, char **file, file_role role, pxi_error *error)
{
    char *substitute = substitute_path(*file, role);
    char *from = path_join(folder, *file), *to = path_join(folder, substitute);
    bool renamed = pxi_make_parent_directories(to, error) &&
                   (rename(from, to) == 0 || errno == ENOENT ||
                    pxi_fail_errno(error, "%s: cannot rename", from));
    remove_empty_folders(folder, *file);
    text_set(file, substitute);
    free(to);
    free(from);
    free(substitute);
    return renamed;
}

bool make_files_portable(const char *folder, run_results *run, pxi_error *error)
{
    string_map taken = {0};
    bool ok = true;
    for (int earlier = 0; earlier < 2; earlier++)
        FOR_EACH (test_result, result, earlier ? run->earlier : run->results)
            for (file_role role = 0; ok && role < FILE_ROLE_COUNT; role++)
                ok = !result->files[role] || can_stay(&taken, result->files[role]) ||
                     rename_file(folder, &result->files[role], role, error);
    string_map_release(&taken);
    return ok;
}
