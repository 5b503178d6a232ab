// Prints `--help` and `--version`, from the tables of commands, options and formats.
#pragma once

#include "inspector/cli/command.h"

void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const command *chosen);
void help_print_version(void);
