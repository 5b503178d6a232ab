// Copies what a reviewer needs into the results folder. What goes wrong becomes the result's error.
#pragma once

#include "inspector/compare/judge.h"

// As pair_compare_files(). A pair that fails by its pixels also gets its causes, its triage and the
// result's diff picture.
comparison *evidence_compare(const judge *self, test_result *result, const char *actual,
                             const char *golden, const rule *rule_used, pxi_error *error);

// Copies the image and its golden, either of which may be absent, and draws their difference.
void evidence_keep_images(const judge *self, test_result *result, const char *actual,
                          const rule *rule_used);
// The same with the path of an image that takes the place of a golden.
void evidence_keep_pair(const judge *self, test_result *result, const char *actual,
                        const char *golden, const rule *rule_used);
// Copies a file as the result's `role`, under `name` and with its own extension.
void evidence_keep_file(const judge *self, test_result *result, file_role role, const char *name,
                        const char *path);
// Fails the result as unstable unless two runs gave the same pixels, outside the rule's masks, and
// then keeps the image of the later run.
void evidence_compare_runs(const judge *self, test_result *result, const char *first,
                           const char *again, unsigned run, const rule *rule_used);

// Records what these goldens hold now, so that `approve` and `prune` can tell if they change.
void evidence_record_goldens(const judge *self, test_result *result, pxi_goldens goldens);
// Whether they are one path, in the same spelling or escaped and not.
bool golden_files_are_same(const char *first, const char *second);
// A golden that has only moved to its escaped path has not changed.
bool golden_is_as_recorded(const char *goldens_folder, const test_result *result, const char *file);
