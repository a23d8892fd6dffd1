#include "gate/cli/hosting.h"

#include "gate/git/history.h"
#include "gate/git/worktree.h"

struct Hosting {
    const Options *options;
    char *branch;
};

Hosting *hosting_open(const Options *options, GError **error)
{
    if (options->post || options->pr != 0) {
        fail(error, GATE_ERROR_INPUT, "--post and --pr need a forge");
        return NULL;
    }
    Hosting *hosting = g_new0(Hosting, 1);
    hosting->options = options;
    return hosting;
}

void hosting_free(Hosting *hosting)
{
    g_free(hosting->branch);
    g_free(hosting);
}

View *hosting_open_view(Hosting *hosting, GError **error)
{
    return view_create(hosting->options->repo != NULL ? hosting->options->repo : ".", error);
}

Change *hosting_load_change(Hosting *hosting, View *view, ChangeKind kind, GError **error)
{
    const Options *options = hosting->options;
    ObjectId head;
    if (!view_resolve(view, options->head != NULL ? options->head : "HEAD", &head, error) ||
        (options->worktree && !worktree_snapshot(view, &head, &head, error)))
        return NULL;
    if (kind != CHANGE_PULL)
        return history_load_snapshot(view, &head, kind, error);
    hosting->branch = options->head != NULL ? g_strdup(options->head) : view_current_branch(view);

    g_autofree char *name =
        options->base != NULL ? g_strdup(options->base) : view_default_branch(view);
    ObjectId base;
    if (name == NULL || !view_resolve(view, name, &base, NULL)) {
        fail(
            error, GATE_ERROR_NOT_FOUND,
            "cannot find the base `%s`; fetch it (`git fetch origin`), or name another with --base",
            name != NULL ? name : "main");
        return NULL;
    }
    Change *change = history_load_change(view, &base, &head, error);
    if (change != NULL)
        text_set(&change->base_name, name);
    return change;
}

void hosting_fill_run_options(Hosting *hosting, G_GNUC_UNUSED const Policy *policy,
                              RunOptions *options)
{
    options->branch = hosting->branch;
}

void hosting_review(G_GNUC_UNUSED Hosting *hosting, G_GNUC_UNUSED Run *run)
{
}

MarkdownOptions hosting_markdown_options(G_GNUC_UNUSED Hosting *hosting)
{
    return (MarkdownOptions){0};
}

ExitStatus hosting_deliver(G_GNUC_UNUSED Hosting *hosting, const Report *report,
                           G_GNUC_UNUSED GError **error)
{
    return report_exit_status(report);
}

void hosting_deliver_failure(G_GNUC_UNUSED Hosting *hosting, G_GNUC_UNUSED const GError *cause)
{
}
