#include "checks/lint/results/compare.h"

#include "checks/lint/results/fixes.h"
#include "checks/lint/results/layouts.h"
#include "checks/lint/results/pairing.h"
#include "checks/project/path_kind.h"
#include "gate/base/regex.h"

static void comparison_clear(LintComparison *comparison)
{
    g_free(comparison->not_run);
    json_decref(comparison->fixes);
    g_tree_unref(comparison->fixable);
    g_clear_pointer(&comparison->sources, sources_free);
    g_clear_pointer(&comparison->exemptions, exemptions_free);
    g_clear_pointer(&comparison->head, lint_outcome_free);
    g_clear_pointer(&comparison->base, lint_outcome_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LintComparison, comparison_clear)

static bool is_lenient(const LintComparison *comparison)
{
    return comparison->linter == NULL && comparison->origin != LINT_FROM_POLICY;
}

static LintOutcome *read_side(const LintComparison *comparison, const json_t *side,
                              const ObjectId *commit)
{
    const json_t *arguments = comparison->input->arguments;
    const LintOutput run = {
        .linter = comparison->linter,
        .format = comparison->format,
        .lenient = is_lenient(comparison),
        .has_report = json_get_bool(arguments, "has_report"),
        .dir = json_get_text(arguments, "dir"),
        .view = comparison->input->view,
        .commit = commit,
        .folder = json_get_text(side, "folder"),
        .workspace = json_get_text(side, "workspace"),
        .batches = json_get_int(side, "batches"),
    };
    LintOutcome *outcome = lint_outcome_read(&run);
    if (json_get_text(side, "limit") != NULL) {
        text_setf(&outcome->failure, "hit its `%s` limit", json_get_text(side, "limit"));
        outcome->output_unreadable = false;
    }
    return outcome;
}

static Finding *report_incomplete(LintComparison *comparison, const char *problem,
                                  const LintOutcome *outcome, const char *remedy)
{
    Finding *finding =
        finding_add_incomplete(comparison->findings, NULL, "`%s` %s", comparison->name, problem);
    const json_t *head = json_object_get(comparison->input->arguments, "head");
    const char *denial = json_get_text(head, "denial");
    text_set(&finding->excerpt, outcome != NULL ? outcome->output_tail : NULL);
    if (!text_empty(finding->excerpt))
        finding_set_cause(finding, STRINGS(problem, finding->excerpt), NULL);
    text_set(&finding->remedy, denial != NULL ? denial : remedy);
    comparison->complete = false;
    return finding;
}

/* ": `its last line`", or NULL. */
static char *last_words(const LintOutcome *outcome)
{
    enum { LIMIT = 160 };
    g_autofree char *line = regex_capture(REGEX("(?:^|\\n)([^\\n]++)\\z"), outcome->output_tail);
    if (line == NULL || outcome->failure == NULL || strlen(line) > LIMIT)
        return NULL;
    return g_strdup_printf(": `%s`", g_strdelimit(g_strstrip(line), "`", '\''));
}

/* An optional tool holds nothing, unless the change may be why it fails. */
static bool excuse(LintComparison *comparison, const char *problem)
{
    const LintOutcome *head = comparison->head;
    const LintOutcome *base = comparison->base;
    bool is_fair = head->missing || json_get_bool(comparison->input->arguments, "base_has_files");
    if (!comparison->optional || base == NULL || !is_fair ||
        !text_equal(base->failure, head->failure))
        return false;
    g_autofree char *words = last_words(base);
    comparison->not_run = head->missing ? g_strdup("not installed")
                                        : g_strconcat(problem, ", on the base too", words, NULL);
    comparison->complete = false;
    return true;
}

static void report_head_failure(LintComparison *comparison)
{
    const char *failure = comparison->head->failure;
    if (excuse(comparison, failure))
        return;
    const char *remedy = "Install what it needs, before gate runs or under `setup` in the policy, "
                         "or list the linters to run under `lint`.";
    bool on_base_too = comparison->base != NULL && text_equal(comparison->base->failure, failure);
    if (comparison->base != NULL && comparison->base->failure == NULL)
        remedy = "It works on the base, so this change is the cause.";
    if (comparison->linter == NULL && comparison->format == LINT_FORMAT_AUTO &&
        comparison->head->output_unreadable)
        remedy = "If its exit status alone is its answer, give it "
                 "`format: exit` in the policy.";
    g_autofree char *problem = g_strconcat(failure, on_base_too ? ", on the base too" : "", NULL);
    report_incomplete(comparison, problem, comparison->head, remedy);
}

static bool starts_to_fail(const LintComparison *comparison)
{
    return comparison->head->status != 0 && comparison->base != NULL &&
           comparison->base->status == 0;
}

static bool has_errors(const LintOutcome *outcome)
{
    FOR_EACH(const Diagnostic, diagnostic, outcome->diagnostics) {
        if (diagnostic->severity == LINT_ERROR)
            return true;
    }
    return false;
}

static char *rule_in_file(const PlacedDiagnostic *placed)
{
    return g_strconcat(placed->diagnostic->code, " ", placed->diagnostic->path, NULL);
}

/* How many old findings each rule has in each file. */
static GTree *count_old(const PlacedDiagnostics *after)
{
    GTree *counts = string_map_new(NULL);
    FOR_EACH(const PlacedDiagnostic, placed, after) {
        if (!placed->paired || text_empty(placed->diagnostic->code))
            continue;
        g_autofree char *key = rule_in_file(placed);
        string_map_tally(counts, key);
    }
    return counts;
}

/* A project does not live with a red check. More likely, this is another version of the linter
 * than its own, or one that lacks a plugin. */
static bool is_often_broken(const LintComparison *comparison, GTree *old,
                            const PlacedDiagnostic *placed)
{
    enum { OFTEN = 5 };
    g_autofree char *key = rule_in_file(placed);
    return (comparison->origin != LINT_FROM_POLICY || comparison->optional) &&
           GPOINTER_TO_SIZE(g_tree_lookup(old, key)) >= OFTEN;
}

static void report_new(LintComparison *comparison, const PlacedDiagnostic *placed, GTree *old)
{
    const Diagnostic *diagnostic = placed->diagnostic;
    Severity severity = diagnostic->severity;
    if (severity == LINT_WARNING && comparison->warnings_fail)
        severity = LINT_ERROR;
    if (severity == LINT_ERROR && comparison->is_disregarded && !diagnostic->fatal)
        severity = LINT_WARNING;
    if (++comparison->new_count > LINT_FINDING_LIMIT) {
        comparison->worst_unlisted = MIN(comparison->worst_unlisted, severity);
        return;
    }
    g_autofree char *message = diagnostic_describe(diagnostic);
    Finding *finding = comparison_add(comparison, severity, message);
    finding_place(finding, diagnostic->path,
                  sources_head_line(comparison->sources, diagnostic->path, diagnostic->line));
    finding_identify(finding, STRINGS(placed->place.path, diagnostic->code, placed->stable_message,
                                      placed->place.text));
    finding_set_cause(
        finding,
        STRINGS(diagnostic->code, text_empty(diagnostic->code) ? placed->stable_message : ""),
        NULL);
    text_set(&finding->code, text_empty(diagnostic->code) ? NULL : diagnostic->code);
    fixes_note(comparison, diagnostic);
    if (comparison->base_failure != NULL && !placed->place.added)
        finding->confidence = CONFIDENCE_DOUBTFUL;
    /* Detection sees the linter's settings, not which folders the project runs it on. */
    if (comparison->origin >= LINT_FROM_SETTINGS && diagnostic->path != NULL &&
        path_is_peripheral(diagnostic->path))
        finding_doubt(finding, "If the project does not lint this folder, list the "
                               "folder under `paths.ignore` in the policy.");
    if (severity == LINT_ERROR && is_often_broken(comparison, old, placed)) {
        g_autofree char *remedy = g_strdup_printf(
            "This file already breaks the rule often. Check that `%s` has the version and "
            "plugins that the project uses. To enforce it, require it under `lint` in the "
            "policy.",
            comparison->name);
        finding_doubt(finding, remedy);
    }
    if (diagnostic->doubtful)
        finding_doubt(finding, "If the linter only lacks a dependency or build "
                               "settings, provide them under `setup` in the policy.");
    if (comparison->is_disregarded && !diagnostic->fatal)
        text_setf(&finding->remedy,
                  "Your CI does not run `%s`, and the base does not pass it. To require it for "
                  "new code, list it under `lint` in the policy.",
                  comparison->name);
}

/* A linter that is given files also reports on what they import. The base's run need not reach
 * those files, so their old problems would look new. */
static bool concerns_change(LintComparison *comparison, const PlacedDiagnostic *placed)
{
    const char *path = placed->diagnostic->path;
    if (path == NULL)
        return true;
    bool only_changed =
        comparison->linter != NULL && json_get_bool(comparison->input->arguments, "takes_files");
    const json_t *importers = json_object_get(comparison->input->arguments, "importers");
    return (placed->place.changed || !only_changed || json_get_bool(importers, path)) &&
           !exemptions_cover(comparison->exemptions, path);
}

static bool stopped_early(const LintOutcome *outcome)
{
    FOR_EACH(const Diagnostic, diagnostic, outcome->diagnostics) {
        if (diagnostic->fatal)
            return true;
    }
    return false;
}

static void report_fatal(LintComparison *comparison, const Diagnostic *fatal)
{
    g_autofree char *problem = g_strconcat("could not check everything: ", fatal->message, NULL);
    if (comparison->base != NULL && stopped_early(comparison->base) && excuse(comparison, problem))
        return;
    Finding *finding = report_incomplete(comparison, problem, NULL,
                                         "If the linter only lacks a dependency or build "
                                         "settings, provide them under `setup` in the policy.");
    finding_place(finding, fatal->path,
                  sources_head_line(comparison->sources, fatal->path, fatal->line));
}

static void compare_diagnostics(LintComparison *comparison)
{
    const LintOutcome *base = comparison->base;
    g_autoptr(PlacedDiagnostics) before = diagnostics_place(base != NULL ? base->diagnostics : NULL,
                                                            comparison->sources, SOURCE_BEFORE);
    g_autoptr(PlacedDiagnostics) after =
        diagnostics_place(comparison->head->diagnostics, comparison->sources, SOURCE_AFTER);
    diagnostics_pair(before, after, comparison->sources);
    g_autoptr(GTree) old = count_old(after);
    const Diagnostic *unreported_fatal = NULL;
    FOR_EACH(const PlacedDiagnostic, placed, after) {
        bool concerned = concerns_change(comparison, placed);
        bool unsure = comparison->base_failure != NULL && placed->place.hunk == 0;
        if (concerned && placed->paired)
            comparison->old_count++;
        else if (concerned && unsure)
            comparison->unsure_count++;
        else if (concerned)
            report_new(comparison, placed, old);
        if (unreported_fatal == NULL && (placed->paired || !concerned) && placed->diagnostic->fatal)
            unreported_fatal = placed->diagnostic;
    }
    if (unreported_fatal != NULL)
        report_fatal(comparison, unreported_fatal);
}

static void report_leftovers(LintComparison *comparison)
{
    if (comparison->unsure_count > 0 && comparison->not_run == NULL) {
        g_autofree char *problem = g_strdup_printf(
            "%s on the base, so %zu finding%s off the changed lines may be old or new",
            comparison->base_failure, comparison->unsure_count, plural(comparison->unsure_count));
        report_incomplete(comparison, problem, comparison->base,
                          "Make it run on the base, in a change of its own; until then, a reviewer "
                          "has to tell which findings are new.");
    }
    if (comparison->new_count > LINT_FINDING_LIMIT) {
        g_autofree char *message = g_strdup_printf("%zu more new findings are not listed",
                                                   comparison->new_count - LINT_FINDING_LIMIT);
        comparison_add(comparison, comparison->worst_unlisted, message)->stands_for =
            comparison->new_count - LINT_FINDING_LIMIT;
    }
}

/* A command that fails may have more to say than the old findings that it shows. */
static void check_failed_command(LintComparison *comparison)
{
    const LintOutcome *base = comparison->base;
    if (!comparison->complete || comparison->new_count > 0 || comparison->head->status == 0 ||
        (comparison->linter != NULL && comparison->origin != LINT_FROM_TEST_SCRIPT))
        return;
    if (base != NULL && base->status == 0)
        report_incomplete(comparison,
                          "fails here and passes on the base, with no new finding to show why",
                          comparison->head, NULL);
    else if (json_get_bool(comparison->input->arguments, "chains"))
        report_incomplete(comparison,
                          "fails on old findings, so what follows `&&` may not have run", NULL,
                          "List the linters one by one under `lint` in the policy.");
}

static void compare_statuses(LintComparison *comparison)
{
    const LintOutcome *base = comparison->base;
    if (comparison->head->status == 0 || comparison->head->failure != NULL)
        return;
    if (base != NULL && (base->status != 0 || base->failure != NULL)) {
        if (excuse(comparison, "fails"))
            return;
        report_incomplete(comparison,
                          "fails on the base too, so its exit status says nothing of this change",
                          comparison->head,
                          "Make it pass on the base, or have it report `sarif` or `gnu` findings.");
        return;
    }
    g_autofree char *message =
        g_strdup_printf("`%s` fails here (exit status %d) and not on the base", comparison->name,
                        comparison->head->status);
    text_set(&comparison_add(comparison, LINT_ERROR, message)->excerpt,
             comparison->head->output_tail);
    comparison->new_count++;
}

/* With an error that no missing dependency explains. */
static bool fails_on_its_own(const LintOutcome *outcome)
{
    FOR_EACH(const Diagnostic, diagnostic, outcome->diagnostics) {
        if (diagnostic->severity == LINT_ERROR && !diagnostic->doubtful)
            return true;
    }
    return false;
}

static bool comparison_start(LintComparison *comparison, GError **error)
{
    const CheckInput *input = comparison->input;
    ObjectId tested = {0};
    object_id_parse(&tested, json_get_text(input->arguments, "tested"));
    ObjectId fixed = {0};
    object_id_parse(&fixed, json_get_text(input->arguments, "fixed"));
    if ((comparison->sources = sources_open(input, &tested, &fixed, error)) == NULL ||
        (comparison->exemptions = exemptions_load(input, error)) == NULL)
        return false;
    comparison->head = read_side(comparison, json_object_get(input->arguments, "head"), &tested);
    const json_t *base = json_object_get(input->arguments, "base");
    if (base == NULL)
        return true;
    comparison->base = read_side(comparison, base, change_baseline(input->change, &tested));
    comparison->base_failure = comparison->base->failure;
    if (comparison->base_failure == NULL && stopped_early(comparison->base))
        comparison->base_failure = "stopped early";
    comparison->is_disregarded = comparison->uncalled && comparison->base_failure == NULL &&
                                 fails_on_its_own(comparison->base);
    return true;
}

static bool needs_base(const LintComparison *comparison)
{
    const LintOutcome *head = comparison->head;
    if (comparison->base != NULL)
        return false;
    if (!json_get_bool(comparison->input->arguments, "base_has_files"))
        return comparison->optional && head->missing;
    return head->status != 0 || head->diagnostics->len > 0 || layouts_differ(comparison);
}

static bool run(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_auto(LintComparison) comparison = {
        .input = input,
        .findings = output->findings,
        .name = json_get_text(input->arguments, "name"),
        .linter = linter_find(json_get_text(input->arguments, "linter")),
        .format = json_get_int(input->arguments, "format"),
        .origin = json_get_int(input->arguments, "origin"),
        .optional = json_get_bool(input->arguments, "optional"),
        .uncalled = json_get_bool(input->arguments, "uncalled"),
        .warnings_fail = json_get_bool(input->arguments, "warnings_fail"),
        .worst_unlisted = LINT_REMARK,
        .complete = true,
        .fixes = json_get_bool(input->arguments, "wants_fixes") ? json_array() : NULL,
        .fixable = string_map_new((GDestroyNotify)g_array_unref),
    };
    if (!comparison_start(&comparison, error))
        return false;
    if (needs_base(&comparison)) {
        json_put_bool(output->facts, "needs_base", true);
        return true;
    }
    if (comparison.head->failure != NULL)
        report_head_failure(&comparison);
    /* A warning that would have failed the test script is an error. */
    comparison.warnings_fail |= comparison.origin == LINT_FROM_TEST_SCRIPT &&
                                starts_to_fail(&comparison) && !has_errors(comparison.head);
    if (comparison.format == LINT_FORMAT_EXIT ||
        (is_lenient(&comparison) && comparison.head->diagnostics->len == 0))
        compare_statuses(&comparison);
    layouts_compare(&comparison);
    compare_diagnostics(&comparison);
    report_leftovers(&comparison);
    check_failed_command(&comparison);
    fixes_add_noted(&comparison);
    if (comparison.fixes != NULL)
        json_object_set(output->facts, "fixes", comparison.fixes);
    json_put_int(output->facts, "new", (json_int_t)comparison.new_count);
    json_put_int(output->facts, "old", (json_int_t)comparison.old_count);
    json_put_text(output->facts, "not_run", comparison.not_run);
    json_put_bool(output->facts, "complete", comparison.complete);
    return true;
}

const Check check_lint_compare = {"lint-compare", run};
