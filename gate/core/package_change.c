#include "gate/core/package_change.h"

#include "gate/base/formats/json_loop.h"
#include "gate/core/vocabulary.h"

const char *const package_move_names[] = {"changed",  "added",      "removed",
                                          "upgraded", "downgraded", NULL};

#define AT(member) offsetof(PackageChange, member)
static const struct {
    const char *key;
    size_t offset;
} texts[] = {
    {"ecosystem", AT(ecosystem)},
    {"name", AT(name)},
    {"path", AT(path)},
    {"from", AT(from)},
    {"to", AT(to)},
    {"via", AT(via)},
    {"move_to", AT(move_to)},
    {"imported_in", AT(imported_in)},
    {"import_names", AT(import_names)},
};

static char **text_of(const PackageChange *change, size_t index)
{
    return (char **)((char *)change + texts[index].offset);
}

static void change_free(void *data)
{
    PackageChange *change = data;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(*text_of(change, i));
    g_strfreev(change->added);
    g_strfreev(change->fixed);
    g_free(change);
}

PackageChanges *package_changes_new(void)
{
    PackageChanges *changes = g_new0(PackageChanges, 1);
    changes->list = g_ptr_array_new_with_free_func(change_free);
    return changes;
}

void package_changes_free(PackageChanges *changes)
{
    g_ptr_array_unref(changes->list);
    g_free(changes);
}

PackageChange *package_changes_add(PackageChanges *changes, const char *ecosystem, const char *name,
                                   const char *path)
{
    PackageChange *change = g_new(PackageChange, 1);
    *change = (PackageChange){g_strdup(ecosystem ?: ""), g_strdup(name ?: ""), g_strdup(path)};
    g_ptr_array_add(changes->list, change);
    return change;
}

bool package_change_has_advisories(const PackageChange *change)
{
    return !strings_empty((Strings)change->added) || !strings_empty((Strings)change->fixed);
}

PackageNews package_changes_news(const PackageChanges *changes)
{
    PackageNews news = {.downgraded = changes->indirect[MOVE_DOWNGRADED]};
    FOR_EACH(const PackageChange, change, changes->list) {
        bool adds = !strings_empty((Strings)change->added);
        bool is_downgrade = change->direct && change->move == MOVE_DOWNGRADED;
        news.with_advisories += adds;
        news.downgraded += is_downgrade;
        news.still_imported += change->move == MOVE_REMOVED && change->imported == IMPORTED_YES;
        news.is_cut = changes->list->len == PACKAGE_CHANGES_LIMIT && (adds || is_downgrade);
    }
    return news;
}

/* Lower comes first. */
static int rank(const PackageChange *change)
{
    const bool reasons[] = {
        change->direct && !strings_empty((Strings)change->added),
        change->direct && change->move == MOVE_DOWNGRADED,
        !strings_empty((Strings)change->added),
        change->direct && change->move == MOVE_ADDED,
        !strings_empty((Strings)change->fixed),
        change->direct && change->move == MOVE_REMOVED,
        change->direct,
        change->move == MOVE_DOWNGRADED,
    };
    int first = 0;
    while (first < (int)G_N_ELEMENTS(reasons) && !reasons[first])
        first++;
    return first;
}

static int compare_changes(const void *left_slot, const void *right_slot)
{
    const PackageChange *left = *(PackageChange *const *)left_slot;
    const PackageChange *right = *(PackageChange *const *)right_slot;
    const int orders[] = {
        rank(left) - rank(right),
        left->development_only - right->development_only,
        right->direct - left->direct,
        strcmp(left->name, right->name),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        if (orders[i] != 0)
            return orders[i];
    }
    return g_strcmp0(left->path, right->path);
}

void package_changes_settle(PackageChanges *changes)
{
    FOR_EACH(const PackageChange, change, changes->list)
        (*(change->direct ? &changes->direct : &changes->indirect[change->move]))++;
    g_ptr_array_sort(changes->list, compare_changes);
    g_ptr_array_set_size(changes->list, (int)MIN(changes->list->len, PACKAGE_CHANGES_LIMIT));
}

json_t *package_change_to_json(const PackageChange *change)
{
    json_t *json = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        json_put_text(json, texts[i].key, *text_of(change, i));
    json_put_text(json, "change", package_move_names[change->move]);
    json_put_bool(json, "direct", change->direct);
    if (change->development_only)
        json_put_bool(json, "development_only", true);
    if (change->has_other_imports)
        json_put_bool(json, "other_imports", true);
    if (change->imported != IMPORTED_UNKNOWN)
        json_put_bool(json, "imported", change->imported == IMPORTED_YES);
    json_put_strings(json, "advisories_added", (Strings)change->added);
    json_put_strings(json, "advisories_fixed", (Strings)change->fixed);
    return json;
}

json_t *package_changes_to_json(const PackageChanges *changes)
{
    json_t *list = json_array();
    FOR_EACH(const PackageChange, change, changes->list)
        json_array_append_new(list, package_change_to_json(change));
    json_t *indirect = json_object();
    for (PackageMove move = 0; move < MOVE_COUNT; move++) {
        if (changes->indirect[move] > 0)
            json_put_int(indirect, package_move_names[move], changes->indirect[move]);
    }
    return json_pack("{s:I,s:o,s:o}", "direct", (json_int_t)changes->direct, "indirect", indirect,
                     "changes", list);
}

static GStrv read_ids(const json_t *json, const char *key)
{
    const json_t *ids = json_object_get(json, key);
    size_t count = MIN(json_array_size(ids), PACKAGE_ADVISORIES_LIMIT);
    GStrv kept = count > 0 ? g_new0(char *, count + 1) : NULL;
    for (size_t i = 0; i < count; i++)
        kept[i] = text_clip(json_string_value(json_array_get(ids, i)) ?: "", PACKAGE_TEXT_LIMIT);
    return kept;
}

PackageChange *package_changes_add_from_json(PackageChanges *changes, const json_t *json)
{
    PackageChange *change = package_changes_add(changes, NULL, NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const char *text = json_get_text(json, texts[i].key);
        g_autofree char *clipped = text != NULL ? text_clip(text, PACKAGE_TEXT_LIMIT) : NULL;
        if (clipped != NULL)
            text_set(text_of(change, i), clipped);
    }
    int move = vocabulary_find(package_move_names, json_get_text(json, "change"));
    change->move = MAX(move, MOVE_CHANGED);
    change->direct = json_get_bool(json, "direct");
    change->development_only = json_get_bool(json, "development_only");
    change->has_other_imports = json_get_bool(json, "other_imports");
    if (json_is_boolean(json_object_get(json, "imported")))
        change->imported = json_get_bool(json, "imported") ? IMPORTED_YES : IMPORTED_NO;
    change->added = read_ids(json, "advisories_added");
    change->fixed = read_ids(json, "advisories_fixed");
    return change;
}

static unsigned read_total(const json_t *json, const char *key)
{
    return CLAMP(json_get_int(json, key), 0, G_MAXINT / MOVE_COUNT);
}

void package_changes_read(PackageChanges *changes, const json_t *json)
{
    g_ptr_array_set_size(changes->list, 0);
    FOR_EACH_ITEM(item, json_object_get(json, "changes")) {
        if (changes->list->len < PACKAGE_CHANGES_LIMIT)
            package_changes_add_from_json(changes, item);
    }
    changes->direct = read_total(json, "direct");
    for (PackageMove move = 0; move < MOVE_COUNT; move++)
        changes->indirect[move] =
            read_total(json_object_get(json, "indirect"), package_move_names[move]);
}
