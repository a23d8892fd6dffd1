#include "checks/change/api/breaks.h"

#include "checks/change/api/offered.h"
#include "checks/change/api/signature.h"
#include "checks/change/names/classes.h"
#include "checks/change/names/modules.h"
#include "gate/base/parallel.h"
#include "gate/base/regex.h"

typedef struct {
    Codebase *codebase;
    Revision *revision;
    Outline *old;
    Source *source;        /* NULL if the file is deleted */
    GTree *before, *after; /* a qualified name, to its list of Item */
    GPtrArray *breaks;
    const char *default_name; /* of what a JavaScript module exports as a whole */
    bool makes_up_members;
} Comparison;

static void break_free(void *data)
{
    Break *broken = data;
    char *texts[] = {broken->module, broken->name, broken->owner, broken->shown, broken->what};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_clear_pointer(&broken->before, g_ptr_array_unref);
    g_clear_pointer(&broken->after, g_ptr_array_unref);
    g_free(broken);
}

char *break_keyword(const Break *broken)
{
    if (broken->kind != BREAK_MODULE && !broken->is_default)
        return g_strdup(broken->name);
    return regex_capture(REGEX("([^/.]*+)(?:/(?:index|__init__))?(?:\\.[^/]*+)?\\z"),
                         broken->module);
}

static GTree *by_qualified_name(const Outline *outline)
{
    GTree *map = list_map_new();
    FOR_EACH(Item, item, outline != NULL ? outline->items : NULL) {
        if (*item->name == '\0')
            continue;
        list_map_add(map, item->qualified, item);
    }
    return map;
}

static char *owner_of(const Item *item, Family family)
{
    if (item->parent == NULL)
        return family == FAMILY_GO ? regex_capture(REGEX("^(.+)\\."), item->qualified) : NULL;
    bool is_free = text_equal(item->parent->node_type, "mod_item") ||
                   (family == FAMILY_RUBY && g_ascii_isupper(*item->name));
    const Item *owner = *item->parent->name != '\0' ? item->parent : item->parent->parent;
    return is_free ? NULL : g_strdup(owner != NULL ? owner->name : "");
}

static bool is_constructor(const Item *item, const Dialect *dialect)
{
    return item->parent != NULL && item->is_function &&
           text_equal(item->name, dialect->constructor ?: item->parent->name);
}

static bool is_default_export(const Comparison *comparison, const Item *item)
{
    return item->parent == NULL && comparison->default_name != NULL &&
           strings_contain(STRINGS(comparison->default_name, "exports"), item->name);
}

static Break *add_break(const Comparison *comparison, BreakKind kind, const char *name)
{
    const ChangedFile *file = comparison->revision->file;
    const char *path = kind == BREAK_SIGNATURE ? file->path : file->before.path;
    const Break broken = {
        kind,           comparison->revision,   dialect_of(path), module_of_file(path),
        g_strdup(name), .shown = g_strdup(name)};
    g_ptr_array_add(comparison->breaks, g_memdup2(&broken, sizeof broken));
    return comparison->breaks->pdata[comparison->breaks->len - 1];
}

/* Where an old line is, or was taken out. */
static unsigned line_now(const Comparison *comparison, unsigned old_line)
{
    const Hunks *hunks = comparison->revision->hunks;
    unsigned number = hunks_find(hunks, old_line, true);
    if (comparison->source == NULL)
        return 0;
    const GArray *leaves = comparison->source->leaves;
    return MIN(number != 0 ? g_array_index(hunks, Hunk, number - 1).new_start
                           : hunks_follow_line(hunks, old_line),
               g_array_index(leaves, Leaf, leaves->len - 2).line);
}

static const Item *class_now(const Comparison *comparison, const Item *member)
{
    return member->parent != NULL
               ? list_at(g_tree_lookup(comparison->after, member->parent->qualified), 0)
               : NULL;
}

