/* Tells the diagnostics that a change brings from those that the base has too. */
#pragma once

#include "checks/lint/formats/diagnostic.h"
#include "checks/lint/results/sources.h"

typedef struct {
    const Diagnostic *diagnostic;
    SourcePlace place;
    char *stable_message;
    bool paired; /* the other side has it too */
} PlacedDiagnostic;

/* A GPtrArray that owns its PlacedDiagnostic, which borrow their diagnostics. */
typedef GPtrArray PlacedDiagnostics;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlacedDiagnostics, g_ptr_array_unref)
PlacedDiagnostics *diagnostics_place(const DiagnosticList *diagnostics, Sources *sources,
                                     SourceSide side);

/* Each of the base's pairs with at most one of the head's, so a second copy of an old problem is
 * new. What is left of the base's is tried again under the names that the change gives. */
void diagnostics_pair(PlacedDiagnostics *base, PlacedDiagnostics *head, Sources *sources);
