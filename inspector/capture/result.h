// What a run under the hook came to. docs/capture.md describes it as capture.json.
#pragma once

#include "inspector/capture/activity.h"
#include "inspector/capture/output_folder.h"
#include "inspector/capture/played_frame.h"
#include "inspector/results/findings.h"
#include "inspector/results/forward_report.h"
#include "inspector/results/played_steps.h"
#include "inspector/results/status.h"
#include "inspector/results/threads.h"
#include "inspector/results/variation.h"

// All NULL if the program made no context.
typedef struct graphics_context {
    char *api, *window_system, *renderer, *version;
    bool is_vulkan;
} graphics_context;

typedef struct captured_frame {
    char *file, *depth_file; // relative to the folder; the second may be NULL
    char *name;              // that the program gave it, or NULL
    uint32_t index, surface, width, height;
    bool is_plain, is_black; // it has only one colour, and that is black
    played_frame played;     // zero unless it is a shot
} captured_frame;
typedef LIST_OF(captured_frame) frame_list;

// Members that do not apply are zero.
typedef struct program_ending {
    // The last of its output, if that was logged and the run failed, skipped or was only watched.
    char *output;
    double seconds;
    uint32_t frames;    // how many it presented
    int32_t process_id; // of the process that presented them
    int32_t exit_code, signal;
    bool has_exit_code;
    bool ended_early; // the hook or the tool ended it
} program_ending;

typedef uint32_t check_set;    // of enum capture_check
typedef uint32_t readback_set; // a bit for each enum capture_readback

typedef struct capture_result {
    char *error;          // why the check could not be made, or NULL
    status_list failures; // crashed, timed out, missing (a wanted frame never came) or API error
    string_list reasons;  // a sentence for each failure
    string_list warnings;
    message_list messages;
    graphics_context context; // that drew the frames, or else the last that was made
    frame_list frames;
    played_step_list steps;
    // The latest frame when the last step ended, and the one that the request sought. Either is
    // zero if the run did not get there.
    played_frame last_played, sought;
    // What a wait that never ended leaves in the folder, or NULL: the last frame, and a picture
    // that marks the pixels which kept changing. Neither is one of `frames`.
    char *last_picture, *still_changing;
    program_ending program;
    program_activity activity;
    thread_report threads;
    variation_set variation;      // what the program used that no option had under control
    forward_report *fast_forward; // NULL without --fast-forward
    char *recording;
    named_texts owned_files;
    check_set checks;
    readback_set readbacks;
    bool checks_stopped_thread; // one of the driver's, perhaps: the run's times are not the
                                // program's
    bool was_started, has_folder;
} capture_result;

extern const schema capture_result_schema, captured_frame_schema, graphics_context_schema,
    check_set_schema, readback_set_schema;
// The part of a result that blame's document repeats.
extern const schema capture_outcome_schema;

// These take the number of a bit, and give NULL past the last.
const char *capture_check_name(unsigned bit);
const char *capture_readback_name(unsigned bit);

exit_status capture_status(const capture_result *result);
// Takes the reason.
void capture_fail(capture_result *result, result_status failure, char *reason);
void capture_warn(capture_result *result, const char *format, ...) PXI_PRINTF(2);
// Prints the API messages and the reasons for failing, and the warnings on standard error.
// `passed` is the command's verdict.
void capture_print_findings(capture_result *result, bool passed, FILE *stream);
