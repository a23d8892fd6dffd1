#include "checks/risky/comparison.h"

#include "checks/project/embedded.h"
#include "checks/risky/scan.h"
#include "gate/base/pairing.h"
#include "gate/base/regex.h"

static void add_hit(Unpaired *unpaired, Hit *hit)
{
    g_autofree char *identity = hit_identity(hit);
    unpaired_add(unpaired, identity, hit);
}

static Hit *take_equal_hit(Unpaired *unpaired, const Hit *hit)
{
    g_autofree char *identity = hit_identity(hit);
    return unpaired_take(unpaired, identity);
}

static bool version_scan_embedded(FileVersion *version, const Blob *saved, GError **error)
{
    g_auto(RegexScope) scope = regex_scope_enter();
    g_autoptr(Blob) text = text_decode(saved, error);
    g_autoptr(Embedded) embedded = text != NULL ? embedded_read(text, error) : NULL;
    if (embedded == NULL)
        return false;
    bool complete = regex_check(error) && scan_embedded(embedded, version->hits, error);
    version->text = g_steal_pointer(&embedded->text);
    version->file_lines = g_steal_pointer(&embedded->lines);
    return complete;
}

static bool version_scan(FileVersion *version, View *view, const TreeFile *file, GError **error)
{
    g_autoptr(Blob) saved = view_load(view, file, SCAN_READ_LIMIT, error);
    if (saved == NULL)
        return false;
    if (embedded_may_be_in(file->path))
        return version_scan_embedded(version, saved, error);
    bool complete = scan_file(saved, version->hits, error);
    version->text = text_decode_take(g_steal_pointer(&saved), NULL);
    return complete;
}

static void version_index_lines(FileVersion *version)
{
    if (version->text == NULL)
        version->text = blob_new_take("", g_strdup(""), 0);
    version->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    for (Line line = {0}; text_next_line(version->text, &line);)
        g_array_append_val(version->lines, line);
}

static void version_drop_text(FileVersion *version)
{
    g_clear_pointer(&version->text, blob_free);
    g_clear_pointer(&version->lines, g_array_unref);
    g_clear_pointer(&version->file_lines, g_array_unref);
}

const Line *version_line(const FileVersion *version, unsigned number)
{
    bool exists = number >= 1 && number <= version->lines->len;
    return exists ? &g_array_index(version->lines, Line, number - 1) : NULL;
}

/* What the base hides from us counts as added, so its errors need no finding. */
static void scan_base(FileComparison *comparison, View *view)
{
    comparison->base.hits = hits_new();
    if (comparison->base_counts)
        version_scan(&comparison->base, view, &comparison->file->before, NULL);
}

static bool is_touched(const FileComparison *comparison, const Hit *hit)
{
    return hunks_add_lines(comparison->hunks, hit->first_line, hit->last_line);
}

/* Pairs the head's touched or untouched hits with their equals on the base. */
static void pair_hits(FileComparison *comparison, bool touched)
{
    g_autoptr(Unpaired) unpaired = unpaired_new();
    FOR_EACH(Hit, old, comparison->base.hits) {
        if (touched || hunks_follow_line(comparison->hunks, old->first_line) != 0)
            add_hit(unpaired, old);
    }
    Hits *head = comparison->head.hits;
    for (unsigned i = 0; i < head->len;) {
        bool in_turn = touched || !is_touched(comparison, head->pdata[i]);
        Hit *old = in_turn ? take_equal_hit(unpaired, head->pdata[i]) : NULL;
        unsigned index = 0;
        if (old == NULL || !g_ptr_array_find(comparison->base.hits, old, &index)) {
            i++;
            continue;
        }
        g_ptr_array_add(comparison->kept, g_ptr_array_steal_index(comparison->base.hits, index));
        g_ptr_array_remove_index(head, i);
    }
}

static void compare_with_base(FileComparison *comparison, View *view)
{
    scan_base(comparison, view);
    version_index_lines(&comparison->head);
    version_index_lines(&comparison->base);
    comparison->hunks = hunks_between(comparison->base.text, comparison->head.text,
                                      comparison->error == NULL ? &comparison->error : NULL);
    if (comparison->hunks == NULL) {
        g_ptr_array_set_size(comparison->head.hits, 0);
        return;
    }
    /* Untouched lines pair first, so that of two equal calls the added one is left over. */
    comparison->kept = hits_new();
    pair_hits(comparison, false);
    pair_hits(comparison, true);
}

void comparison_scan(void *item, View *view, G_GNUC_UNUSED const void *unused)
{
    FileComparison *comparison = item;
    comparison->head.hits = hits_new();
    if (comparison->head_counts)
        version_scan(&comparison->head, view, &comparison->file->after, &comparison->error);
    hits_drop_dormant(comparison->head.hits);
    if (comparison->head.hits->len > 0)
        compare_with_base(comparison, view);
    if (comparison->head.hits->len == 0) {
        version_drop_text(&comparison->head);
        version_drop_text(&comparison->base);
    }
}

void comparison_scan_removed(void *item, View *view, G_GNUC_UNUSED const void *unused)
{
    FileComparison *comparison = item;
    if (comparison->base.hits != NULL)
        return;
    scan_base(comparison, view);
    version_drop_text(&comparison->base);
}

/* The caller frees it. */
static char *identity_across_files(const Hit *hit)
{
    g_autofree char *identity = hit_identity(hit);
    return g_strconcat(identity, hit->context, NULL);
}

/* Code that leaves a test was never reviewed as product code, and each workflow has events and
 * secrets of its own, so neither excuses anything. */
void comparisons_drop_moves(GPtrArray *comparisons)
{
    g_autoptr(Unpaired) removed = unpaired_new();
    FOR_EACH(const FileComparison, comparison, comparisons) {
        FOR_EACH(Hit, hit, comparison->was_test ? NULL : comparison->base.hits) {
            g_autofree char *identity = identity_across_files(hit);
            if (hit->hazard->risk != RISK_WORKFLOW)
                unpaired_add(removed, identity, hit);
        }
    }
    FOR_EACH(const FileComparison, comparison, comparisons) {
        for (unsigned i = comparison->head.hits->len; i-- > 0;) {
            g_autofree char *identity = identity_across_files(comparison->head.hits->pdata[i]);
            if (unpaired_take(removed, identity) != NULL)
                g_ptr_array_remove_index(comparison->head.hits, i);
        }
    }
}

unsigned comparison_place(const FileComparison *comparison, const Hit *hit)
{
    for (unsigned line = hit->first_line; line <= hit->last_line; line++) {
        if (hunks_add_lines(comparison->hunks, line, line))
            return line;
    }
    for (unsigned i = 0; hit->way != NULL && i < hit->way->len; i++) {
        unsigned line = g_array_index(hit->way, unsigned, i);
        if (hunks_add_lines(comparison->hunks, line, line))
            return line;
    }
    bool cause_is_new = hunks_add_lines(comparison->hunks, hit->cause_line, hit->cause_line);
    return cause_is_new ? hit->cause_line : hit->first_line;
}

void comparison_free(void *data)
{
    FileComparison *comparison = data;
    version_drop_text(&comparison->head);
    version_drop_text(&comparison->base);
    g_clear_pointer(&comparison->head.hits, g_ptr_array_unref);
    g_clear_pointer(&comparison->base.hits, g_ptr_array_unref);
    g_clear_pointer(&comparison->kept, g_ptr_array_unref);
    g_clear_pointer(&comparison->hunks, g_array_unref);
    g_clear_error(&comparison->error);
    g_free(comparison);
}
