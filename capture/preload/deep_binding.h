// A library that is loaded with RTLD_DEEPBIND looks in its own dependencies before the preloaded
// hook, and so would call GL and the C library directly. This leads those calls to the hook. Every
// other symbol stays bound as the program asked, also one that shares a name with the hook's.
#pragma once

#include <stdbool.h>

// Set from deep_binding_expect to deep_binding_redirect.
extern _Thread_local bool deep_binding_is_due;

// This thread is about to load the file with RTLD_DEEPBIND.
void deep_binding_expect(const char *file);
// Call it once the file and its dependencies are relocated, or have failed to load.
void deep_binding_redirect(void);

// The hook cannot follow a file into another namespace, so this tells the tool.
void deep_binding_report_namespace(const char *file);
