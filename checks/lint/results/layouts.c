#include "checks/lint/results/layouts.h"

#include "checks/project/path_kind.h"
#include "gate/base/file.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"

/* With so many unformatted lines on the base, nobody formats the file. */
enum { NEGLECTED_LINES = 20 };

typedef struct {
    bool rewritten;      /* the formatter changes the head's file somewhere */
    unsigned first_line; /* of those that the change answers for; 0 if there is none */
    unsigned places;
    bool enforced; /* all suggests that the project formats this file */
} Layout;

/* From the file to what the formatter left; NULL if that is the same. */
static Hunks *rewrites_of(View *view, const char *folder, const TreeFile *file)
{
    g_autofree char *copy = g_strconcat("tree/", file->path, NULL);
    g_autoptr(GError) why = NULL;
    g_autoptr(Blob) formatted = file_read_beneath(folder, copy, LINT_SOURCE_LIMIT, &why);
    if (formatted == NULL && !error_is(why, GATE_ERROR_LIMIT))
        return NULL;
    g_autoptr(Blob) original = view_load(view, file, LINT_SOURCE_LIMIT, NULL);
    g_autoptr(Hunks) hunks = hunks_or_rewrite(original, formatted);
    return hunks->len > 0 ? g_steal_pointer(&hunks) : NULL;
}

static size_t count_lines(const Hunks *rewrites)
{
    size_t count = 0;
    for (guint i = 0; rewrites != NULL && i < rewrites->len; i++)
        count += MAX(g_array_index(rewrites, Hunk, i).old_count, 1);
    return count;
}

/* The first line of a rewrite that the change adds or edits, or 0. What the formatter only inserts
 * belongs to the lines on both sides. `*next` is the first edit that may still matter. */
static unsigned first_touched(const Hunk *rewrite, const Hunks *edits, guint *next)
{
    unsigned first = rewrite->old_start - (rewrite->old_count == 0 && rewrite->old_start > 1);
    unsigned last = rewrite->old_start + MAX(rewrite->old_count, 1) - 1;
    for (; *next < edits->len; (*next)++) {
        const Hunk *edit = &g_array_index(edits, Hunk, *next);
        if (edit->new_count > 0 && edit->new_start + edit->new_count > first)
            return edit->new_start <= last ? MAX(edit->new_start, first) : 0;
    }
    return 0;
}

/* Many projects leave prose and data as they are, though their formatter could read them. */
static bool is_source(const char *path)
{
    return !glob_match_path("*.{md,mdx,yml,yaml,json*,html,ipynb}", path_name(path));
}

static bool looks_enforced(LintOrigin origin, const char *path, size_t old_lines)
{
    return origin < LINT_FROM_SETTINGS ||
           (origin == LINT_FROM_SETTINGS && is_source(path) && !path_is_peripheral(path) &&
            old_lines < NEGLECTED_LINES);
}

static const char *folder_of(const LintComparison *comparison, const char *side)
{
    return json_get_text(json_object_get(comparison->input->arguments, side), "folder");
}

static Layout layout_judge(const LintComparison *comparison, const char *path)
{
    View *view = comparison->input->view;
    const Hunks *edits = NULL;
    const ChangedFile *file = sources_changed(comparison->sources, SOURCE_AFTER, path, &edits);
    g_autoptr(Hunks) rewrites =
        file != NULL ? rewrites_of(view, folder_of(comparison, "head"), &file->after) : NULL;
    if (rewrites == NULL)
        return (Layout){0};
    bool has_base = comparison->base != NULL && comparison->base_failure == NULL &&
                    tree_file_is_regular(&file->before);
    g_autoptr(Hunks) old =
        has_base ? rewrites_of(view, folder_of(comparison, "base"), &file->before) : NULL;
    /* Then a line that the change left alone is its doing too, such as a column to align anew. */
    bool was_formatted = has_base && old == NULL && text_equal(file->before.path, path);
    Layout layout = {true, .enforced = looks_enforced(comparison->origin, path, count_lines(old))};
    layout.enforced |= was_formatted && is_source(path);
    guint next = 0;
    for (guint i = 0; i < rewrites->len; i++) {
        const Hunk *rewrite = &g_array_index(rewrites, Hunk, i);
        unsigned line = first_touched(rewrite, edits, &next);
        if (line == 0 && was_formatted)
            line = MAX(rewrite->old_start - (rewrite->old_count == 0), 1);
        layout.first_line = layout.first_line ?: line;
        layout.places += line > 0;
    }
    return layout;
}

/* The findings that only say that a file is not formatted give way to what the rewrite shows. */
static bool take_unformatted(LintOutcome *outcome, const char *path)
{
    guint count = outcome->diagnostics->len;
    for (guint i = count; i-- > 0;) {
        const Diagnostic *diagnostic = outcome->diagnostics->pdata[i];
        if (diagnostic->unformatted && text_equal(diagnostic->path, path))
            g_ptr_array_remove_index(outcome->diagnostics, i);
    }
    return outcome->diagnostics->len < count;
}

static void report_layout(LintComparison *comparison, const char *path, const char *fix,
                          const Layout *layout)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "`%s` would reformat this line", comparison->name);
    if (layout->places > 1)
        g_string_append_printf(message, ", and %u more place%s in the file", layout->places - 1,
                               plural(layout->places - 1));
    Finding *finding =
        comparison_add(comparison, layout->enforced ? LINT_ERROR : LINT_WARNING, message->str);
    finding_place(finding, path, sources_head_line(comparison->sources, path, layout->first_line));
    finding_identify(finding, STRINGS(path, "layout"));
    g_autofree char *summary = g_strdup_printf("files that `%s` would reformat", comparison->name);
    finding_set_cause(finding, STRINGS("layout"), summary);
    if (fix != NULL && strchr(fix, '`') == NULL)
        text_setf(&finding->remedy, "Run `%s`.", fix);
    comparison->new_count++;
}

void layouts_compare(LintComparison *comparison)
{
    FOR_EACH_MEMBER(path, fix, json_object_get(comparison->input->arguments, "fixes")) {
        Layout layout = layout_judge(comparison, path);
        if (!layout.rewritten ||
            !(linter_is_formatter(comparison->linter) || take_unformatted(comparison->head, path)))
            continue;
        if (layout.places > 0)
            report_layout(comparison, path, json_string_value(fix), &layout);
        else
            comparison->old_count++;
    }
}

bool layouts_differ(const LintComparison *comparison)
{
    FOR_EACH_MEMBER(path, fix, json_object_get(comparison->input->arguments, "fixes")) {
        if (layout_judge(comparison, path).rewritten)
            return true;
    }
    return false;
}
