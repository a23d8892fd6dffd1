/* change/guard */
#include "checks/shortcuts/rules/guard_tests.h"
#include "checks/shortcuts/rules/rules.h"
#include "gate/base/pairing.h"
#include "gate/base/regex.h"

/* A function with more new conditions than this was rewritten, and is not compared. */
enum { NEW_CONDITIONS_LIMIT = 400, CALLEES_LIMIT = 64 };

#define ABOUT_TYPES                                                                                \
    "\\b(isinstance|typeof|instanceof|hasattr|callable|None|null|nil|NULL|undefined)\\b|"          \
    "isinstance|typeof|is_a\\?|^(!|not )\\w+$"

typedef struct {
    const SourceSet *sources;
    GTree *arrived;        /* the signs of the refusals on new lines, anywhere in the change */
    GTree *refusers;       /* the names of the functions that have those */
    GPtrArray *test_edits; /* read when first needed */
    FindingList *findings;
} Search;

/* One function on both sides. */
typedef struct {
    const Source *source;
    const Function *old, *now;
    GPtrArray *lost, *gained; /* the Condition that have no equal on the other side */
} Pair;

static char *identity_of(const Condition *condition)
{
    return g_strdup_printf("%d %d %s", condition->kind, condition->outcome == OUTCOME_REFUSES,
                           condition->code);
}

/* What a check keeps when it moves: its code, that without the variables' names, and its message.
 */
static GPtrArray *signs_of(const Condition *condition)
{
    GPtrArray *signs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(signs, identity_of(condition));
    if (condition->kind != CONDITION_CLAUSE)
        return signs;
    g_ptr_array_add(
        signs, regex_replace(REGEX("(?<![\\w.\"])(?!not\\b)[a-z_]\\w*+"), condition->code, "_"));
    if (!pattern_finds("[<>.\\d\"]", condition->code))
        g_ptr_array_set_size(signs, 1);
    g_autofree char *message = regex_capture(REGEX("(\"[^\"]{8,}\")"), condition->refusal ?: "");
    g_autofree char *wording = regex_remove(REGEX("\\{[^{}]*+\\}"), message ?: "");
    if (message != NULL)
        g_ptr_array_add(signs, g_ascii_strdown(wording, -1));
    return signs;
}

static GPtrArray *unmatched(const Function *function, const Function *other)
{
    g_autoptr(Unpaired) others = unpaired_new();
    FOR_EACH(Condition, condition, other != NULL ? other->conditions : NULL) {
        g_autofree char *identity = identity_of(condition);
        unpaired_add(others, identity, condition);
    }
    GPtrArray *left = g_ptr_array_new();
    FOR_EACH(Condition, condition, function->conditions) {
        g_autofree char *identity = identity_of(condition);
        if (unpaired_take(others, identity) == NULL)
            g_ptr_array_add(left, condition);
    }
    return left;
}

static void note_arrivals(Search *search, const Source *source)
{
    FOR_EACH(const Function, function, source->head.functions) {
        g_autoptr(GPtrArray) gained = unmatched(function, version_find(&source->base, function));
        FOR_EACH(const Condition, condition, gained) {
            if (condition->outcome < OUTCOME_LEAVES ||
                !version_changes(&source->head, condition->line, condition->last_line))
                continue;
            string_map_add(search->refusers, function_name(function));
            g_autoptr(GPtrArray) signs = signs_of(condition);
            FOR_EACH(const char, sign, condition->outcome == OUTCOME_REFUSES ? signs : NULL)
                string_map_add(search->arrived, sign);
        }
    }
}

static bool shares_any(GTree *left, GTree *right)
{
    FOR_EACH_NODE(node, left) {
        if (string_map_has(right, g_tree_node_key(node)))
            return true;
    }
    return false;
}

static bool has_all(GTree *whole, GTree *part)
{
    FOR_EACH_NODE(node, part) {
        if (!string_map_has(whole, g_tree_node_key(node)))
            return false;
    }
    return true;
}

static bool is_in_same_hunk(const Pair *pair, const Condition *guard, const Condition *other)
{
    unsigned hunk = hunks_find(pair->source->hunks, guard->line, true);
    return hunk != 0 && hunk == hunks_find(pair->source->hunks, other->line, false);
}

static bool call_replaces(const Search *search, const Pair *pair, const Condition *guard,
                          const Condition *call)
{
    if (call->outcome == OUTCOME_REFUSES || string_map_has(search->refusers, call->code))
        return true;
    /* A helper that the change does not touch, or a library, may check what it is given. */
    return shares_any(guard->roots, call->roots) &&
           (pattern_finds("(?i)valid|check|saniti[sz]e|clamp|^m(in|ax)$|_or_\\d|orfail|orthrow|"
                          "expect|^ok_or|^try_",
                          call->code) ||
            (is_in_same_hunk(pair, guard, call) &&
             pattern_finds("(?i)^_*(parse|get|load|find|fetch|to|as|normali[sz]e|coerce)_?[a-z]{3}",
                           call->code)));
}

static bool replaces(const Search *search, const Pair *pair, const Condition *guard,
                     const Condition *other)
{
    if (other->kind == CONDITION_CALL)
        return call_replaces(search, pair, guard, other);
    if (other->kind != CONDITION_CLAUSE)
        return other->outcome == OUTCOME_REFUSES &&
               (other->kind == CONDITION_ATTRIBUTE || is_in_same_hunk(pair, guard, other));
    if (other->outcome == OUTCOME_NONE)
        return false;
    if (other->outcome == OUTCOME_REFUSES &&
        (guard->kind != CONDITION_CLAUSE || is_in_same_hunk(pair, guard, other)))
        return true;
    if (other->outcome >= OUTCOME_LEAVES)
        return shares_any(guard->paths, other->paths) || shares_any(guard->roots, other->paths);
    return guard->kind == CONDITION_CLAUSE && has_all(other->paths, guard->paths) &&
           has_all(other->literals, guard->literals);
}

