// Saves what --dump-call asked for into FOLDER/call-K, and lists it in call.json there.
#include "inspector/blame/history.h"

#include "base/file.h"
#include "inspector/launch/frame_pixels.h"
#include "inspector/support/memory.h"

#include <errno.h>
#include <unistd.h>

#define LISTING "call.json"

static char *path_of(const blame_request *request, const char *name)
{
    return must_format("%s/call-%u%s%s", request->folder, request->dump_call, *name ? "/" : "",
                       name);
}

static bool is_plain_name(const char *name)
{
    return *name && *name != '.' && !strchr(name, '/');
}

static bool remove_file(const blame_request *request, const char *name, pxi_error *error)
{
    char *path = path_of(request, name);
    bool removed = !is_plain_name(name) || unlink(path) == 0 || errno == ENOENT ||
                   pxi_fail_errno(error, "cannot remove the earlier %s", path);
    free(path);
    return removed;
}

// An earlier dump's files would pass for this one's.
bool blame_dump_prepare(const blame_request *request, pxi_error *error)
{
    char *path = path_of(request, LISTING);
    json_t *earlier = json_load_file(path, 0, NULL), *entry;
    bool removed = true;
    BLAME_EACH (entry, earlier, "files")
        removed = removed && remove_file(request, json_get_text(entry, "file"), error);
    json_decref(earlier);
    free(path);
    return removed && (!earlier || remove_file(request, LISTING, error));
}

bool blame_dump_receive(history *past, json_t *entry, record *received, pxi_error *error)
{
    const char *stem = json_get_text(entry, "file");
    if (!past->request->dump || !is_plain_name(stem))
        return pxi_fail(error, "the program sent a damaged record");
    json_array_append(past->dumped, entry);
    if (!received->pixels && received->string_count < 2) {
        json_set_text(entry, "problem",
                      strcmp(json_get_text(entry, "role"), "shader") == 0
                          ? "the program was not built from source"
                          : "GL cannot read it back");
        json_object_del(entry, "file");
        return true;
    }
    pxi_pixels pixels = received->pixels ? frame_pixels(received) : (pxi_pixels){0};
    char *name = must_format("%s%s", stem, received->pixels ? frame_extension(&pixels) : "");
    char *path = path_of(past->request, name);
    bool alpha = strcmp(json_get_text(entry, "object"), "window") != 0 ||
                 settings_flag(past->launch->options, OPTION_ALPHA);
    json_set_text(entry, "file", name);
    bool saved = pxi_make_parent_directories(path, error) &&
                 (received->pixels ? frame_write(&pixels, path, alpha, NULL, error)
                                   : pxi_write_file(path, received->strings[1],
                                                    strlen(received->strings[1]), error));
    free(path);
    free(name);
    return saved;
}

bool blame_dump_finish(const history *past, json_t *document, pxi_error *error)
{
    const blame_request *request = past->request;
    json_t *dump = NULL;
    for (size_t i = 0; !dump && i < json_array_size(past->calls); i++)
        if (blame_integer(json_array_get(past->calls, i), "index") == request->dump_call)
            dump = history_describe(past, json_array_get(past->calls, i), NULL);
    long calls = blame_integer(past->frame, "calls");
    if (!dump)
        return pxi_fail(error, "there is no call %u: frame %u has %ld, counted from 0",
                        request->dump_call, request->frame, calls);
    char *folder = path_of(request, ""), *path = path_of(request, LISTING);
    json_set_number(dump, "schema", 1);
    json_object_set(dump, "files", past->dumped);
    bool saved = pxi_make_directories(folder, error) && json_save(dump, path, error);
    json_object_del(dump, "schema");
    json_set_text(dump, "folder", folder);
    json_object_set_new(document, "dump", dump);
    free(path);
    free(folder);
    return saved;
}
