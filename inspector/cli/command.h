// A command is one file, commands/NAME.c, that defines `const command NAME_command`.
#pragma once

#include "inspector/options/settings.h"

typedef struct invocation {
    settings options;
    char **operands; // the words that are not options; ends with NULL
    size_t operand_count;
    char **program; // the words after "--", if the command takes a program; else NULL
    bool json;      // --json was given
} invocation;

typedef struct command {
    const char *name;
    const char *summary;
    const char *usage;   // what follows the name; one line for each form
    const char *example; // whole command lines
    unsigned option_groups;
    int rank; // its place in the list of commands
    bool takes_program;
    // If set, says how many words at the end are operands, even if they look like options.
    size_t (*count_final_operands)(char *const *words, size_t count);

    // Under --json, adds its findings to `document` and prints nothing on standard output; main()
    // looks after "schema", "passed" and "error". Otherwise prints them. Sets *error with
    // EXIT_ERROR.
    exit_status (*run)(const invocation *call, json_t *document, pxi_error *error);
} command;

#define COMMAND(name) extern const command name##_command;
#include "commands.inc"
#undef COMMAND

// In order of rank; NULL past the last.
const command *command_at(size_t index);
const command *command_find(const char *name, pxi_error *error);
bool command_takes(const command *chosen, option_id id);

// Makes what a command found presentable. Under --json, adds its fields to the document and returns
// false. Otherwise returns true, for the command to print it as text.
bool command_present(const invocation *call, const schema *type, void *found, json_t *document);
