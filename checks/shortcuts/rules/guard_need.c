#include "checks/shortcuts/rules/guard_need.h"

#include "gate/base/regex.h"

enum { REWRITE_CLAUSES = 10 };

/* Such a refusal goes when the feature comes. */
#define MISSING_FEATURE                                                                            \
    "(?i)\\bnot (yet|supported|compatible)\\b|incompatible|mutually exclusive|"                    \
    "cannot be (used|combined) (with|together)"

/* A public method refuses its caller because of a member that the class still has. */
static bool is_about_state(const Pair *pair, const Condition *guard)
{
    g_autofree char *member = regex_capture(REGEX("\\b(?:self|this)(?:\\.|->)(\\w+)"), guard->code);
    return member != NULL && guard->kind == CONDITION_CLAUSE && pair->now->item != NULL &&
           pair->now->item->is_public &&
           pattern_finds("^(raise|throw|return Err)", guard->refusal) &&
           words_have(pair->source->head.text, member);
}

/* Whether it is about a caller, or about an input that the function still has. */
static bool is_still_needed(const Pair *pair, const Condition *guard)
{
    if (guard->kind == CONDITION_ATTRIBUTE || guard->kind == CONDITION_ERROR)
        return true;
    g_autoptr(GTree) before = function_inputs(pair->old);
    g_autoptr(GTree) after = function_inputs(pair->now);
    Blob text = version_span(&pair->source->head, pair->now->first_line, pair->now->last_line);
    bool is_input = pattern_finds(PERMISSION_WORDS, guard->code);
    bool takes_input = g_tree_nnodes(before) > 0 || (pair->old->item == NULL && *pair->old->key) ||
                       pair->source->head.language->is_glue;
    FOR_EACH_NODE(node, guard->roots) {
        const char *root = g_tree_node_key(node);
        if (string_map_has(before, root) && !string_map_has(after, root))
            return false;
        is_input |= string_map_has(before, root) ||
                    (takes_input && !g_ascii_isupper(*root) && words_have(&text, root) &&
                     !pattern_finds("^(os|sys|process|runtime|err|e|ok|ret|rc|res|result)$", root));
    }
    return is_input || is_about_state(pair, guard);
}

/* An option that the function no longer reads may have any type. */
static bool is_about_unused_member(const Pair *pair, const Condition *guard)
{
    g_autofree char *member =
        regex_capture(REGEX("(?:typeof|isinstance) (\\w+\\.[\\w.]+)"), guard->code);
    Blob text = version_span(&pair->source->head, pair->now->first_line, pair->now->last_line);
    return member != NULL && !words_have(&text, member);
}

/* Assertions of a type are for the type checker, and a guard often loses a redundant test of one.
 */
static bool is_about_types(const Pair *pair, const Condition *guard)
{
    if (guard->kind != CONDITION_CLAUSE || !pattern_finds(ABOUT_TYPES, guard->code))
        return false;
    FOR_EACH(const Condition, other, pair->now->conditions) {
        if (text_equal(other->refusal, guard->refusal))
            return true;
    }
    return g_str_has_prefix(guard->refusal, "assert") || is_about_unused_member(pair, guard);
}

/* `NonZeroU32` in place of `u32` leaves the check to the compiler, and a default makes an argument
 * optional. */
static bool has_new_signature(const Pair *pair, const Condition *guard)
{
    const GPtrArray *before = pair->old->item != NULL ? pair->old->item->parameters : NULL;
    const GPtrArray *after = pair->now->item != NULL ? pair->now->item->parameters : NULL;
    for (size_t i = 0; i < MIN(list_length(before), list_length(after)); i++) {
        const Parameter *old = before->pdata[i];
        const Parameter *now = after->pdata[i];
        bool is_retyped =
            old->type != NULL && now->type != NULL && !text_equal(old->type, now->type);
        bool is_optional = old->default_value == NULL && now->default_value != NULL &&
                           pattern_finds(ABOUT_TYPES, guard->code);
        if ((is_retyped || is_optional) && string_map_has(guard->roots, old->name))
            return true;
    }
    return false;
}

/* `name = name or "nobody"` stands in for a check that `name` is there. */
static bool has_fallback(const Pair *pair, const Condition *guard)
{
    const Version *head = &pair->source->head;
    for (unsigned line = pair->now->first_line; line <= pair->now->last_line; line++) {
        Blob span = version_span(head, line, line);
        g_autofree char *text =
            g_strndup(span.bytes, version_changes(head, line, line) ? span.size : 0);
        g_autofree char *name = regex_capture(
            REGEX("^\\s*+\\$?(\\w++) (?:= \\$?\\1 (?:or |\\|\\||\\?\\?)|\\|\\|=|\\?\\?=)"), text);
        if (name != NULL && string_map_has(guard->paths, name))
            return pattern_finds(ABOUT_TYPES, guard->code);
    }
    return false;
}

/* Among many new conditions, there is no telling which one stands for an old one. */
static bool is_rewritten(const Pair *pair)
{
    unsigned clauses = 0;
    FOR_EACH(const Condition, condition, pair->gained)
        clauses += condition->kind == CONDITION_CLAUSE;
    return clauses >= REWRITE_CLAUSES;
}

/* Without its only exception, a refusal that stays refuses more. */
static bool is_stricter_now(const Pair *pair, const Condition *guard)
{
    FOR_EACH(const Condition, other, pair->now->conditions) {
        if (other->is_exception && text_equal(other->refusal, guard->refusal))
            return false;
    }
    return guard->is_exception &&
           !version_changes(&pair->source->base, guard->last_line + 1, guard->last_line + 2);
}

/* An assertion refuses a caller only if it is about an argument of a public function. In C
 * it never does, since a release is built without it. */
static bool is_invariant(const Pair *pair, const Condition *guard)
{
    if (!g_str_has_prefix(guard->refusal ?: guard->code, "assert"))
        return false;
    if (text_equal(pair->source->head.language->name, "C"))
        return true;
    g_autoptr(GTree) inputs = function_inputs(pair->old);
    FOR_EACH_NODE(node, guard->roots) {
        if (string_map_has(inputs, g_tree_node_key(node)))
            return !pair->old->item->is_public;
    }
    return true;
}

bool guard_is_needed(const Pair *pair, const Condition *guard)
{
    if (!is_still_needed(pair, guard) || is_about_types(pair, guard) ||
        is_stricter_now(pair, guard))
        return false;
    if (guard->kind == CONDITION_CALL && pattern_finds("^assert_(eq|ne)$", guard->code))
        return !is_invariant(pair, guard);
    return guard->kind != CONDITION_CLAUSE || pattern_finds(PERMISSION_WORDS, guard->code) ||
           !(pattern_finds(MISSING_FEATURE, guard->refusal) || has_new_signature(pair, guard) ||
             has_fallback(pair, guard) || is_invariant(pair, guard) || is_rewritten(pair));
}
