// What watching a program can find: messages from GL or Vulkan, memory errors, and frame costs.
#pragma once

#include "inspector/options/capture_options.h"
#include "inspector/options/profile_options.h"

// A place in a program's code.
typedef struct code_symbol {
    char *module, *offset;
    char *function, *file; // NULL where the module has no symbols, or libdw is not installed
    uint32_t line;
    bool has_line; // a compiler may give a line of 0
} code_symbol;

// One text from the driver or a validation layer, however often it came.
typedef struct api_message {
    message_type type;
    message_type kind; // the same, with all but errors and performance warnings as "other"
    char *text, *id;
    char *group; // the path of the debug groups that were open, or ""
    LIST_OF(code_symbol) backtrace;
    uint64_t count;
    uint64_t steady_count; // of those, how many came after a profile's warm-up
    uint32_t frame;        // in which it first came
    bool fails, allowed;
    bool has_backtrace, has_steady_count;
} api_message;
typedef LIST_OF(api_message) message_list;

typedef enum memory_tool {
    MEMORY_VALGRIND,
    MEMORY_ASAN,
    MEMORY_LSAN,
    MEMORY_UBSAN,
} memory_tool;

typedef enum memory_fault {
    FAULT_MEMORY_ERROR,
    FAULT_LEAK,
    FAULT_UNDEFINED_BEHAVIOUR,
} memory_fault;

typedef struct memory_finding {
    memory_tool tool;
    memory_fault kind;
    char *summary; // the first line of the text
    char *text;
} memory_finding;
typedef LIST_OF(memory_finding) memory_list;

// One limit of a budget, beside what the program came to.
typedef struct budget_check {
    budget_limit limit;
    bool passed;
    double allowed;
    double *measured; // NULL if it could not be measured
} budget_check;
typedef LIST_OF(budget_check) budget_check_list;

extern const schema code_symbol_schema, api_message_schema, memory_finding_schema,
    budget_check_schema;

// "draw_scene (scene.c:12)", or as much of that as is known. The caller frees it.
char *symbol_describe(const code_symbol *symbol);
// Whether the file is one of the libraries that the tool puts into a program. Accepts NULL.
static inline bool module_is_ours(const char *path)
{
    return path && strstr(path, "/libpixinspect-");
}
// NULL past the last kind.
const char *memory_fault_name(unsigned kind);
// Ends a line with the start of a message that fails nothing, and the number of others like it.
void note_print(FILE *stream, const char *text, size_t others);
// Prints the first few messages, those that fail the run first. If it `passed`, they take one line.
void messages_print(FILE *stream, const message_list *messages, bool passed);
