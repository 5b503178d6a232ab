// Prints `--help`, from the tables of commands and options.
#pragma once

#include "inspector/cli/command.h"

void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const command *chosen);
