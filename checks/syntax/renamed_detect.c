#include "checks/syntax/cache.h"
#include "checks/syntax/renamed_internal.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

/* In percent: how many of its words a renamed declaration keeps. */
enum { LIKENESS = 60, PERCENT = 100 };
enum { FILES_LIMIT = 2000, COMPARISONS_LIMIT = 10000 };
#define TEXT_LIMIT (1 * MIB)

/* One side of a changed file. */
typedef struct {
    const char *path;
    char *text;
    Outline *outline; /* NULL until it is needed */
    GTree *words;
} Source;

typedef struct {
    Source before, after;
} Versions;

static void source_clear(Source *source)
{
    g_free(source->text);
    g_clear_pointer(&source->outline, outline_unref);
    g_tree_unref(source->words);
}

static void versions_free(void *data)
{
    Versions *versions = data;
    source_clear(&versions->before);
    source_clear(&versions->after);
    g_free(versions);
}

static GTree *list_words(const char *text)
{
    GTree *words = string_map_new(NULL);
    regex_collect(REGEX("(\\w++)"), text, words);
    return words;
}

static Source source_load(View *view, const TreeFile *file)
{
    g_autoptr(Blob) blob = tree_file_is_regular(file)
                               ? text_decode_take(view_load(view, file, TEXT_LIMIT, NULL), NULL)
                               : NULL;
    char *text = blob != NULL ? g_strndup(blob->bytes, blob->size) : g_strdup("");
    return (Source){file->path ?: "", text, NULL, list_words(text)};
}

static const GPtrArray *items_of(Source *source)
{
    source->outline = source->outline ?: outline_cached(source->path, source->text);
    return source->outline->items;
}

static void map_add(GTree *map, const char *name, const char *word)
{
    if (!string_map_has(map, name))
        string_map_put(map, name, string_map_new(NULL));
    string_map_put(g_tree_lookup(map, name), word, NULL);
}

static void add_symbol(Renamed *renamed, const char *old, const char *new)
{
    map_add(renamed->maps[RENAMED_FORWARDS].symbols, old, new);
    map_add(renamed->maps[RENAMED_BACKWARDS].symbols, new, old);
}

static void add_route(NameMaps *maps, const char *name, const char *from, const char *to)
{
    FOR_EACH_MATCH(match, REGEX("\\w++"), from) {
        g_autofree char *part = g_match_info_fetch(match, 0);
        map_add(maps->left, name, part);
    }
    FOR_EACH_MATCH(match, REGEX("\\w++"), to) {
        g_autofree char *part = g_match_info_fetch(match, 0);
        map_add(maps->taken, name, part);
    }
}

/* The parts of a module's path, the last of which is its name. */
static GStrv module_parts(const char *path)
{
    g_autofree char *module = regex_remove(REGEX("(/(__init__|index|mod))?\\.\\w+$"), path);
    return g_strsplit(module, "/", -1);
}

/* Imports of a file name it, or in some languages only its folder. */
static void add_module_route(NameMaps *maps, GStrv parts, const char *from, const char *to)
{
    size_t count = g_strv_length(parts);
    for (size_t i = count - MIN(count, 2); i < count; i++) {
        g_autofree char *name = regex_capture(REGEX("(\\w+)\\W*$"), parts[i]);
        add_route(maps, name ?: "", from, to);
    }
}

static void add_module(Renamed *renamed, const char *from, const char *to)
{
    g_auto(GStrv) old = module_parts(from);
    g_auto(GStrv) new = module_parts(to);
    size_t old_count = g_strv_length(old);
    size_t new_count = g_strv_length(new);
    for (size_t i = 0; old_count == new_count && i < old_count; i++) {
        if (!text_equal(old[i], new[i]))
            add_symbol(renamed, old[i], new[i]);
    }
    add_module_route(&renamed->maps[RENAMED_FORWARDS], old, from, to);
    add_module_route(&renamed->maps[RENAMED_BACKWARDS], new, to, from);
}

static bool has_own_word(const Source *one, const Source *other)
{
    FOR_EACH_NODE(word, one->words) {
        if (!string_map_has(other->words, g_tree_node_key(word)))
            return true;
    }
    return false;
}

/* The declarations of `one` whose names `other` does not declare. */
static GPtrArray *list_own_items(Source *one, Source *other)
{
    g_autoptr(GTree) names = string_map_new(NULL);
    FOR_EACH(const Item, item, items_of(other))
        string_map_put(names, item->name, NULL);
    GPtrArray *own = g_ptr_array_new();
    FOR_EACH(Item, item, items_of(one)) {
        if (!item->is_test && regex_finds(REGEX("^\\w+$"), item->name) &&
            !string_map_has(names, item->name))
            g_ptr_array_add(own, item);
    }
    return own;
}

static GTree *words_of(const Item *item, const Source *source)
{
    g_autofree char *text = range_text(item->whole, source->text);
    GTree *words = list_words(text);
    g_tree_remove(words, item->name);
    return words;
}

static unsigned likeness(GTree *one, GTree *other)
{
    unsigned shared = string_map_count_shared(one, other);
    unsigned count = MAX(g_tree_nnodes(one), g_tree_nnodes(other));
    return count > 0 ? shared * PERCENT / count : PERCENT;
}

static void add_parameters(Renamed *renamed, const Item *old, const Item *new)
{
    for (size_t i = 0; old->parameters->len == new->parameters->len &&i < old->parameters->len;
         i++) {
        const Parameter *before = old->parameters->pdata[i];
        const Parameter *after = new->parameters->pdata[i];
        bool is_reordered = false;
        FOR_EACH(const Parameter, other, new->parameters)
            is_reordered |= text_equal(other->name, before->name);
        if (is_reordered || before->name == NULL || after->name == NULL)
            continue;
        map_add(renamed->maps[RENAMED_FORWARDS].parameters, before->name, after->name);
        map_add(renamed->maps[RENAMED_BACKWARDS].parameters, after->name, before->name);
    }
}

