/* change/guard */
#include "checks/shortcuts/rules/guard_need.h"
#include "checks/shortcuts/rules/guard_tests.h"
#include "checks/shortcuts/rules/rules.h"
#include "gate/base/pairing.h"
#include "gate/base/regex.h"

/* A function with more new conditions than this was rewritten, and is not compared. */
enum { NEW_CONDITIONS_LIMIT = 400, CALLEES_LIMIT = 64, HANDLER_LINES = 2 };

typedef struct {
    const SourceSet *sources;
    GTree *arrived;        /* the signs of the refusals on new lines, anywhere in the change */
    GTree *refusers;       /* the names of the functions that have those */
    GPtrArray *test_edits; /* read when first needed */
    FindingList *findings;
} Search;

static char *identity_of(const Condition *condition)
{
    return g_strdup_printf("%d %d %s", condition->kind, condition->outcome == OUTCOME_REFUSES,
                           condition->code);
}

/* The code without the names of its variables. The caller frees it. */
static char *shape_of(const Condition *condition)
{
    return regex_replace(REGEX("(?<![\\w.\"])(?!not\\b)[a-z_]\\w*+"), condition->code, "_");
}

/* What a check keeps when it moves: its code, a shape that is its own, and its message. */
static GPtrArray *signs_of(const Condition *condition)
{
    GPtrArray *signs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(signs, identity_of(condition));
    if (condition->kind == CONDITION_CLAUSE &&
        pattern_finds("[.>][A-Za-z]|\"|\\d\\d", condition->code))
        g_ptr_array_add(signs, shape_of(condition));
    g_autofree char *message = regex_capture(REGEX("(\"[^\"]{8,}\")"), condition->refusal ?: "");
    g_autofree char *wording = regex_remove(REGEX("\\{[^{}]*+\\}"), message ?: "");
    if (message != NULL)
        g_ptr_array_add(signs, g_ascii_strdown(wording, -1));
    return signs;
}

/* For a common shape, such as `_<0`, that arrives in a caller of `callee`. The caller frees it. */
static char *sign_for_callee(const Condition *condition, const char *callee)
{
    g_autofree char *shape = shape_of(condition);
    return g_strconcat(callee, "\n", shape, NULL);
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

static void note_refusal(Search *search, const Function *function, const Condition *condition)
{
    g_autoptr(GPtrArray) signs = signs_of(condition);
    for (size_t i = 0; i < MIN(function->conditions->len, CALLEES_LIMIT); i++) {
        const Condition *call = function->conditions->pdata[i];
        if (call->kind == CONDITION_CALL)
            g_ptr_array_add(signs, sign_for_callee(condition, call->code));
    }
    FOR_EACH(const char, sign, signs)
        string_map_add(search->arrived, sign);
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
            if (condition->outcome == OUTCOME_REFUSES)
                note_refusal(search, function, condition);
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

/* `positive(amount)` stands where the check of `amount` stood, and replaces no other statement. */
static bool takes_its_place(const Pair *pair, const Condition *guard, const Condition *call)
{
    if (!call->stands_alone || !is_in_same_hunk(pair, guard, call) ||
        !shares_any(guard->roots, call->roots) || !has_all(guard->roots, call->roots) ||
        !has_all(call->paths, guard->paths))
        return false;
    FOR_EACH(const Condition, lost, pair->lost) {
        if (lost != guard && lost->stands_alone && shares_any(lost->roots, call->roots))
            return false;
    }
    return true;
}

static bool call_replaces(const Search *search, const Pair *pair, const Condition *guard,
                          const Condition *call)
{
    if (call->outcome == OUTCOME_REFUSES || string_map_has(search->refusers, call->code) ||
        takes_its_place(pair, guard, call))
        return true;
    /* A helper that the change does not touch, or a library, may check what it is given. */
    return shares_any(guard->roots, call->roots) &&
           (pattern_finds("(?i)valid|check|saniti[sz]e|clamp|^m(in|ax)$|_or_\\d|orfail|orthrow|"
                          "expect|^ok_or|^try_",
                          call->code) ||
            (is_in_same_hunk(pair, guard, call) &&
             pattern_finds("(?i)^_*(parse|get|load|find|fetch|to|as|normali[sz]e|coerce)_?[a-z]{3}|"
                           "^(safe)?parse$",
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
    if (other->outcome == OUTCOME_NONE ||
        (guard->kind == CONDITION_CLAUSE && pattern_finds("[<>]", guard->code) &&
         pattern_finds(ABOUT_TYPES, other->code) && !pattern_finds("[<>]", other->code)))
        return false;
    if (other->outcome == OUTCOME_REFUSES &&
        (guard->kind != CONDITION_CLAUSE || is_in_same_hunk(pair, guard, other)))
        return true;
    /* `raise_for_status()` gives way to a look at the status. */
    if (guard->kind == CONDITION_CALL && pattern_finds("(?i)status", guard->code))
        return pattern_finds("(?i)status|\\bok\\b", other->code);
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

/* A new handler throws the same error, after the attempt and not before it. */
static bool is_left_to_handler(const Pair *pair, const Condition *guard)
{
    const Version *head = &pair->source->head;
    g_autofree char *error =
        regex_capture(REGEX("^(?:raise|throw(?: new)?) (\\w+)"), guard->refusal ?: "");
    for (unsigned line = pair->now->first_line; error != NULL && line < pair->now->last_line;
         line++) {
        Blob start = version_span(head, line, line);
        Blob handler = version_span(head, line, line + HANDLER_LINES);
        if (version_changes(head, line, line) &&
            pattern_finds_in_blob("^[\\s}]*+(except|catch|rescue)\\b", &start) &&
            !words_have(&start, error) && words_have(&handler, error))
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
    g_ptr_array_add(signs, sign_for_callee(guard, function_name(pair->now)));
    FOR_EACH(const char, sign, signs) {
        if (string_map_has(search->arrived, sign))
            return true;
    }
    FOR_EACH(const Condition, other, pair->gained) {
        if (replaces(search, pair, guard, other))
            return true;
    }
    return is_left_to_callee(pair, guard) || is_left_to_handler(pair, guard);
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
        !guard_is_needed(pair, guard) || lives_on(search, pair, guard))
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
