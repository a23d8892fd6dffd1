/* Takes credentials and personal data out of text that is about to be shown or kept. */
#pragma once

#include "gate/policy/policy.h"

/* Immutable once made, so threads may share one. */
typedef struct Scrubber Scrubber;

/* It removes every known format, the policy's patterns and `redact`, and the `literals` (the forge
 * token, say). `policy` must outlive it. */
Scrubber *scrubber_new(const Policy *policy, Strings literals);
void scrubber_free(Scrubber *scrubber);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scrubber, scrubber_free)

/* Whether the value of a variable passed by `sandbox.env` belongs among the literals. */
bool scrubber_variable_is_secret(const char *name, const char *value);

/* Appends the scrubbed bytes to `out`. Scrub before clipping: half a secret is not recognised. */
void scrubber_append(const Scrubber *scrubber, const char *bytes, size_t size, GString *out);

/* The same for output that arrives in pieces; a value split between two is still removed. */
typedef struct ScrubStream ScrubStream;
ScrubStream *scrub_stream_new(const Scrubber *scrubber);
void scrub_stream_feed(ScrubStream *stream, const char *bytes, size_t size, GString *out);
/* Appends what was held back. */
void scrub_stream_finish(ScrubStream *stream, GString *out);
void scrub_stream_free(ScrubStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScrubStream, scrub_stream_free)
