#include "checks/secrets/leaks.h"

static void place_free(void *data)
{
    Place *place = data;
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

static Place *place_of(Leak *leak, const char *path, const ObjectId *commit,
                       const Sighting *sighting)
{
    const char *key = path != NULL ? path : "";
    Place *place = g_tree_lookup(leak->places, key);
    if (place == NULL) {
        place = g_new(Place, 1);
        *place = (Place){g_strdup(path), *commit, sighting};
        string_map_put(leak->places, key, place);
    }
    return place;
}

/* A file may hold a value many times. The map gives the sighting that speaks for each value. */
static GTree *gravest_by_value(const Sightings *sightings)
{
    GTree *gravest = string_map_new(NULL);
    FOR_EACH(Sighting, sighting, sightings) {
        const Sighting *held = g_tree_lookup(gravest, sighting->match.value);
        if (held == NULL || sighting_is_graver(sighting, held))
            string_map_put(gravest, sighting->match.value, sighting);
    }
    return gravest;
}

void leaks_note_added(Leaks *leaks, const Sightings *sightings, const char *path,
                      const ObjectId *commit)
{
    g_autoptr(GTree) gravest = gravest_by_value(sightings);
    FOR_EACH_NODE(node, gravest) {
        const Sighting *sighting = g_tree_node_value(node);
        Leak *leak = leak_of(leaks, sighting->match.value, commit);
        Place *place = place_of(leak, path, commit, sighting);
        place->mark = sighting->mark;
        if (sighting_is_graver(sighting, place->sighting)) {
            place->sighting = sighting;
            place->commit = *commit;
        }
    }
}

void leaks_note_at_head(Leaks *leaks, const Sightings *sightings, const char *path)
{
    g_autoptr(GTree) gravest = gravest_by_value(sightings);
    FOR_EACH_NODE(node, gravest) {
        const Sighting *sighting = g_tree_node_value(node);
        Leak *leak = leak_of(leaks, sighting->match.value, &(ObjectId){0});
        Place *place = place_of(leak, path, &leak->commit, sighting);
        bool loud = !match_is_note(&sighting->match);
        /* Pointing a password at localhost leaves the real host beside it in the history. */
        if (!loud && !match_is_note(&place->sighting->match))
            continue;
        place->sighting = sighting;
        place->mark = sighting->mark;
        place->commit = leak->commit;
        place->at_head = leak->at_head = true;
        leak->loud_at_head |= loud;
    }
}

void leaks_forget(Leaks *leaks, const Sightings *sightings)
{
    FOR_EACH(const Sighting, sighting, sightings)
        g_tree_remove(leaks, sighting->match.value);
}
