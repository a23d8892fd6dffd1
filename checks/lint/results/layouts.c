#include "checks/lint/results/layouts.h"

#include "checks/lint/results/compare.h"
#include "checks/lint/results/fixes.h"
#include "checks/lint/results/rewrite_groups.h"
#include "checks/project/path_kind.h"
#include "gate/base/file.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"

/* With so many unformatted lines on the base, nobody formats the file. */
enum { NEGLECTED_LINES = 20 };

/* From a file to what the formatter left. */
typedef struct {
    Blob *original, *formatted; /* either is NULL if it is too large */
    Hunks *hunks;               /* NULL if they are the same */
} Rewrite;

static void rewrite_clear(Rewrite *rewrite)
{
    g_clear_pointer(&rewrite->original, blob_free);
    g_clear_pointer(&rewrite->formatted, blob_free);
    g_clear_pointer(&rewrite->hunks, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rewrite, rewrite_clear)

typedef struct {
    Rewrite rewrite;     /* of the head's file */
    bool *answers_for;   /* for each of its hunks, whether the change does */
    unsigned first_line; /* of those; 0 if there is none */
    unsigned places;
    bool enforced; /* all suggests that the project formats this file */
} Layout;

static void layout_clear(Layout *layout)
{
    rewrite_clear(&layout->rewrite);
    g_free(layout->answers_for);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

/* The formatter worked on a checkout, whose CRLF may be Git's doing. */
static void restore_line_endings(Rewrite *rewrite, Sources *sources, const char *path)
{
    const Blob *formatted = rewrite->formatted;
    if (rewrite->original == NULL || formatted == NULL ||
        memchr(formatted->bytes, '\r', formatted->size) == NULL ||
        memchr(rewrite->original->bytes, '\r', rewrite->original->size) != NULL ||
        sources_conversion(sources, path).eol == EOL_AS_STORED)
        return;
    char *bytes = g_malloc0(formatted->size + 1);
    size_t size = 0;
    for (size_t i = 0; i < formatted->size; i++) {
        if (formatted->bytes[i] != '\r' || formatted->bytes[i + 1] != '\n')
            bytes[size++] = formatted->bytes[i];
    }
    blob_free(rewrite->formatted);
    rewrite->formatted = blob_new_take(path, bytes, size);
}

static Rewrite rewrite_of(const LintComparison *comparison, const char *side, const TreeFile *file)
{
    const char *folder =
        json_get_text(json_object_get(comparison->input->arguments, side), "folder");
    g_autofree char *copy = g_strconcat("tree/", file->path, NULL);
    g_autoptr(GError) why = NULL;
    Rewrite rewrite = {.formatted = file_read_beneath(folder, copy, LINT_SOURCE_LIMIT, &why)};
    if (rewrite.formatted == NULL && !error_is(why, GATE_ERROR_LIMIT))
        return rewrite;
    rewrite.original = view_load(comparison->input->view, file, LINT_SOURCE_LIMIT, NULL);
    restore_line_endings(&rewrite, comparison->sources, file->path);
    rewrite.hunks = hunks_or_rewrite(rewrite.original, rewrite.formatted);
    if (rewrite.hunks->len == 0)
        g_clear_pointer(&rewrite.hunks, g_array_unref);
    return rewrite;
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

static Layout layout_judge(const LintComparison *comparison, const char *path)
{
    const Hunks *edits = NULL;
    const ChangedFile *file = sources_changed(comparison->sources, SOURCE_AFTER, path, &edits);
    Layout layout = {file != NULL ? rewrite_of(comparison, "head", &file->after) : (Rewrite){0}};
    const Hunks *rewrites = layout.rewrite.hunks;
    if (rewrites == NULL)
        return layout;
    bool has_base = comparison->base != NULL && comparison->base_failure == NULL &&
                    tree_file_is_regular(&file->before);
    g_auto(Rewrite) old = has_base ? rewrite_of(comparison, "base", &file->before) : (Rewrite){0};
    /* Then a line that the change left alone is its doing too, such as a column to align anew. */
    bool was_formatted = has_base && old.hunks == NULL && text_equal(file->before.path, path);
    layout.enforced = !comparison->uncalled &&
                      (looks_enforced(comparison->origin, path, count_lines(old.hunks)) ||
                       (was_formatted && is_source(path)));
    layout.answers_for = g_new0(bool, rewrites->len);
    guint next = 0;
    for (guint i = 0; i < rewrites->len; i++) {
        const Hunk *rewrite = &g_array_index(rewrites, Hunk, i);
        unsigned line = first_touched(rewrite, edits, &next);
        if (line == 0 && was_formatted)
            line = MAX(rewrite->old_start - (rewrite->old_count == 0), 1);
        layout.first_line = layout.first_line ?: line;
        layout.answers_for[i] = line > 0;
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

static void offer_fix(LintComparison *comparison, const char *path, const Layout *layout)
{
    const Rewrite *rewrite = &layout->rewrite;
    if (comparison->fixes == NULL || rewrite->original == NULL || rewrite->formatted == NULL ||
        MAX(rewrite->original->size, rewrite->formatted->size) > LINT_FIX_FILE_LIMIT)
        return;
    const Conversion conversion = sources_conversion(comparison->sources, path);
    if (conversion.ident || !text_empty(conversion.encoding))
        return;
    g_autoptr(Hunks) needed = rewrites_complete(rewrite->original, rewrite->formatted,
                                                rewrite->hunks, layout->answers_for);
    fixes_add_rewrites(comparison, rewrite->original, rewrite->formatted, needed);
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
    if (fix != NULL && strchr(fix, '`') == NULL) {
        text_set(&finding->fix_command, fix);
        text_setf(&finding->remedy, "Run `%s`.", fix);
    }
    offer_fix(comparison, path, layout);
    comparison->new_count++;
}

void layouts_compare(LintComparison *comparison)
{
    FOR_EACH_MEMBER(path, fix, json_object_get(comparison->input->arguments, "fixes")) {
        g_auto(Layout) layout = layout_judge(comparison, path);
        if (layout.rewrite.hunks == NULL ||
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
        g_auto(Layout) layout = layout_judge(comparison, path);
        if (layout.rewrite.hunks != NULL)
            return true;
    }
    return false;
}
