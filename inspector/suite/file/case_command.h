// What a case runs, with its placeholders filled in. `out` is the folder that {out} stands for, or
// NULL.
#pragma once

#include "inspector/support/support.h"

struct recipe;

typedef struct case_command {
    string_list wrapper;
    string_list subject;     // the program's words, the recording, or the patterns of the images
    string_list environment; // changes, as for environment_with()
} case_command;

case_command case_command_of(const struct recipe *made, const char *out);
void case_command_release(case_command *self);

// The caller frees the text of these two, which name a variable and never give its value.
// The command as someone would type it in the current directory, to run it in `folder`.
char *case_command_line(const struct recipe *made, const char *folder);
char *case_command_wrapper(const struct recipe *made);
