// Command lines, as a POSIX shell reads them.
#pragma once

#include "base/error.h"
#include "inspector/support/string_list.h"

// Splits a command at spaces, with a shell's quotes and backslashes but none of its expansions.
// Refuses what only a shell could do, such as a pipe.
bool command_split(const char *line, string_list *words, pxi_error *error);

// The word as a shell must be given it, quoted only if need be. The caller frees it.
char *shell_quote(const char *word);

// Appends a space and the quoted word to a command line that is on the heap.
void command_line_add(char **line, const char *word);
void command_line_add_all(char **line, const string_list *words);
// The same with another way of quoting, which returns text to free.
void command_line_add_quoted(char **line, const char *word, char *(*quote)(const char *word));
// PREFIX NAME, with "--" between them if the name would look like an option. The caller frees it.
char *command_line_for(const char *prefix, const char *name);
