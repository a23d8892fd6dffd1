/* Test runners shorten a long value to `head...tail`. What is left of a credential matches no
 * format and can still be most of it, so any such value that looks random is hidden. */
#pragma once

#include "checks/secrets/engine/scanner.h"

void shortened_find(const Blob *text, Matches *matches);
