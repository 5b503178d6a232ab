// A command is one file, commands/NAME.c, that defines `const command NAME_command`.
#pragma once

#include "inspector/options/settings.h"
#include "inspector/support/exit_status.h"
#include "inspector/support/json.h"
#include "inspector/support/schema.h"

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
    const char *option_groups;
    int rank; // its place in the list of commands
    bool takes_program;

    // Adds its findings to `document`, whose "schema", "passed" and "error" main() looks after.
    // Sets *error with EXIT_ERROR. Must print nothing on standard output under --json.
    exit_status (*run)(const invocation *call, json_t *document, pxi_error *error);
    // Shows the document as text, unless --json is given. Also called after an error, if run()
    // added anything. May be NULL.
    void (*print)(const invocation *call, const json_t *document);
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

// Reads the words after the command's name. Release the invocation whatever this returns.
bool invocation_parse(invocation *call, const command *chosen, char **words, pxi_error *error);
void invocation_release(invocation *call);

void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const command *chosen);
