#include "checks/lint/results/pairing.h"

#include "gate/base/pairing.h"

static void placed_diagnostic_free(void *data)
{
    PlacedDiagnostic *placed = data;
    g_free(placed->place.text);
    g_free(placed->stable_message);
    g_free(placed);
}

PlacedDiagnostics *diagnostics_place(const DiagnosticList *diagnostics, Sources *sources,
                                     SourceSide side)
{
    PlacedDiagnostics *list = g_ptr_array_new_with_free_func(placed_diagnostic_free);
    FOR_EACH(const Diagnostic, diagnostic, diagnostics) {
        PlacedDiagnostic *placed = g_new0(PlacedDiagnostic, 1);
        placed->diagnostic = diagnostic;
        placed->place = sources_locate(sources, side, diagnostic->path, diagnostic->line);
        placed->stable_message = diagnostic_stable_message(diagnostic);
        g_ptr_array_add(list, placed);
    }
    return list;
}

/* What two diagnostics of one rule must share to be the same problem, or NULL if this one cannot be
 * paired in this way. */
typedef char *(*PairingKey)(const PlacedDiagnostic *it, SourceSide side);

static char *on_same_line(const PlacedDiagnostic *it, G_GNUC_UNUSED SourceSide side)
{
    if (it->place.hunk != 0)
        return NULL;
    return g_strdup_printf("%s\n%u\n%s", it->place.path, it->place.line, it->stable_message);
}

/* Messages quote types and names from elsewhere, which the change may have edited. */
static char *reworded(const PlacedDiagnostic *it, G_GNUC_UNUSED SourceSide side)
{
    if (it->place.hunk != 0 || it->diagnostic->column == 0 || text_empty(it->diagnostic->code))
        return NULL;
    return g_strdup_printf("%s\n%u\n%u", it->place.path, it->place.line, it->diagnostic->column);
}

static char *moved_within_file(const PlacedDiagnostic *it, G_GNUC_UNUSED SourceSide side)
{
    if (!it->place.changed)
        return NULL;
    return g_strdup_printf("%s\n%s\n%s", it->place.path, it->place.text, it->stable_message);
}

static char *in_same_edit(const PlacedDiagnostic *it, G_GNUC_UNUSED SourceSide side)
{
    if (it->place.hunk == 0)
        return NULL;
    return g_strdup_printf("%s\n%u\n%s", it->place.path, it->place.hunk, it->stable_message);
}

static char *moved_between_files(const PlacedDiagnostic *it, G_GNUC_UNUSED SourceSide side)
{
    return it->place.hunk != 0 ? g_strdup_printf("%s\n%s", it->place.text, it->stable_message)
                               : NULL;
}

/* A problem of a whole file or block is pinned to its first or last line. It has moved, and was
 * not fixed, if the base's line is still there. */
static char *pinned_elsewhere(const PlacedDiagnostic *it, SourceSide side)
{
    if (!it->place.changed || (side == SOURCE_BEFORE && it->place.hunk != 0))
        return NULL;
    return g_strdup_printf("%s\n%s", it->place.path, it->stable_message);
}

/* The surest first. */
static const PairingKey pairing_keys[] = {
    on_same_line, reworded, moved_within_file, in_same_edit, moved_between_files, pinned_elsewhere,
};

static char *key_of(const PlacedDiagnostic *placed, SourceSide side, PairingKey make_key)
{
    g_autofree char *shared = placed->paired ? NULL : make_key(placed, side);
    return shared != NULL ? g_strconcat(placed->diagnostic->code, "\n", shared, NULL) : NULL;
}

static void pair_by(PlacedDiagnostics *base, PlacedDiagnostics *head, PairingKey make_key)
{
    g_autoptr(Unpaired) unpaired = unpaired_new();
    FOR_EACH(PlacedDiagnostic, placed, base) {
        g_autofree char *key = key_of(placed, SOURCE_BEFORE, make_key);
        unpaired_add(unpaired, key, placed);
    }
    FOR_EACH(PlacedDiagnostic, placed, head) {
        g_autofree char *key = key_of(placed, SOURCE_AFTER, make_key);
        PlacedDiagnostic *old = unpaired_take(unpaired, key);
        if (old != NULL)
            old->paired = placed->paired = true;
    }
}

static bool any_unpaired(const PlacedDiagnostics *list)
{
    FOR_EACH(const PlacedDiagnostic, placed, list) {
        if (!placed->paired)
            return true;
    }
    return false;
}

static void follow_renames(PlacedDiagnostic *old, Sources *sources)
{
    Diagnostic renamed = *old->diagnostic;
    g_autofree char *message = sources_rename(sources, renamed.message);
    renamed.message = message;
    g_free(old->stable_message);
    g_free(old->place.text);
    old->stable_message = diagnostic_stable_message(&renamed);
    old->place.text = sources_renamed_line(sources, renamed.path, renamed.line);
}

void diagnostics_pair(PlacedDiagnostics *base, PlacedDiagnostics *head, Sources *sources)
{
    for (size_t i = 0; i < G_N_ELEMENTS(pairing_keys); i++)
        pair_by(base, head, pairing_keys[i]);
    if (!any_unpaired(head))
        return;
    FOR_EACH(PlacedDiagnostic, old, base) {
        if (!old->paired)
            follow_renames(old, sources);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pairing_keys); i++)
        pair_by(base, head, pairing_keys[i]);
}
