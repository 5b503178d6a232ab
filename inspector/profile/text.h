// A profile as text on standard output.
#pragma once

#include "inspector/support/json.h"

void profile_print(const json_t *document);

// Between the files that print its parts.
void profile_print_cpu(const json_t *cpu);
void profile_print_heading(const char *format, ...) PXI_PRINTF(1);
// A program's text, cut or padded to so many characters, without its control characters.
void profile_print_cell(const char *text, int width);
