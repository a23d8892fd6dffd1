/* The code that instruments one file. A worker works it out, and the stage puts it in, leaving out
 * what did not compile. */
#pragma once

#include "gate/base/formats/json.h"

/* As JSON, a list of [offset, text, probe]. The probe of the runtime is 0. */
typedef struct {
    GArray *pieces;
    char *companion_name, *companion; /* a file that is to stand beside it, or NULL */
} Insertions;

/* Of two that go around the same bytes, the lesser is outside. */
typedef enum { LAYER_RUNTIME, LAYER_PROBE, LAYER_MUTANT } InsertionLayer;

Insertions *insertions_new(void);
void insertions_free(Insertions *insertions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Insertions, insertions_free)

/* Puts `before` at `start`, and `after`, which may be NULL, at `end`. */
void insertions_wrap(Insertions *insertions, size_t start, size_t end, const char *before,
                     const char *after, InsertionLayer layer, unsigned probe);
/* A part of the runtime. At the file's end it comes last, and elsewhere first. */
void insertions_add_runtime(Insertions *insertions, size_t at, size_t size, const char *text);

/* In the order of the file. `shift` is added to each offset. */
json_t *insertions_to_json(Insertions *insertions, size_t shift);

/* One list, which the caller owns, from two. What `outer` has is then always wanted, comes first,
 * and uses the runtime of `inner`, unless that is NULL. None of it may go around anything. */
json_t *insertions_join(const json_t *outer, const json_t *inner);

/* `text` with the insertions whose probes `is_wanted` takes, or NULL if they do not fit it. */
GString *insertions_apply(const json_t *list, const Blob *text,
                          bool (*is_wanted)(unsigned probe, void *data), void *data);