static Break *add_item_break(const Comparison *comparison, BreakKind kind, const Item *item)
{
    Break *broken = add_break(comparison, kind, item->name);
    Family family = broken->dialect->family;
    text_set(&broken->shown,
             text_equal(item->name, "exports") ? "module.exports" : item->qualified);
    broken->is_constructor = is_constructor(item, broken->dialect);
    if (broken->is_constructor)
        text_set(&broken->name, item->parent->name);
    else
        broken->owner = owner_of(item, family);
    broken->line = line_now(comparison, item->line);
    broken->is_function = item->is_function;
    broken->is_default =
        is_default_export(comparison, broken->is_constructor ? item->parent : item);
    broken->is_noted = item->is_public && (family != FAMILY_PYTHON || item->is_function ||
                                           g_ascii_isupper(*item->name));
    const Item *class = class_now(comparison, item);
    broken->may_inherit = class == NULL || class_has_bases(comparison->source, class) ||
                          family == FAMILY_RUST || family == FAMILY_C_SHARP ||
                          family == FAMILY_RUBY;
    g_autofree char *body = range_text(item->body, comparison->revision->before->bytes);
    g_autofree char *call = g_strconcat(".", item->name, "(", NULL);
    broken->is_forwarded = strstr(body, call) != NULL;
    return broken;
}

/* NULL if one of them cannot be read. */
static GPtrArray *signatures_of(const GPtrArray *items, const Blob *text, bool only_public)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)signature_free);
    FOR_EACH(const Item, item, items) {
        if (!item->is_function || (only_public && !item->is_public))
            continue;
        Signature *signature = signature_read(item, text);
        if (signature == NULL)
            return NULL;
        g_ptr_array_add(all, signature);
    }
    return all->len > 0 ? g_steal_pointer(&all) : NULL;
}

static void compare_signatures(const Comparison *comparison, const Item *item)
{
    const GPtrArray *items = g_tree_lookup(comparison->after, item->qualified);
    g_autoptr(GPtrArray) before = signatures_of(g_tree_lookup(comparison->before, item->qualified),
                                                comparison->revision->before, item->is_public);
    g_autoptr(GPtrArray) after = signatures_of(items, comparison->source->text, false);
    char *what = before != NULL && after != NULL ? signatures_compare(before, after) : NULL;
    if (what == NULL)
        return;
    Break *broken = add_item_break(comparison, BREAK_SIGNATURE, item);
    broken->what = what;
    broken->line = ((const Item *)items->pdata[0])->line;
    broken->before = g_steal_pointer(&before);
    broken->after = g_steal_pointer(&after);
}

/* By `attr_reader :name`, `alias name other` and the like. */
static bool ruby_may_define(const Source *source, const char *name)
{
    g_autofree char *symbol = g_strconcat(":", name, NULL);
    g_autofree char *alias = g_strconcat("alias ", name, " ", NULL);
    return strstr(source->text->bytes, symbol) != NULL ||
           strstr(source->text->bytes, alias) != NULL;
}

/* A Go type has the members of one that it embeds, or is an alias of. */
static bool embeds_another(const Comparison *comparison, const char *owner)
{
    const Item *type = list_at(g_tree_lookup(comparison->after, owner), 0);
    if (type == NULL || comparison->source->dialect->family != FAMILY_GO)
        return false;
    g_autofree char *text = range_text(type->whole, comparison->source->text->bytes);
    return regex_finds(REGEX("(?m)\\A(type )?\\w++ =|(^|[{;])[ \\t]*+\\*?[\\w.]++(\\[.*\\])?[ "
                             "\\t]*+([};`\\r]|//|$)"),
                       text);
}

/* Whether a member that is no longer written may still be there, or goes with its whole type. */
static bool member_may_remain(const Comparison *comparison, const Item *item, const char *owner)
{
    const Source *source = comparison->source;
    const Item *class = class_now(comparison, item);
    bool stands_apart = item->parent == NULL || text_equal(item->parent->node_type, "impl_item");
    if (embeds_another(comparison, owner))
        return true;
    if (stands_apart)
        return string_map_has(comparison->before, owner) &&
               !string_map_has(comparison->after, owner);
    if (source == NULL || class == NULL || !text_equal(class->node_type, item->parent->node_type))
        return true;
    bool is_value = !item->is_function || item_has_attribute(item, "property\\b") ||
                    regex_finds(REGEX("\\b[gs]et $"), item->modifiers);
    g_autofree char *property = regex_capture(REGEX("^[gs]et([A-Z]\\w*+)"), item->name);
    if (property != NULL && g_str_has_suffix(source->text->path, ".kt")) {
        *property = g_ascii_tolower(*property);
        if (source_word(source, property)->is_declared)
            return true;
    }
    g_autofree char *body = range_text(item->body, comparison->revision->before->bytes);
    return is_constructor(item, source->dialect) || g_str_has_prefix(item->name, "__") ||
           (is_value && source_word(source, item->name)->is_declared) ||
           (source->dialect->family == FAMILY_RUBY && ruby_may_define(source, item->name)) ||
           (source->has_errors && source_word(source, item->name)->first != 0) ||
           comparison->makes_up_members || item_has_attribute(item, "(?i)override") ||
           strstr(item->modifiers, "override") ||
           regex_finds(REGEX("\\bsuper\\b|\\bparent::"), body);
}

