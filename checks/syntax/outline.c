#include "checks/syntax/outline.h"

#include "checks/syntax/outliner.h"
#include "gate/base/regex.h"

/* How much is read at once in search of tests that the first reading missed. */
#define RETRY_SIZE MIB

static void item_free(void *data)
{
    Item *item = data;
    FOR_EACH(Parameter, parameter, item->parameters) {
        g_free(parameter->name);
        g_free(parameter->type);
        g_free(parameter->default_value);
        g_free(parameter);
    }
    g_ptr_array_unref(item->parameters);
    g_ptr_array_unref(item->attributes);
    g_free(item->name);
    g_free(item->qualified);
    g_free(item->modifiers);
    g_free(item);
}

bool item_has_attribute(const Item *item, const char *pattern)
{
    FOR_EACH(const char, attribute, item->attributes) {
        if (pattern_finds(pattern, attribute))
            return true;
    }
    return false;
}

static void outline_clear(void *data)
{
    Outline *outline = data;
    GPtrArray *lists[] = {outline->items,    outline->functions, outline->tests,
                          outline->examples, outline->test_only, outline->modules,
                          outline->exports,  outline->imports};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_tree_unref(outline->function_names);
}

Outline *outline_ref(Outline *outline)
{
    return g_rc_box_acquire(outline);
}

void outline_unref(Outline *outline)
{
    g_rc_box_release_full(outline, outline_clear);
}

int item_compare_starts(const void *left, const void *right)
{
    size_t first = (*(Item *const *)left)->whole.start;
    size_t second = (*(Item *const *)right)->whole.start;
    return (first > second) - (first < second);
}

/* Sorts a list and drops each item that starts in an earlier one, as what was read twice does. */
static void keep_outermost(GPtrArray *list)
{
    g_ptr_array_sort(list, item_compare_starts);
    size_t kept = 0;
    FOR_EACH(Item, item, list) {
        if (kept == 0 || item->whole.start >= ((Item *)list->pdata[kept - 1])->whole.end)
            list->pdata[kept++] = item;
    }
    g_ptr_array_set_size(list, (int)kept);
}

static void list_exports(const Outliner *outliner)
{
    Outline *outline = outliner->outline;
    g_autoptr(GTree) listed = string_map_new(NULL);
    g_autoptr(GTree) declared = string_map_new(NULL);
    g_autoptr(GHashTable) mentions = g_hash_table_new(NULL, NULL);
    FOR_EACH(Item, item, outliner->listed) {
        string_map_put(listed, item->name, NULL);
        g_hash_table_add(mentions, item);
    }
    FOR_EACH(Item, item, outline->items) {
        if (g_hash_table_contains(mentions, item))
            continue;
        const Item *parent = item->parent;
        if (parent != NULL)
            item->is_public &= parent->is_public && !parent->is_function;
        else if (outliner->exports_only_listed || string_map_has(listed, item->name))
            item->is_public = string_map_has(listed, item->name);
        /* Functions can be overloaded. Anything else is declared by its first mention. */
        if (item->is_public && *item->name != '\0' &&
            (item->is_function || !string_map_has(declared, item->qualified))) {
            g_ptr_array_add(outline->exports, item);
            string_map_put(declared, item->qualified, NULL);
        }
    }
    FOR_EACH(Item, item, outliner->listed) {
        if (!string_map_has(declared, item->name))
            g_ptr_array_add(outline->exports, item);
    }
    g_ptr_array_sort(outline->exports, item_compare_starts);
}

/* Where the last line that may start a test is, among those that fit into one retry. */
static size_t end_of_retry(const GArray *starts, size_t index, size_t size)
{
    size_t limit = g_array_index(starts, size_t, index) + RETRY_SIZE;
    size_t last = index;
    while (last + 1 < starts->len && g_array_index(starts, size_t, last + 1) <= limit)
        last++;
    return size <= limit || last == index ? MIN(size, limit) : g_array_index(starts, size_t, last);
}

/* One construct that a grammar does not know can make an error of all that follows it. */
static void retry_tests(Outliner *outliner, const Language *language)
{
    const Blob *file = outliner->file;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GMatchInfo) match = NULL;
    regex_match_in(regex_constant(language->test_start), file->bytes, file->size, &match);
    for (int at; g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &at, NULL);
         regex_next(match))
        g_array_append_vals(starts, &(size_t){at}, 1);
    outliner->deadline = parser_deadline();
    Line line = {0};
    for (size_t i = 0; i < starts->len; i++) {
        size_t start = g_array_index(starts, size_t, i);
        if (outliner->unread[start] && parser_check_time(outliner->deadline, NULL)) {
            while (line.next <= start && text_next_line(file, &line))
                continue;
            /* Only its indentation still tells whether it stands inside something. */
            outliner->depth = line.start < file->bytes + start;
            outliner_read(outliner, language,
                          (Range){line.start - file->bytes, end_of_retry(starts, i, file->size)},
                          line.number);
        }
        outliner->outline->misses_tests |= outliner->unread[start];
    }
}

static void fill(Outline *outline, const Language *language, const Blob *text, const Syntax *parsed)
{
    g_autofree char *unread = g_malloc0(text->size + 1);
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    Outliner outliner = {outline, text, parser_deadline(), unread, listed};
    if (parsed != NULL)
        outliner_read_parsed(&outliner, parsed);
    else
        outliner_read(&outliner, language, (Range){0, text->size}, 1);
    FOR_EACH(Item, item, outline->items) {
        if (item->is_function && *item->name != '\0')
            g_ptr_array_add(outline->functions, item);
    }
    FOR_EACH(const Item, function, outline->functions)
        string_map_add(outline->function_names, function->name);
    list_exports(&outliner);
    guint imports = outline->imports->len;
    guint modules = outline->modules->len;
    if (outline->is_partial && language->test_start != NULL)
        retry_tests(&outliner, language);
    /* A retry lacks the context for anything but tests. */
    g_ptr_array_set_size(outline->imports, (int)imports);
    g_ptr_array_set_size(outline->modules, (int)modules);
    FOR_EACH(Item, item, outline->items) {
        if (item->is_test)
            g_ptr_array_add(outline->tests, item);
    }
    keep_outermost(outline->tests);
    keep_outermost(outline->examples);
    keep_outermost(outline->test_only);
}

static Outline *outline_new(void)
{
    Outline *outline = g_rc_box_new(Outline);
    *outline = (Outline){g_ptr_array_new_with_free_func(item_free),
                         g_ptr_array_new(),
                         g_ptr_array_new(),
                         g_ptr_array_new(),
                         g_ptr_array_new(),
                         g_ptr_array_new(),
                         g_ptr_array_new(),
                         imports_new(),
                         string_map_new(NULL)};
    return outline;
}

Outline *outline_read(const Language *language, const Blob *text)
{
    Outline *outline = outline_new();
    if (language != NULL)
        fill(outline, language, text, NULL);
    return outline;
}

Outline *outline_of_syntax(const Syntax *syntax)
{
    Outline *outline = outline_new();
    fill(outline, syntax->language, syntax->text, syntax);
    return outline;
}
