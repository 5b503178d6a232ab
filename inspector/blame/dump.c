#include "inspector/blame/dump.h"

#include "inspector/blame/describe.h"
#include "inspector/capture/frame_pixels.h"

static bool claim_folder(history *past, pxi_error *error)
{
    static const listing_format listing = {"call.json", "files", "call"};
    return past->dump_folder.path ||
           output_folder_claim(&past->dump_folder, past->dump_path, &listing, error);
}

// An existing folder is claimed at once, so that its old dump cannot be taken for this run's. A new
// folder is made only when the call comes.
bool blame_dump_prepare(history *past, pxi_error *error)
{
    past->dump_path = must_format("%s/call-%u", past->request->folder, past->request->dump_call);
    return access(past->dump_path, F_OK) != 0 || claim_folder(past, error);
}

bool blame_dump_receive(history *past, json_t *entry, record *received, pxi_error *error)
{
    const char *stem = json_get_text(entry, "file");
    if (!past->dump_path || !*stem || *stem == '.' || strchr(stem, '/'))
        return pxi_fail(error, "the program sent a damaged record");
    json_array_append(past->dumped, entry);
    bool is_text = received->string_count > 1;
    const void *bytes = is_text ? received->strings[1] : received->body;
    size_t size = is_text ? strlen(received->strings[1]) : received->body_size;
    if (!received->pixels && !is_text && size == 0) {
        json_set_text(entry, "problem",
                      blame_is(entry, "role", "shader") ? "the program was not built from source"
                                                        : "it cannot be read back");
        json_object_del(entry, "file");
        return true;
    }
    pxi_pixels pixels = received->pixels ? frame_pixels(received) : (pxi_pixels){0};
    char *name = must_format("%s%s", stem, received->pixels ? frame_extension(&pixels) : "");
    output_folder *folder = &past->dump_folder;
    bool alpha = !blame_is(entry, "object", "window") || past->launch->options->alpha;
    json_set_text(entry, "file", name);
    char *draft = claim_folder(past, error) ? output_folder_new_draft(folder) : NULL;
    bool saved = draft &&
                 (received->pixels ? frame_write(&pixels, draft, alpha, NULL, error)
                                   : pxi_write_file(draft, bytes, size, error)) &&
                 output_folder_add(folder, draft, name, error);
    free(draft);
    free(name);
    return saved;
}

bool blame_dump_finish(history *past, json_t *document, pxi_error *error)
{
    const blame_request *request = past->request;
    json_t *dump = NULL;
    for (size_t i = 0; !dump && i < json_array_size(past->calls); i++)
        if (blame_integer(json_array_get(past->calls, i), "index") == request->dump_call)
            dump = history_describe(past, json_array_get(past->calls, i), NULL);
    long calls = blame_integer(past->frame, "calls");
    if (!dump)
        return pxi_fail(error, "there is no call %u: frame %ld has %ld, counted from 0",
                        request->dump_call, blame_integer(past->frame, "index"), calls);
    json_set_number(dump, "schema", 1);
    json_object_set(dump, "files", past->dumped);
    bool saved =
        claim_folder(past, error) && output_folder_save_listing(&past->dump_folder, dump, error);
    json_object_del(dump, "schema");
    json_object_del(dump, "owned_files");
    json_set_text(dump, "folder", past->dump_path);
    json_object_set_new(document, "dump", dump);
    return saved;
}
