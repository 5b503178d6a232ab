// A command is one file, commands/NAME.c, that defines `const command NAME_command`.
#pragma once

#include "inspector/options/settings.h"
#include "inspector/support/json.h"

// In rising order of precedence: the status of several checks is the largest.
typedef enum exit_status {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1,
    EXIT_ERROR = 2, // the check could not be made
} exit_status;

typedef struct invocation {
    settings options;
    char **operands; // the words that are not options; ends with NULL
    size_t operand_count;
    char **program; // the words after "--", if the command takes a program; else NULL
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

// Sets the error and gives EXIT_ERROR.
#define command_error(...) (pxi_error_set(__VA_ARGS__), EXIT_ERROR)

// In order of rank; NULL past the last.
const command *command_at(size_t index);
const command *command_find(const char *name, pxi_error *error);
bool command_takes(const command *chosen, option_id id);

// Reads the words after the command's name. Release the invocation whatever this returns.
bool invocation_parse(invocation *call, const command *chosen, char **words, pxi_error *error);
void invocation_release(invocation *call);

void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const command *chosen);
