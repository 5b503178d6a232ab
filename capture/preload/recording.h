// The hook's part in --record. apitrace does not record a window's size or format, or the frames
// that a program marks, so the hook adds notes of them to the recording. Each is a call of
// glDebugMessageInsert, which replaying.c reads and apitrace's own tools ignore.
#pragma once

#include "capture/preload/calls.h"

#define NOTE_START "pixinspect: "
#define NOTE_WINDOW NOTE_START "window %dx%d, %d samples, %d alpha bits"
#define NOTE_MARK NOTE_START "mark "

struct window_format {
    int width, height, samples, alpha_bits;
};

// What a context keeps while it is recorded.
struct recorded_window {
    struct window_format noted; // in the last note
    uintptr_t grown_surface; // the last that the replayer has been made to grow, and to what size
    int grown_width, grown_height;
    uintptr_t checked_surface; // whose size has been looked at in this frame, or 0
};

struct hook_context;

// None of these does anything unless the program is being recorded.
bool recording_watches(enum gl_call_id id, enum gl_call_kind kind);
void recording_before(struct hook_context *context, struct gl_call *call);
// If the window is about to be read, give the size that was read to recording_note_size.
void recording_end_frame(struct hook_context *context, bool window_is_read);
void recording_note_size(struct hook_context *context, int width, int height);
void recording_note_mark(struct hook_context *context, const char *name);

// The tracer's function of this name, or NULL.
gl_function recording_find_traced(const char *name);
// The tracer's file for this process, or NULL if there is no --record. Each process has its own,
// because the tracer empties the file that it is given.
char *recording_file(void);
