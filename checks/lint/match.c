#include "checks/lint/match.h"

static void sighting_free(void *data)
{
    Sighting *sighting = data;
    g_free(sighting->place.text);
    g_free(sighting->gist);
    g_free(sighting);
}

Sightings *sightings_of(const DiagnosticList *diagnostics, Sources *sources, SourceSide side)
{
    Sightings *sightings = g_ptr_array_new_with_free_func(sighting_free);
    FOR_EACH(const Diagnostic, diagnostic, diagnostics) {
        Sighting *sighting = g_new0(Sighting, 1);
        sighting->diagnostic = diagnostic;
        sighting->place = sources_locate(sources, side, diagnostic->path, diagnostic->line);
        sighting->gist = diagnostic_gist(diagnostic);
        g_ptr_array_add(sightings, sighting);
    }
    return sightings;
}

/* What two sightings of one rule must share to be the same fault, or NULL if this one cannot be
 * paired in this way. */
typedef char *(*Likeness)(const Sighting *it, SourceSide side);

static char *on_same_line(const Sighting *it, G_GNUC_UNUSED SourceSide side)
{
    if (it->place.hunk != 0)
        return NULL;
    return g_strdup_printf("%s\n%u\n%s", it->place.path, it->place.line, it->gist);
}

/* Messages quote types and names from elsewhere, which the change may have edited. */
static char *reworded(const Sighting *it, G_GNUC_UNUSED SourceSide side)
{
    if (it->place.hunk != 0 || it->diagnostic->column == 0 || text_empty(it->diagnostic->code))
        return NULL;
    return g_strdup_printf("%s\n%u\n%u", it->place.path, it->place.line, it->diagnostic->column);
}

static char *moved_within_file(const Sighting *it, G_GNUC_UNUSED SourceSide side)
{
    if (!it->place.changed)
        return NULL;
    return g_strdup_printf("%s\n%s\n%s", it->place.path, it->place.text, it->gist);
}

static char *in_same_edit(const Sighting *it, G_GNUC_UNUSED SourceSide side)
{
    if (it->place.hunk == 0)
        return NULL;
    return g_strdup_printf("%s\n%u\n%s", it->place.path, it->place.hunk, it->gist);
}

static char *moved_between_files(const Sighting *it, G_GNUC_UNUSED SourceSide side)
{
    return it->place.hunk != 0 ? g_strdup_printf("%s\n%s", it->place.text, it->gist) : NULL;
}

/* A fault of a whole file or block is pinned to its first or last line. It has wandered, and was
 * not mended, if the base's line is still there. */
static char *pinned_elsewhere(const Sighting *it, SourceSide side)
{
    if (!it->place.changed || (side == SOURCE_BEFORE && it->place.hunk != 0))
        return NULL;
    return g_strdup_printf("%s\n%s", it->place.path, it->gist);
}

/* The surest first. */
static const Likeness likenesses[] = {
    on_same_line, reworded, moved_within_file, in_same_edit, moved_between_files, pinned_elsewhere,
};

static char *key_of(const Sighting *sighting, SourceSide side, Likeness likeness)
{
    g_autofree char *shared = sighting->paired ? NULL : likeness(sighting, side);
    return shared != NULL ? g_strconcat(sighting->diagnostic->code, "\n", shared, NULL) : NULL;
}

static void pair_by(Sightings *base, Sightings *head, Likeness likeness)
{
    g_autoptr(GTree) waiting = string_map_new((GDestroyNotify)g_queue_free);
    FOR_EACH(Sighting, sighting, base) {
        g_autofree char *key = key_of(sighting, SOURCE_BEFORE, likeness);
        if (key == NULL)
            continue;
        if (!string_map_has(waiting, key))
            string_map_put(waiting, key, g_queue_new());
        g_queue_push_tail(g_tree_lookup(waiting, key), sighting);
    }
    FOR_EACH(Sighting, sighting, head) {
        g_autofree char *key = key_of(sighting, SOURCE_AFTER, likeness);
        GQueue *alike = key != NULL ? g_tree_lookup(waiting, key) : NULL;
        Sighting *old = alike != NULL ? g_queue_pop_head(alike) : NULL;
        if (old != NULL)
            old->paired = sighting->paired = true;
    }
}

void sightings_pair(Sightings *base, Sightings *head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(likenesses); i++)
        pair_by(base, head, likenesses[i]);
}
