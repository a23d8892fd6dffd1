#include "checks/change/added_suppressions.h"

#include "checks/suppression/comments.h"
#include "gate/base/glob.h"
#include "gate/base/pairing.h"
#include "gate/base/path.h"

enum { SHOWN_LIMIT = 80 };

typedef struct {
    const Edit *edit;
    FindingList *findings;
    Unpaired *removed; /* the comments that the edit takes away */
    size_t added;
} CommentCount;

static void count_removed(CommentCount *count, const char *comment, G_GNUC_UNUSED const Line *line)
{
    unpaired_add(count->removed, comment, count);
}

static void count_added(CommentCount *count, const char *comment, const Line *line)
{
    if (unpaired_take(count->removed, comment) != NULL || ++count->added > SUPPRESSION_FILE_LIMIT)
        return;
    g_autofree char *shown =
        g_strndup(comment, strlen(comment) <= SHOWN_LIMIT ? SHOWN_LIMIT : strcspn(comment, " =[("));
    Finding *finding = finding_add(count->findings, RULE_SUPPRESSION, SEVERITY_LOW,
                                   "A new `%s` silences a check", shown);
    finding_place(finding, count->edit->file->path, line->number);
    g_autofree char *text = g_strstrip(g_strndup(line->start, line->length));
    finding_identify(finding, STRINGS(finding->path, comment, text));
}

static void visit_comments(CommentCount *count, const Blob *side,
                           void (*visit)(CommentCount *, const char *, const Line *))
{
    const Hunks *hunks = count->edit->hunks;
    bool is_old = side == count->edit->before;
    Line line = {0};
    for (guint i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        unsigned first = is_old ? hunk->old_start : hunk->new_start;
        unsigned end = first + (is_old ? hunk->old_count : hunk->new_count);
        while (line.number + 1 < end && text_next_line(side, &line)) {
            g_autoptr(GPtrArray) found = line.number >= first ? suppressions_on_line(&line) : NULL;
            FOR_EACH(const char, comment, found)
                visit(count, comment, &line);
        }
    }
}

void suppressions_report_added(const Edit *edit, FindingList *findings)
{
    const char *path = edit->file->path;
    if (edit->hunks == NULL ||
        glob_match_path("*.{md,mdx,rst,txt,adoc,json,lock,patch,diff,snap,po}", path_name(path)))
        return;
    g_autoptr(Unpaired) removed = unpaired_new();
    CommentCount count = {edit, findings, removed};
    visit_comments(&count, edit->before, count_removed);
    visit_comments(&count, edit->after, count_added);
    if (count.added <= SUPPRESSION_FILE_LIMIT)
        return;
    size_t more = count.added - SUPPRESSION_FILE_LIMIT;
    Finding *rest = finding_add(findings, RULE_SUPPRESSION, SEVERITY_LOW,
                                "%zu more new suppression comments silence checks", more);
    finding_place(rest, path, 0);
    /* Policies hold fingerprints that were made from this wording. */
    g_autofree char *identity = g_strdup_printf("%zu more new marks silence checks", more);
    finding_identify(rest, STRINGS(path, "", identity));
}
