#include "checks/secrets/history/leaks.h"

#include "checks/project/path_kind.h"

static void place_free(void *data)
{
    LeakPlace *place = data;
    g_free(place->path);
    g_free(place);
}

static void leak_free(void *data)
{
    Leak *leak = data;
    g_tree_unref(leak->places);
    g_free(leak);
}

Leaks *leaks_new(void)
{
    return string_map_new(leak_free);
}

static Leak *leak_of(Leaks *leaks, const char *value, const ObjectId *commit)
{
    Leak *leak = g_tree_lookup(leaks, value);
    if (leak == NULL) {
        leak = g_new(Leak, 1);
        *leak = (Leak){*commit, string_map_new(place_free)};
        string_map_put(leaks, value, leak);
    }
    return leak;
}

static LeakPlace *place_of(Leak *leak, const char *path, const ObjectId *commit,
                           const Occurrence *occurrence)
{
    const char *key = path != NULL ? path : "";
    LeakPlace *place = g_tree_lookup(leak->places, key);
    if (place == NULL) {
        place = g_new(LeakPlace, 1);
        *place = (LeakPlace){g_strdup(path), *commit, occurrence};
        string_map_put(leak->places, key, place);
    }
    return place;
}

static bool is_made_up(const SecretMatch *match, const char *path)
{
    return match->guessable && path != NULL &&
           (path_resembles_test(path) || path_is_documentation(path));
}

/* A file may hold a value many times. The map gives the occurrence that speaks for each value. */
static GTree *most_severe_by_value(const Occurrences *occurrences, const char *path)
{
    GTree *most_severe = string_map_new(NULL);
    FOR_EACH(Occurrence, occurrence, occurrences) {
        if (is_made_up(&occurrence->match, path))
            continue;
        const Occurrence *held = g_tree_lookup(most_severe, occurrence->match.value);
        if (held == NULL || occurrence_is_more_severe(occurrence, held))
            string_map_put(most_severe, occurrence->match.value, occurrence);
    }
    return most_severe;
}

void leaks_note_added(Leaks *leaks, const Occurrences *occurrences, const char *path,
                      const ObjectId *commit)
{
    g_autoptr(GTree) most_severe = most_severe_by_value(occurrences, path);
    FOR_EACH_NODE(node, most_severe) {
        const Occurrence *occurrence = g_tree_node_value(node);
        Leak *leak = leak_of(leaks, occurrence->match.value, commit);
        LeakPlace *place = place_of(leak, path, commit, occurrence);
        place->suppression = occurrence->suppression;
        if (occurrence_is_more_severe(occurrence, place->occurrence)) {
            place->occurrence = occurrence;
            place->commit = *commit;
        }
    }
}

void leaks_note_at_head(Leaks *leaks, const Occurrences *occurrences, const char *path)
{
    g_autoptr(GTree) most_severe = most_severe_by_value(occurrences, path);
    FOR_EACH_NODE(node, most_severe) {
        const Occurrence *occurrence = g_tree_node_value(node);
        Leak *leak = leak_of(leaks, occurrence->match.value, &(ObjectId){0});
        LeakPlace *place = place_of(leak, path, &leak->commit, occurrence);
        bool reportable = !match_is_note(&occurrence->match);
        /* Pointing a password at localhost leaves the real host beside it in the history. */
        if (!reportable && !match_is_note(&place->occurrence->match))
            continue;
        place->occurrence = occurrence;
        place->suppression = occurrence->suppression;
        place->commit = leak->commit;
        place->at_head = leak->at_head = true;
        leak->reportable_at_head |= reportable;
    }
}

void leaks_forget(Leaks *leaks, const Occurrences *occurrences)
{
    FOR_EACH(const Occurrence, occurrence, occurrences)
        g_tree_remove(leaks, occurrence->match.value);
}
