#include "checks/change/names/source.h"

enum { PARTNER_DISTANCE_LIMIT = 2048, LEAVES_A_LINE_LIMIT = 100 };

void source_free(Source *source)
{
    if (source == NULL)
        return;
    blob_free(source->text);
    g_array_unref(source->leaves);
    g_tree_unref(source->words);
    g_ptr_array_unref(source->imports);
    g_hash_table_unref(source->optional);
    g_hash_table_unref(source->conditional);
    g_ptr_array_unref(source->stars);
    g_tree_unref(source->by_local);
    g_clear_pointer(&source->outline, outline_unref);
    g_free(source);
}

const Outline *source_outline(Source *source)
{
    if (source->outline == NULL)
        source->outline = outline_read(language_of_path(source->text->path), source->text);
    return source->outline;
}

const Item *source_item_at(Source *source, const Leaf *leaf)
{
    const GPtrArray *items = source_outline(source)->items;
    size_t low = 0;
    for (size_t high = items->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (((const Item *)items->pdata[middle])->whole.start <= leaf->start)
            low = middle + 1;
        else
            high = middle;
    }
    const Item *item = low > 0 ? items->pdata[low - 1] : NULL;
    while (item != NULL && item->whole.end <= leaf->start)
        item = item->parent;
    return item;
}

bool source_relies_on(const Source *source, const char *name)
{
    const Word *word = source_word(source, name);
    FOR_EACH_LEAF(leaf, source, name) {
        if (leaf->is_read && !leaf->is_member)
            return word->bindings == 0 && !word->is_imported;
    }
    return false;
}

bool source_shadows(const Source *source, const char *name)
{
    const Word *word = source_word(source, name);
    /* `require` binds as any assignment does. */
    bool is_required = !word->is_imported && string_map_has(source->by_local, name);
    /* A type's name only looks bound where it annotates a parameter. */
    return !g_ascii_isupper(*name) && word->local_bindings > 0 && word->bindings > is_required;
}

bool source_is_minified(const Source *source)
{
    const GArray *leaves = source->leaves;
    return leaves->len / (g_array_index(leaves, Leaf, leaves->len - 2).line + 1) >
           LEAVES_A_LINE_LIMIT;
}

bool source_imports_package(const Source *source, const char *package)
{
    FOR_EACH(const Import, import, source != NULL ? source->imports : NULL) {
        if (g_str_has_prefix(import->module, package) &&
            strchr("./:", import->module[strlen(package)]) != NULL)
            return true;
    }
    return false;
}

const Word *source_word(const Source *source, const char *name)
{
    static const Word absent;
    return g_tree_lookup(source->words, name) ?: &absent;
}

Word *source_add_word(Source *source, const char *name)
{
    Word *word = g_tree_lookup(source->words, name);
    if (word == NULL)
        string_map_put(source->words, name, word = g_new0(Word, 1));
    return word;
}

const Leaf *source_leaf(const Source *source, uint32_t index)
{
    return index != 0 ? &g_array_index(source->leaves, Leaf, index) : NULL;
}

const Leaf *leaf_step(const Source *source, const Leaf *leaf, int steps)
{
    const Leaf *first = (const Leaf *)source->leaves->data;
    return first + CLAMP(leaf - first + steps, 0, (ptrdiff_t)source->leaves->len - 1);
}

bool leaf_is(const Source *source, const Leaf *leaf, int steps, const char *text)
{
    leaf = leaf_step(source, leaf, steps);
    return text != NULL && leaf->length == strlen(text) &&
           memcmp(source->text->bytes + leaf->start, text, leaf->length) == 0;
}

bool leaf_is_any(const Source *source, const Leaf *leaf, int steps, Strings texts)
{
    FOR_EACH_STRING(text, texts) {
        if (leaf_is(source, leaf, steps, text))
            return true;
    }
    return false;
}

char *leaf_text(const Source *source, const Leaf *leaf)
{
    return g_strndup(source->text->bytes + leaf->start, leaf->length);
}

const Leaf *leaf_partner(const Source *source, const Leaf *leaf)
{
    int step = leaf_is(source, leaf, 0, "(") - leaf_is(source, leaf, 0, ")");
    for (int i = 1; step != 0 && i < PARTNER_DISTANCE_LIMIT; i++) {
        const Leaf *other = leaf + (ptrdiff_t)i * step;
        if (other->depth < leaf->depth)
            break;
        if (other->depth == leaf->depth && leaf_is(source, other, 0, step > 0 ? ")" : "("))
            return other;
    }
    return NULL;
}
