#include "inspector/capture/save.h"

#include "inspector/capture/frame_files.h"
#include "inspector/capture/frame_pixels.h"
#include "inspector/capture/receive.h"

#include <dirent.h>

static char *stem_of(const frame_picture *frame)
{
    if (*frame->name)
        return must_copy(frame->name);
    if (frame->surface)
        return must_format("frame-%06u.surface-%u", frame->index, frame->surface);
    return must_format("frame-%06u", frame->index);
}

// Numbered frames come in order and cannot clash, so only given names are remembered.
static bool claim_name(capture *run, const char *name, const char *file)
{
    if (!*name)
        return true;
    pxi_error rule;
    if (!name_check_frame(name, &rule))
        return run_give_up(run, "the program named a frame '%s'; %s", name, rule.message);
    return string_map_add(&run->named_files, file)->number++ == 0 ||
           run_give_up(run, "the program named two frames '%s'", name);
}

// Looks for a user's file in the way of a later frame, before the earlier capture is deleted.
static bool check_later_names(capture *run, const char *extension)
{
    DIR *entries = opendir(run->folder.path);
    if (!entries)
        return pxi_fail_errno(run->error, "cannot read %s", run->folder.path);
    bool numbered = run->options->boundary != CAPTURE_BOUNDARY_MARK;
    bool free_to_use = true;
    for (const struct dirent *entry; numbered && free_to_use && (entry = readdir(entries));) {
        uint32_t index =
            (uint32_t)strtoul(entry->d_name + strcspn(entry->d_name, "0123456789"), NULL, 10);
        char *name = must_format("frame-%06u%s", index, extension);
        if (strcmp(name, entry->d_name) == 0 && index <= capture_last_needed(run) &&
            capture_frames_contain(&run->wanted, index))
            free_to_use = output_folder_check_name(&run->folder, name, run->error);
        free(name);
    }
    closedir(entries);
    return free_to_use;
}

// Another thread's frame may have come between the colour and its depth.
static bool list_depth(capture *run, const char *stem, const char *file)
{
    for (size_t i = run->result->frames.count; i-- > 0;) {
        captured_frame *entry = &run->result->frames.items[i];
        if (text_starts_with(entry->file, stem) &&
            entry->file + strlen(stem) == strrchr(entry->file, '.')) {
            text_set(&entry->depth_file, file);
            return true;
        }
    }
    return run_give_up(run, "the program sent the depth of %s without its colour", stem);
}

static void note_if_blank(captured_frame *frame, const pxi_pixels *pixels)
{
    double first[4];
    pxi_read_pixel(pxi_pixels_row(pixels, 0), pixels->format, 0, first);
    frame->is_plain = frame_is_plain(pixels);
    frame->is_black = frame->is_plain && first[0] == 0 && first[1] == 0 && first[2] == 0;
}

bool capture_save_frame(capture *run, const frame_picture *frame, record *holder)
{
    bool depth = frame->is_depth;
    pxi_pixels pixels = frame->pixels;
    captured_frame entry = {.index = frame->index,
                            .surface = frame->surface,
                            .width = pixels.width,
                            .height = pixels.height};
    if (!depth)
        note_if_blank(&entry, &pixels);
    char *stem = stem_of(frame);
    char *file = must_format("%s%s%s", stem, depth ? ".depth" : "", frame_extension(&pixels));
    bool saved = claim_name(run, frame->name, file) &&
                 (run->folder.has_new_files || check_later_names(run, frame_extension(&pixels))) &&
                 frame_files_add(run, &pixels, holder, file);
    if (saved && depth) {
        saved = list_depth(run, stem, file);
    } else if (saved) {
        entry.file = must_copy(file);
        entry.name = text_unless_empty(frame->name);
        LIST_ADD(run->result->frames, entry);
    }
    free(file);
    free(stem);
    return saved;
}

char *capture_save_aside(capture *run, const pxi_pixels *pixels, uint32_t index, const char *role)
{
    char *file = must_format("frame-%06u.%s%s", index, role, frame_extension(pixels));
    pxi_error error;
    char *draft = output_folder_new_draft(&run->folder);
    bool saved = frame_write(pixels, draft, run->options->alpha,
                             or_empty(run->result->context.renderer), &error) &&
                 output_folder_add(&run->folder, draft, file, &error);
    free(draft);
    if (saved)
        return file;
    run_warn(run, "%s", error.message);
    free(file);
    return NULL;
}
