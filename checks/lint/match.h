/* Tells the diagnostics that a change brings from those that the base has too. */
#pragma once

#include "checks/lint/diagnostic.h"
#include "checks/lint/sources.h"

typedef struct {
    const Diagnostic *diagnostic;
    SourcePlace place;
    char *gist;
    bool paired; /* the other side has it too */
} Sighting;

/* A GPtrArray that owns its sightings, which borrow their diagnostics. */
typedef GPtrArray Sightings;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sightings, g_ptr_array_unref)
Sightings *sightings_of(const DiagnosticList *diagnostics, Sources *sources, SourceSide side);

/* Each of the base's pairs with at most one of the head's, so a second copy of an old fault is new.
 */
void sightings_pair(Sightings *base, Sightings *head);
