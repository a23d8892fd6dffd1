/* JavaScript that a build wrote. */
#pragma once

#include "gate/base/text.h"

/* Whether it is minified or in `dist/`. It repeats the project's sources, with their libraries. */
bool file_is_bundle(const Blob *file);