static void find_parameters(Renamed *renamed, Versions *file)
{
    g_autoptr(GTree) old = string_map_new(NULL);
    FOR_EACH(Item, item, items_of(&file->before))
        string_map_put(old, item->qualified, item);
    FOR_EACH(const Item, item, items_of(&file->after)) {
        const Item *before = g_tree_lookup(old, item->qualified);
        if (before != NULL && !item->is_test)
            add_parameters(renamed, before, item);
    }
}

/* Pairs each of `gone` with the likeliest of `added`, which it takes out of that list. */
static void pair_items(Renamed *renamed, const Versions *file, const GPtrArray *gone,
                       GPtrArray *added)
{
    if ((size_t)gone->len * added->len > COMPARISONS_LIMIT)
        return;
    g_autoptr(GPtrArray) added_words = g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref);
    FOR_EACH(const Item, item, added)
        g_ptr_array_add(added_words, words_of(item, &file->after));
    FOR_EACH(const Item, old, gone) {
        g_autoptr(GTree) words = words_of(old, &file->before);
        unsigned best = LIKENESS - 1;
        size_t chosen = added->len;
        for (size_t i = 0; i < added->len; i++) {
            const Item *new = added->pdata[i];
            unsigned found = likeness(words, added_words->pdata[i]);
            if (found > best && new->is_function == old->is_function) {
                best = found;
                chosen = i;
            }
        }
        if (chosen == added->len)
            continue;
        const Item *new = g_ptr_array_steal_index(added, chosen);
        g_ptr_array_remove_index(added_words, chosen);
        add_symbol(renamed, old->name, new->name);
        add_parameters(renamed, old, new);
    }
}

/* Maps each word to the first few Versions whose new text has it. */
static GTree *index_words(const GPtrArray *files)
{
    enum { FILES_PER_WORD = 16 };
    GTree *index = list_map_new();
    FOR_EACH(Versions, file, files) {
        FOR_EACH_NODE(word, file->after.words) {
            GPtrArray *users = list_map_at(index, g_tree_node_key(word));
            if (users->len < FILES_PER_WORD)
                g_ptr_array_add(users, file);
        }
    }
    return index;
}

/* The file that now declares what `item` was, or NULL. */
static const char *find_new_home(GTree *index, const Item *item)
{
    const GPtrArray *users = g_tree_lookup(index, item->name);
    FOR_EACH(Versions, file, users) {
        FOR_EACH(const Item, other, items_of(&file->after)) {
            if (text_equal(other->qualified, item->qualified))
                return file->after.path;
        }
    }
    return NULL;
}

static void find_symbols(Renamed *renamed, Versions *file, GTree *index)
{
    g_autoptr(GPtrArray) gone = list_own_items(&file->before, &file->after);
    g_autoptr(GPtrArray) added = list_own_items(&file->after, &file->before);
    g_autoptr(GPtrArray) unmoved = g_ptr_array_new();
    FOR_EACH(Item, item, gone) {
        const char *home = find_new_home(index, item);
        if (home == NULL) {
            g_ptr_array_add(unmoved, item);
            continue;
        }
        add_route(&renamed->maps[RENAMED_FORWARDS], item->name, file->before.path, home);
        add_route(&renamed->maps[RENAMED_BACKWARDS], item->name, home, file->before.path);
    }
    pair_items(renamed, file, unmoved, added);
    find_parameters(renamed, file);
}

static GTree *name_map_new(void)
{
    return string_map_new((GDestroyNotify)g_tree_unref);
}

Renamed *renamed_detect(View *view, const GPtrArray *files)
{
    Renamed *renamed = g_new(Renamed, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(renamed->maps); i++)
        renamed->maps[i] =
            (NameMaps){name_map_new(), name_map_new(), name_map_new(), name_map_new()};
    g_autoptr(GPtrArray) edited = g_ptr_array_new_with_free_func(versions_free);
    FOR_EACH(const ChangedFile, file, files) {
        if (language_for_imports(file->path) == NULL)
            continue;
        if (file->before.path != NULL && file->after.path != NULL &&
            !text_equal(file->before.path, file->after.path))
            add_module(renamed, file->before.path, file->after.path);
        if (edited->len == FILES_LIMIT || object_id_equal(&file->before.id, &file->after.id))
            continue;
        const Versions versions = {source_load(view, &file->before),
                                   source_load(view, &file->after)};
        g_ptr_array_add(edited, g_memdup2(&versions, sizeof versions));
    }
    g_autoptr(GTree) index = index_words(edited);
    FOR_EACH(Versions, file, edited) {
        if (has_own_word(&file->before, &file->after))
            find_symbols(renamed, file, index);
    }
    return renamed;
}

void renamed_free(Renamed *renamed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(renamed->maps); i++) {
        g_tree_unref(renamed->maps[i].symbols);
        g_tree_unref(renamed->maps[i].parameters);
        g_tree_unref(renamed->maps[i].left);
        g_tree_unref(renamed->maps[i].taken);
    }
    g_free(renamed);
}

bool renamed_is_empty(const Renamed *renamed)
{
    const NameMaps *maps = &renamed->maps[RENAMED_FORWARDS];
    return g_tree_nnodes(maps->symbols) + g_tree_nnodes(maps->parameters) +
               g_tree_nnodes(maps->left) ==
           0;
}
