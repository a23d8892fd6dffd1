/* Rust's tests live in the modules that they test, and so move with them. */
#pragma once

#include "checks/check.h"
#include "checks/tests/detect/suites.h"

/* What a change does to the sources. It borrows `files`, the ChangedFile from the base to the
 * tested commit, without renames. */
typedef struct RustSources RustSources;
RustSources *rust_sources_new(const FoundSuite *suite, const CheckInput *input,
                              const GPtrArray *files);
void rust_sources_free(RustSources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RustSources, rust_sources_free)

/* For a module that only one side has, its file on the other side under another name, or NULL. */
const TreeFile *rust_module_renamed(const RustSources *sources, const ChangedFile *file);

/* Whether a file of tests, such as `cart/tests.rs`, comes or goes with the module above it, which
 * cannot be built without it. */
bool rust_module_takes_along(const RustSources *sources, const ChangedFile *file);

/* Whether tests have left a file and none has come, and all stand unedited in the sources. */
bool rust_tests_only_moved(const RustSources *sources, const char *path, const char *before,
                           const char *after);
