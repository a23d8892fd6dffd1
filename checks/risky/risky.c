#include "checks/risky/risky.h"

#include "checks/project/generated.h"
#include "checks/project/path_kind.h"
#include "checks/risky/scan.h"
#include "checks/risky/suppressed.h"
#include "checks/suppression/comments.h"
#include "gate/core/finding_group.h"
#include "gate/git/parallel_read.h"

enum { WAY_LINE_LIMIT = 120 };

static bool counts(const TreeFile *file, Exemptions *exemptions)
{
    return tree_file_is_regular(file) && scan_wants(file->path) &&
           !exemptions_cover(exemptions, file->path);
}

/* Decides which sides of a file are read. One that only moved, or changed its mode, adds nothing.
 */
static FileComparison *plan_file(const ChangedFile *file, const Policy *policy,
                                 Exemptions *exemptions)
{
    FileComparison *plan = g_new(FileComparison, 1);
    *plan = (FileComparison){
        .file = file,
        .head_counts = counts(&file->after, exemptions),
        .base_counts = counts(&file->before, exemptions),
    };
    plan->is_test = plan->head_counts && path_is_test(policy, file->after.path);
    plan->was_test = plan->base_counts && path_is_test(policy, file->before.path);
    /* A test that is renamed into the product brings all of its code there for the first time. */
    if (plan->was_test && plan->head_counts && !plan->is_test)
        plan->base_counts = false;
    if (plan->head_counts && plan->base_counts &&
        object_id_equal(&file->before.id, &file->after.id) &&
        scan_reads_alike(file->before.path, file->after.path))
        plan->head_counts = plan->base_counts = false;
    return plan;
}

static bool any_added(const GPtrArray *comparisons)
{
    FOR_EACH(const FileComparison, comparison, comparisons) {
        if (comparison->head.hits->len > 0)
            return true;
    }
    return false;
}

static void report_suppression(FindingList *findings, const Finding *hidden,
                               const HitSuppression *suppression)
{
    Finding *finding = finding_add(findings, RULE_SUPPRESSION, SEVERITY_HIGH,
                                   "A new `%s` comment covers code that `%s` reports",
                                   suppression->name, hidden->rule);
    finding_place(finding, hidden->path, suppression->line);
    finding_identify(finding, STRINGS(suppression->name, hidden->fingerprint));
    text_set(&finding->remedy,
             "Fix the code and remove the comment, or have a reviewer accept both.");
}

/* No word is cut in two, since half a secret would not be scrubbed. The caller frees it. */
static char *clip_at_space(const char *code)
{
    size_t length = strlen(code);
    if (length <= WAY_LINE_LIMIT)
        return g_utf8_make_valid(code, -1);
    const char *space = memrchr(code, ' ', WAY_LINE_LIMIT);
    g_autofree char *start = g_utf8_make_valid(code, space != NULL ? space - code : 0);
    return g_strconcat(g_strchomp(start), " …", NULL);
}

/* The lines from the source to the sink, each after its number. */
static void show_way(Finding *finding, const FileVersion *version, const Hit *hit)
{
    if (finding->excerpt != NULL || hit->way == NULL || hit->way->len < 2)
        return;
    GString *shown = g_string_new("");
    for (unsigned i = 0; i < hit->way->len; i++) {
        unsigned number = g_array_index(hit->way, unsigned, i);
        const Line *line = version_line(version, number);
        g_autofree char *code = line != NULL ? g_strndup(line->start, line->length) : g_strdup("");
        g_autofree char *clipped = clip_at_space(g_strstrip(code));
        g_string_append_printf(shown, "%s%4u | %s", i > 0 ? "\n" : "",
                               embedded_file_line(version->file_lines, number), clipped);
    }
    finding->excerpt = g_string_free(shown, FALSE);
}

