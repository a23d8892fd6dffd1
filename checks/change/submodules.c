#include "checks/change/submodules.h"

#include "checks/change/change.h"
#include "checks/project/gitmodules.h"

static void report(FindingList *findings, const char *path, const char *from, const char *to)
{
    Finding *finding =
        finding_add(findings, RULE_SUBMODULE, SEVERITY_MEDIUM,
                    "A submodule is added, and `" GITMODULES "` gives no URL for it");
    if (to != NULL && from != NULL)
        text_setf(&finding->message, "The submodule moves from `%s` to `%s`", from, to);
    else if (to != NULL)
        text_setf(&finding->message, "A submodule is added from `%s`", to);
    finding_place(finding, path, 0);
    finding_identify(finding, STRINGS(path, to ?: ""));
}

static char *origin_of(GTree *urls, const TreeFile *file)
{
    const char *url = g_tree_lookup(urls, file->path);
    return g_strconcat(file->id.hex, url ?: "", NULL);
}

/* The same commit of the same repository brings nothing new to another folder. */
static GTree *origins_in_base(const Change *change, GTree *urls)
{
    GTree *origins = string_map_new(NULL);
    FOR_EACH(const ChangedFile, file, change->files) {
        g_autofree char *origin =
            file->before.mode == FILE_SUBMODULE ? origin_of(urls, &file->before) : NULL;
        if (origin != NULL)
            string_map_add(origins, origin);
    }
    return origins;
}

static bool adds_submodule(const ChangedFile *file)
{
    return file != NULL && file->after.mode == FILE_SUBMODULE &&
           (file->before.mode != FILE_SUBMODULE || !text_equal(file->before.path, file->path));
}

static void report_added(const Change *change, GTree *old, GTree *new, FindingList *findings)
{
    g_autoptr(GTree) known = origins_in_base(change, old);
    FOR_EACH(const ChangedFile, file, change->files) {
        g_autofree char *origin = adds_submodule(file) ? origin_of(new, &file->after) : NULL;
        if (origin != NULL && !string_map_has(known, origin))
            report(findings, file->path, NULL, g_tree_lookup(new, file->path));
    }
}

static void report_moved(const Change *change, GTree *old, GTree *new, FindingList *findings)
{
    FOR_EACH_NODE(node, new) {
        const char *path = g_tree_node_key(node);
        const char *from = g_tree_lookup(old, path);
        if (!text_equal(from, g_tree_node_value(node)) &&
            !adds_submodule(change_find_file(change, path)))
            report(findings, path, from, g_tree_node_value(node));
    }
}

static bool concerns_submodules(const Change *change)
{
    FOR_EACH(const ChangedFile, file, change->files) {
        if (adds_submodule(file) || text_equal(file->path, GITMODULES))
            return true;
    }
    return false;
}

void submodules_report(const CheckInput *input, FindingList *findings)
{
    const Change *change = input->change;
    if (!concerns_submodules(change))
        return;
    g_autoptr(GError) why = NULL;
    g_autoptr(GTree) new = gitmodules_read(input->view, &change->head, &why);
    g_autoptr(GTree) old =
        gitmodules_read(input->view, &change->merge_base, NULL) ?: string_map_new(NULL);
    if (new == NULL) {
        Finding *finding = finding_add(findings, RULE_SUBMODULE, SEVERITY_MEDIUM,
                                       "The submodules' URLs cannot be read: %s", why->message);
        finding_place(finding, GITMODULES, error_line(why));
        finding_identify(finding, STRINGS(GITMODULES, change->head.hex));
        return;
    }
    report_added(change, old, new, findings);
    report_moved(change, old, new, findings);
}