static bool is_gone(const Comparison *comparison, const Item *item)
{
    const char *path = comparison->revision->file->before.path;
    const Dialect *dialect = dialect_of(path);
    g_autofree char *owner = owner_of(item, dialect->family);
    if (owner == NULL && dialect->has_modules) {
        g_autofree char *module = module_of_file(path);
        bool stays = comparison->source != NULL &&
                     text_equal(path, comparison->source->text->path) &&
                     source_word(comparison->source, item->name)->is_provided;
        if (is_default_export(comparison, item))
            return comparison->source != NULL &&
                   module_provides(comparison->codebase, comparison->source->text->path,
                                   "default") == ANSWER_NO;
        return !stays && module_provides(comparison->codebase, module, item->name) == ANSWER_NO;
    }
    if (string_map_has(comparison->after, item->qualified))
        return false;
    const Source *source = comparison->source;
    if (owner != NULL)
        return !member_may_remain(comparison, item, owner);
    return source == NULL || (!source_word(source, item->name)->is_declared &&
                              !string_map_has(source->by_local, item->name));
}

/* Python's `__all__` and leading underscores hide a name only from a star import. */
static bool is_offered(const Item *item, Family family)
{
    const Item *outer = item->parent;
    return family == FAMILY_PYTHON && outer == NULL && !g_str_has_prefix(item->name, "__") &&
           !text_equal(item->name, "_");
}

static bool is_compared(const Item *item, const char *path)
{
    /* Preprocessor lines can make a local variable of C look like a global one. */
    if (g_str_has_suffix(path, ".c") && !item->is_function)
        return false;
    /* The members of a member's own type have no owner that a user could name. */
    if (item->parent != NULL && text_equal(item->parent->node_type, "property_signature"))
        return false;
    /* Python itself calls these, by position. */
    if (item->parent != NULL && dialect_of(path)->family == FAMILY_PYTHON &&
        regex_finds(REGEX("^__(?!(init|call|new)__)\\w+__\\z"), item->name))
        return false;
    return !item->is_test && !text_equal(item->node_type, "impl_item") &&
           regex_finds(REGEX("^[\\w$\\x80-\\xff]++[?!]?\\z"), item->name);
}

static void compare_item(const Comparison *comparison, const Item *item, GTree *seen)
{
    if (!is_compared(item, comparison->revision->before->path) ||
        !string_map_add(seen, item->qualified))
        return;
    if (is_gone(comparison, item))
        add_item_break(comparison, BREAK_NAME, item)->what =
            g_strdup(is_default_export(comparison, item) ? "is no longer the default export"
                                                         : "is removed or renamed");
    else if (comparison->source != NULL)
        compare_signatures(comparison, item);
}

/* A Python package offers what it imports from its own modules. */
static void compare_imports(const Comparison *comparison, GTree *seen)
{
    const char *path = comparison->revision->file->before.path;
    FOR_EACH(const Import, import, comparison->old->imports) {
        if (import->name == NULL || import->local == NULL || *import->local == '_' ||
            !string_map_add(seen, import->local) ||
            module_provides(comparison->codebase, path, import->local) != ANSWER_NO)
            continue;
        Break *broken = add_break(comparison, BREAK_NAME, import->local);
        broken->what = g_strdup("is no longer exported");
        broken->line = line_now(comparison, import->line);
        broken->is_noted = *import->module == '.';
    }
}