static Finding *report_hit(FindingList *findings, const FileComparison *comparison, const Hit *hit)
{
    const Hazard *hazard = hit->hazard;
    Severity severity = hazard->is_minor ? SEVERITY_LOW : risk_severity(hazard->risk);
    g_autofree char *message = hit_message(hit);
    Finding *finding = finding_add(findings, risk_rules[hazard->risk].id, severity, "%s", message);
    show_way(finding, &comparison->head, hit);
    g_autofree char *identity = hit_identity(hit);
    finding_place(
        finding, comparison->file->path,
        embedded_file_line(comparison->head.file_lines, comparison_place(comparison, hit)));
    finding_identify(finding, STRINGS(comparison->file->path, identity));
    text_set(&finding->remedy, hazard->remedy);
    if (comparison->is_test)
        finding->confidence = CONFIDENCE_INFORMATIONAL;
    return finding;
}

static void report_hits(FindingList *findings, const FileComparison *comparison, bool has_base)
{
    unsigned reported_line[RISK_COUNT] = {0};
    Finding *reported[RISK_COUNT] = {0};
    FOR_EACH(const Hit, hit, comparison->head.hits) {
        Risk risk = hit->hazard->risk;
        if (reported_line[risk] == hit->first_line && reported[risk] != NULL)
            show_way(reported[risk], &comparison->head, hit);
        if (reported_line[risk] == hit->first_line ||
            (comparison->is_test && (risk == RISK_TEST_AWARE || risk == RISK_SWALLOWED)))
            continue;
        reported_line[risk] = hit->first_line;
        reported[risk] = NULL;
        HitSuppression suppression = hit_find_suppression(comparison, hit);
        bool newly_suppressed = suppression.is_added && has_base;
        if (suppression.is_ours && !newly_suppressed)
            continue;
        Finding *finding = reported[risk] = report_hit(findings, comparison, hit);
        if (!newly_suppressed || comparison->is_test)
            continue;
        if (suppression.is_ours)
            finding->confidence = CONFIDENCE_DOUBTFUL;
        suppression.line = embedded_file_line(comparison->head.file_lines, suppression.line);
        report_suppression(findings, finding, &suppression);
    }
}

static void report_error(FindingList *findings, const FileComparison *comparison)
{
    Finding *finding = finding_add_incomplete(findings, comparison->file->path,
                                              "This file was not fully checked for risky code: %s",
                                              comparison->error->message);
    finding_set_file_error(finding, comparison->error, NULL);
    text_set(&finding->remedy, "Read it yourself. If it is generated or vendored, say so on the "
                               "base, in `.gitattributes` or under `paths.ignore`.");
    if (comparison->is_test)
        finding->confidence = CONFIDENCE_INFORMATIONAL;
}

static void put_facts(json_t *facts, const GPtrArray *comparisons, Exemptions *exemptions)
{
    json_t *exempt = json_array();
    json_t *read = json_object();
    json_int_t checked = 0;
    FOR_EACH(const FileComparison, comparison, comparisons) {
        const TreeFile *file = &comparison->file->after;
        if (comparison->head_counts && comparison->error == NULL)
            json_put_bool(read, file->path, true);
        if (comparison->head_counts)
            checked++;
        else if (tree_file_is_regular(file) && exemptions_cover(exemptions, file->path))
            json_array_append_new(exempt, json_text(file->path));
    }
    json_put_int(facts, "files", checked);
    json_object_set_new(facts, "read", read);
    json_object_set_new(facts, "exempt", exempt);
}

static bool run_risky(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(Exemptions) exemptions = exemptions_load(input, error);
    if (exemptions == NULL)
        return false;
    g_autoptr(GPtrArray) comparisons = g_ptr_array_new_with_free_func(comparison_free);
    FOR_EACH(const ChangedFile, file, input->change->files)
        g_ptr_array_add(comparisons, plan_file(file, input->policy, exemptions));

    view_read_in_parallel(input->view, comparisons, 0, comparison_scan, NULL);
    if (any_added(comparisons)) {
        view_read_in_parallel(input->view, comparisons, 0, comparison_scan_removed, NULL);
        comparisons_drop_moves(comparisons);
    }

    FOR_EACH(const FileComparison, comparison, comparisons) {
        report_hits(output->findings, comparison, input->change->kind == CHANGE_PULL);
        if (comparison->error != NULL)
            report_error(output->findings, comparison);
    }
    put_facts(output->facts, comparisons, exemptions);
    return true;
}

const Check check_risky = {"risky", run_risky};
