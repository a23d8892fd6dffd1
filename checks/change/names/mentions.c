#include "checks/change/names/mentions.h"

#include "gate/git/parallel_read.h"

enum { WORD_LIMIT = 256, FILTER_SIZE = 1 << 16 };

typedef struct {
    Mentions *mentions;
    const guint8 *filter; /* by hash: spares looking up nearly every word */
} Search;

typedef struct {
    const TreeFile *file;
    GHashTable *lists; /* those of the words that it has */
} Reading;

static void reading_free(void *data)
{
    g_clear_pointer(&((Reading *)data)->lists, g_hash_table_unref);
    g_free(data);
}

Mentions *mentions_new(void)
{
    return list_map_new();
}

/* The length of the word at the start of `text`. */
static size_t measure(const char *text, guint16 *hash)
{
    size_t length = 0;
    for (*hash = 0; g_ascii_isalnum(text[length]) || text[length] == '_' || (text[length] & 0x80);)
        *hash = *hash * 31 + (guchar)text[length++];
    return length;
}

/* A name such as `valid?` or `left-pad` is looked for by its first word. */
static char *key_of(const char *name)
{
    guint16 hash = 0;
    while (*name != '\0' && measure(name, &hash) == 0)
        name++;
    return g_strndup(name, measure(name, &hash));
}

void mentions_want(Mentions *mentions, const char *word)
{
    g_autofree char *key = key_of(word);
    list_map_at(mentions, key);
}

const GPtrArray *mentions_of(Mentions *mentions, const char *word)
{
    g_autofree char *key = key_of(word);
    return g_tree_lookup(mentions, key);
}

static void read_file(void *item, View *view, const void *data)
{
    Reading *reading = item;
    const Search *search = data;
    g_autofree char *text = project_text(view, reading->file);
    for (const char *at = text ?: ""; *at != '\0';) {
        guint16 hash = 0;
        size_t length = measure(at, &hash);
        if (length > 0 && length < WORD_LIMIT && search->filter[hash]) {
            g_autofree char *word = g_strndup(at, length);
            GPtrArray *list = g_tree_lookup(search->mentions, word);
            if (list != NULL && reading->lists == NULL)
                reading->lists = g_hash_table_new(NULL, NULL);
            if (list != NULL)
                g_hash_table_add(reading->lists, list);
        }
        at += MAX(length, 1);
    }
}

void mentions_find(Mentions *mentions, Codebase *codebase,
                   bool (*is_worth)(const TreeFile *file, const void *data), const void *data)
{
    if (g_tree_nnodes(mentions) == 0)
        return;
    if (g_tree_nnodes(mentions) == 0)
        return;
    g_autofree guint8 *filter = g_malloc0(FILTER_SIZE);
    FOR_EACH_NODE(node, mentions) {
        guint16 hash = 0;
        measure(g_tree_node_key(node), &hash);
        filter[hash] = true;
    }
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func(reading_free);
    const GPtrArray *files = codebase_files(codebase);
    FOR_EACH(const TreeFile, file, files) {
        if (tree_file_is_regular(file) && is_worth(file, data))
            g_ptr_array_add(readings, g_memdup2(&(Reading){file}, sizeof(Reading)));
    }
    view_read_in_parallel(codebase->input->view, readings, 0, read_file,
                          &(Search){mentions, filter});
    FOR_EACH(const Reading, reading, readings) {
        g_autoptr(GList) lists = reading->lists ? g_hash_table_get_keys(reading->lists) : NULL;
        for (const GList *list = lists; list != NULL; list = list->next)
            g_ptr_array_add(list->data, (void *)reading->file);
    }
}