/* A function that it calls had the same check all along. */
static bool is_left_to_callee(const Pair *pair, const Condition *guard)
{
    const Version *head = &pair->source->head;
    g_autofree char *message = regex_capture(REGEX("\"([^\"]{8,})\""), guard->refusal ?: "");
    g_autofree char *scope = regex_remove(REGEX("[^.]*$"), pair->now->key);
    size_t asked = 0;
    FOR_EACH(const Condition, call, message != NULL ? pair->now->conditions : NULL) {
        if (call->kind != CONDITION_CALL || asked++ >= CALLEES_LIMIT)
            continue;
        g_autofree char *method = g_strconcat(scope, call->code, NULL);
        const Function *callee = list_at(
            g_tree_lookup(head->by_key, method) ?: g_tree_lookup(head->by_key, call->code), 0);
        if (callee == NULL || callee == pair->now)
            continue;
        Blob text = version_span(head, callee->first_line, callee->last_line);
        if (memmem(text.bytes, text.size, message, strlen(message)) != NULL)
            return true;
    }
    return false;
}

static bool is_ignored_now(const Pair *pair, const Condition *guard)
{
    FOR_EACH(const Condition, other, pair->gained) {
        if (other->kind == CONDITION_ERROR && other->outcome == OUTCOME_NONE &&
            text_equal(other->code, guard->code))
            return true;
    }
    return false;
}

static bool lives_on(const Search *search, const Pair *pair, const Condition *guard)
{
    if (guard->kind == CONDITION_ERROR)
        return !is_ignored_now(pair, guard);
    g_autoptr(GPtrArray) signs = signs_of(guard);
    FOR_EACH(const char, sign, signs) {
        if (string_map_has(search->arrived, sign))
            return true;
    }
    FOR_EACH(const Condition, other, pair->gained) {
        if (replaces(search, pair, guard, other))
            return true;
    }
    return is_left_to_callee(pair, guard);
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
    return is_input;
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
    return g_str_has_prefix(guard->refusal, "assert");
}

static void report(Search *search, const Pair *pair, const Condition *guard)
{
    const Source *source = pair->source;
    unsigned changed = guard->line;
    while (changed < guard->last_line && !version_changes(&source->base, changed, changed))
        changed++;
    unsigned hunk = hunks_find(source->hunks, changed, true);
    unsigned line = hunk != 0 ? g_array_index(source->hunks, Hunk, hunk - 1).new_start : 0;
    g_autofree char *who =
        *pair->now->key != '\0' ? g_strdup_printf("`%s`", pair->now->key) : g_strdup("This file");
    g_autofree char *what =
        guard->kind == CONDITION_CLAUSE
            ? g_strdup("makes a check that refused a caller or an input")
        : guard->kind == CONDITION_ERROR ? g_strdup_printf("checks the error of `%s`", guard->code)
        : guard->kind == CONDITION_CALL  ? g_strdup_printf("calls `%s`", guard->code)
                                         : g_strdup_printf("has `%s`", guard->code);
    Finding *finding = finding_add(search->findings, RULE_GUARD, SEVERITY_MEDIUM,
                                   "%s no longer %s, and no test of that changed", who, what);
    finding_place(finding, source->file->path,
                  CLAMP(line, pair->now->first_line, pair->now->last_line));
    finding_identify(finding, STRINGS(source->file->path, pair->now->key, guard->code));
    finding->excerpt = version_quote(&source->base, guard->line, guard->last_line, "- ");
    finding->excerpt_is_diff = true;
}

static bool is_gone(Search *search, const Pair *pair, const Condition *guard)
{
    if (guard->outcome != OUTCOME_REFUSES ||
        !version_touches(&pair->source->base, guard->line, guard->last_line) ||
        !is_still_needed(pair, guard) || is_about_types(pair, guard) ||
        lives_on(search, pair, guard))
        return false;
    if (search->test_edits == NULL)
        search->test_edits = test_edits_read(search->sources);
    return !test_edits_concern(search->test_edits, pair->old, guard);
}

/* A function is reported once. */
static void compare(Search *search, const Source *source, const Function *old)
{
    const Function *now = version_find(&source->head, old);
    if (now == NULL || !now->is_read || version_find(&source->base, now) != old)
        return;
    g_autoptr(GPtrArray) lost = unmatched(old, now);
    g_autoptr(GPtrArray) gained = unmatched(now, old);
    const Pair pair = {source, old, now, lost, gained};
    FOR_EACH(const Condition, guard, gained->len <= NEW_CONDITIONS_LIMIT ? lost : NULL) {
        if (is_gone(search, &pair, guard)) {
            report(search, &pair, guard);
            return;
        }
    }
}

void guards_report(const SourceSet *sources, FindingList *findings)
{
    g_autoptr(GTree) arrived = string_map_new(NULL);
    g_autoptr(GTree) refusers = string_map_new(NULL);
    Search search = {sources, arrived, refusers, NULL, findings};
    FOR_EACH(const Source, source, sources->product)
        note_arrivals(&search, source);
    FOR_EACH(const Source, source, sources->product) {
        FOR_EACH(const Function, old, source->base.functions) {
            if (old->is_read)
                compare(&search, source, old);
        }
    }
    g_clear_pointer(&search.test_edits, g_ptr_array_unref);
}