static bool is_module_lost(Codebase *codebase, const char *path)
{
    Family family = dialect_of(path)->family;
    if ((family != FAMILY_PYTHON && family != FAMILY_SCRIPT) || !codebase_lost(codebase, path))
        return false;
    g_autofree char *stem = regex_capture(REGEX("([^/]*?)(?:\\.d)?\\.\\w++\\z"), path);
    g_autofree char *relative = g_strconcat(family == FAMILY_PYTHON ? "." : "./", stem, NULL);
    return module_find(codebase, path, relative)->kind == MODULE_LOST;
}

/* NULL in other languages than JavaScript. */
static char *default_export_of(const Blob *text)
{
    if (dialect_of(text->path)->family != FAMILY_SCRIPT)
        return NULL;
    return regex_capture(REGEX("(?m)^(?:module\\.exports\\s*+=|export default)\\s*+(?:async )?"
                               "(?:function\\b\\*?|class\\b)?\\s*+([\\w$]++)"),
                         text->bytes)
               ?: g_strdup("exports");
}

static void compare(Comparison *comparison)
{
    const ChangedFile *file = comparison->revision->file;
    const char *path = file->before.path;
    const Dialect *dialect = dialect_of(path);
    if (is_module_lost(comparison->codebase, path)) {
        Break *broken = add_break(comparison, BREAK_MODULE, path);
        broken->what = g_strdup(file->after.mode == FILE_ABSENT ? "is deleted" : "has moved");
        broken->is_noted = comparison->old->exports->len > 0;
    } else if (dialect->has_modules && dialect->family != FAMILY_GO &&
               codebase_lost(comparison->codebase, path)) {
        return;
    }
    g_autoptr(GTree) before = comparison->before = by_qualified_name(comparison->old);
    g_autoptr(GTree) after = comparison->after =
        by_qualified_name(comparison->source != NULL ? source_outline(comparison->source) : NULL);
    g_autofree char *default_name = default_export_of(comparison->revision->before);
    comparison->default_name = default_name;
    comparison->makes_up_members =
        comparison->source != NULL &&
        pattern_finds_in_blob("\\b(lombok|__getattr__|__call|method_missing)\\b",
                              comparison->source->text);
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH(const Item, item, comparison->old->exports)
        compare_item(comparison, item, seen);
    FOR_EACH(const Item, item, comparison->old->items) {
        if (is_offered(item, dialect->family))
            compare_item(comparison, item, seen);
    }
    if (text_equal(path_name(path), "__init__.py"))
        compare_imports(comparison, seen);
}

static void read_outlines(size_t index, void *comparisons)
{
    Comparison *comparison = &g_array_index((GArray *)comparisons, Comparison, index);
    const Blob *before = comparison->revision->before;
    comparison->old = outline_read(language_of_path(before->path), before);
    if (comparison->source != NULL)
        source_outline(comparison->source);
}

/* Outlines are large, so only those that a break refers to are kept. */
static void compare_all(GArray *batch)
{
    parallel_for(batch->len, g_get_num_processors(), read_outlines, batch);
    for (guint i = 0; i < batch->len; i++) {
        Comparison *comparison = &g_array_index(batch, Comparison, i);
        guint known = comparison->breaks->len;
        compare(comparison);
        outline_unref(comparison->old);
        if (comparison->source != NULL && comparison->breaks->len == known)
            g_clear_pointer(&comparison->source->outline, outline_unref);
    }
    g_array_set_size(batch, 0);
}

GPtrArray *breaks_find(Codebase *codebase)
{
    enum { BATCH_SIZE = 256 };
    GPtrArray *breaks = g_ptr_array_new_with_free_func(break_free);
    g_autoptr(GArray) batch = g_array_new(FALSE, FALSE, sizeof(Comparison));
    FOR_EACH(Revision, revision, codebase->revisions) {
        if (!revision_may_break(codebase, revision))
            continue;
        Source *source = codebase_source(codebase, revision->file->path);
        if (source != NULL || revision->file->after.mode == FILE_ABSENT)
            g_array_append_vals(
                batch, &(Comparison){codebase, revision, NULL, source, .breaks = breaks}, 1);
        if (batch->len == BATCH_SIZE)
            compare_all(batch);
    }
    compare_all(batch);
    return breaks;
}
