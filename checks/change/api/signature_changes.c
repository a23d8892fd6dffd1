/* Which calls two versions of a function treat differently. */
#include "checks/change/api/signature.h"

enum { OVERLOADS_LIMIT = 64 };

static int find_slot(const Signature *signature, const char *name)
{
    for (guint i = 0; *name != '\0' && i < signature->slots->len; i++) {
        if (text_equal(((const Slot *)signature->slots->pdata[i])->name, name))
            return (int)i;
    }
    return -1;
}

static const Slot *slot_named(const Signature *signature, const char *name)
{
    int index = find_slot(signature, name);
    return index >= 0 ? signature->slots->pdata[index] : NULL;
}

/* Whether an argument at this position now goes to another parameter, and not just a renamed one.
 */
static bool has_moved(const Signature *old, const Signature *new, unsigned position)
{
    if (position >= old->positions || position >= new->positions)
        return false;
    const char *was = ((const Slot *)old->slots->pdata[position])->name;
    const char *is = ((const Slot *)new->slots->pdata[position])->name;
    return !text_equal(was, is) && *was != '_' && *is != '_' && *was != '\0' && *is != '\0' &&
           (find_slot(new, was) >= 0 || find_slot(old, is) >= 0);
}

static char *describe_slot(const char *lead, const Slot *slot, unsigned position)
{
    /* A pattern that takes an object apart is no name. */
    return strchr("{[(", *slot->name) == NULL
               ? g_strdup_printf("%s `%s`", lead, slot->name)
               : g_strdup_printf("%s at position %u", lead, position + 1);
}

static char *describe_loss(const Signature *old, const Signature *new)
{
    for (unsigned i = 0; i < old->slots->len; i++) {
        const Slot *was = old->slots->pdata[i];
        const Slot *is = *was->name != '\0' ? slot_named(new, was->name) : list_at(new->slots, i);
        bool lost_position =
            was->by_position && !was->is_idle && !new->has_rest &&new->positions < old->positions;
        bool lost_keyword = was->by_keyword && !new->has_keyword_rest && * was->name != '_';
        if (is == NULL && (lost_position || lost_keyword || has_moved(old, new, i)))
            return describe_slot("no longer has the parameter", was, i);
        if (is != NULL && lost_position && !is->by_position)
            return g_strdup_printf("now takes `%s` only by name", was->name);
        if (is != NULL && lost_keyword && !is->by_keyword)
            return g_strdup_printf("now takes `%s` only by position", was->name);
    }
    if ((old->has_keyword_rest && !new->has_keyword_rest) ||
        (old->has_rest && !new->has_rest &&new->positions <= old->positions))
        return g_strdup("no longer takes any further arguments");
    return NULL;
}

static char *describe_demand(const Signature *old, const Signature *new)
{
    for (unsigned i = 0; i < new->slots->len; i++) {
        const Slot *is = new->slots->pdata[i];
        const Slot *was = slot_named(old, is->name);
        if (was == NULL && is->by_position && i < old->positions && !has_moved(old, new, i))
            was = old->slots->pdata[i];
        if (is->is_required && was == NULL)
            return describe_slot("has a new required parameter", is, i);
        if (is->is_required && !was->is_required)
            return describe_slot("now requires the parameter", is, i);
    }
    return NULL;
}

static char *describe(const Signature *old, const Signature *new)
{
    char *what = describe_loss(old, new) ?: describe_demand(old, new);
    for (unsigned i = 0; what == NULL && i < old->positions; i++) {
        if (has_moved(old, new, i))
            what = g_strdup("takes its parameters in another order");
    }
    return what;
}

char *signatures_compare(const GPtrArray *before, const GPtrArray *after)
{
    if (before->len > OVERLOADS_LIMIT || after->len > OVERLOADS_LIMIT)
        return NULL;
    FOR_EACH(const Signature, old, before) {
        g_autofree char *what = NULL;
        for (guint i = 0; i < after->len && (i == 0 || what != NULL); i++) {
            g_free(what);
            what = describe(old, after->pdata[i]);
        }
        if (what != NULL)
            return before->len > after->len ? g_strdup("loses an overload")
                                            : g_steal_pointer(&what);
    }
    return NULL;
}

typedef struct {
    unsigned positions;
    GPtrArray *keywords;
    bool is_untouched;
} Call;

/* False if the arguments cannot be counted. */
static bool read_call(const Source *source, const Leaf *open, Call *call)
{
    const Dialect *dialect = source->dialect;
    const Leaf *close = leaf_is(source, open, 0, "(") ? leaf_partner(source, open) : NULL;
    const Leaf *first = open + 1;
    for (const Leaf *leaf = first; close != NULL && leaf <= close; leaf++) {
        if (leaf < close && (leaf->depth != open->depth || !leaf_is(source, leaf, 0, ",")))
            continue;
        if (leaf_is_any(source, first, 0, dialect->spreads) || leaf_is(source, leaf, -1, "...") ||
            (dialect->family == FAMILY_RUBY && leaf_is(source, first, 1, "=>")))
            return false;
        if (first < leaf && leaf_is(source, first, 1, dialect->keyword_sign))
            g_ptr_array_add(call->keywords, leaf_text(source, first));
        else
            call->positions += first < leaf;
        first = leaf + 1;
    }
    /* In Go, the results of one call can be all the arguments. */
    if (dialect->family == FAMILY_GO && call->positions == 1 && leaf_is(source, close, -1, ")"))
        return false;
    /* Kotlin may put its last argument after the parentheses. */
    return close != NULL && call->keywords->len <= PARAMETERS_LIMIT &&
           !(dialect->family == FAMILY_JVM && dialect->keyword_sign != NULL &&
             leaf_is(source, close, 1, "{"));
}

static bool accepts(const Signature *signature, const Call *call)
{
    unsigned missing = 0;
    for (unsigned i = MIN(call->positions, signature->positions); i < signature->slots->len; i++)
        missing += ((const Slot *)signature->slots->pdata[i])->is_required;
    FOR_EACH(const char, keyword, call->keywords) {
        int index = find_slot(signature, keyword);
        const Slot *slot = index >= 0 ? signature->slots->pdata[index] : NULL;
        if (slot == NULL || !slot->by_keyword) {
            if (!signature->has_keyword_rest)
                return false;
        } else if (slot->by_position && (unsigned)index < call->positions) {
            return false;
        } else {
            missing -= slot->is_required;
        }
    }
    return missing == 0 && (call->positions <= signature->positions || signature->has_rest);
}

static bool means_the_same(const Signature *old, const GPtrArray *after, const Call *call)
{
    FOR_EACH(const Signature, new, after) {
        bool is_same = accepts(new, call);
        for (unsigned i = 0; call->is_untouched && after->len == 1 && i < call->positions; i++)
            is_same &= !has_moved(old, new, i);
        if (is_same)
            return true;
    }
    return false;
}

bool signatures_break_call(const GPtrArray *before, const GPtrArray *after, const Source *source,
                           const Leaf *open, bool is_untouched)
{
    g_autoptr(GPtrArray) keywords = g_ptr_array_new_with_free_func(g_free);
    Call call = {0, keywords, is_untouched && before->len == 1};
    if (!read_call(source, open, &call))
        return false;
    FOR_EACH(const Signature, old, before) {
        if (accepts(old, &call) && !means_the_same(old, after, &call))
            return true;
    }
    return false;
}
