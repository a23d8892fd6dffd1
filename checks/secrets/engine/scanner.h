/* Finds credentials in bytes, and in what those bytes encode. */
#pragma once

#include "checks/secrets/formats/match.h"
#include "gate/policy/sections/secrets.h"

/* Once its patterns are added, threads may share one. */
typedef struct SecretScanner SecretScanner;

/* It knows the table and the policy's patterns. `settings` must outlive it. */
SecretScanner *scanner_new(const SecretSettings *settings);
void scanner_free(SecretScanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SecretScanner, scanner_free)

/* Adds a format of shape SHAPE_FREE or SHAPE_LITERAL. The pattern is copied. */
void scanner_add(SecretScanner *scanner, FormatShape shape, const char *pattern);

/* Appends every match, in no order and with overlaps; they borrow from the scanner. Fails if a
 * pattern gave up, and what the others found is still there. */
bool scanner_scan(const SecretScanner *scanner, const Blob *text, Matches *matches, GError **error);
