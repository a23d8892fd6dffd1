/* Rust's tests live in the modules that they test, and so move with them. `files` are the
 * ChangedFile from the base to the tested commit, without renames. */
#pragma once

#include "checks/tests/suites.h"

/* For a module that only one side has, its file on the other side under another name, or NULL. */
const TreeFile *rust_module_twin(const Change *change, const GPtrArray *files,
                                 const ChangedFile *file);

/* Whether a file of tests, such as `cart/tests.rs`, comes or goes with the module above it, which
 * cannot be built without it. */
bool rust_module_takes_along(const Change *change, const GPtrArray *files, const ChangedFile *file);

/* The sources that the change edits or adds, as it leaves them. */
typedef struct RustSources RustSources;
RustSources *rust_sources_new(const FoundSuite *suite, View *view, const GPtrArray *files);
void rust_sources_free(RustSources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RustSources, rust_sources_free)

/* Whether tests have left a file and none has come, and all stand unedited in the sources. */
bool rust_tests_only_moved(const RustSources *sources, const char *path, const char *before,
                           const char *after);
