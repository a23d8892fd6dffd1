/* An event's payload is as old as its first job, and a pull request's base commit as old as its
 * last push. The forge knows what holds now. */
#include "gate/cli/hosting/state.h"
#include "gate/render/escape.h"

static bool read_pull_again(Hosting *hosting, Pull *now)
{
    const Event *event = &hosting->event;
    if (event->kind != EVENT_PULL || event->pull.number == 0 || hosting->token == NULL)
        return false;
    Forge *forge = hosting_named_forge(hosting);
    return forge != NULL && forge->kind->load_pull(forge, event->pull.number, now, NULL) &&
           now->base_branch != NULL;
}

void hosting_refresh_pull(Hosting *hosting)
{
    Pull *pull = &hosting->event.pull;
    g_auto(Pull) now = {0};
    if (!read_pull_again(hosting, &now))
        return;
    hosting->pull_is_fresh = true;
    pull->closed = now.closed;
    g_strfreev(pull->labels);
    pull->labels = g_steal_pointer(&now.labels);
    hosting->retargeted = !text_equal(now.base_branch, pull->base_branch);
    if (hosting->retargeted) {
        text_set(&pull->base_branch, now.base_branch);
        pull->base = now.base;
    }
}

bool hosting_find_target_tip(Hosting *hosting, ObjectId *tip, GError **error)
{
    const Pull *pull = &hosting->event.pull;
    if (!hosting->pull_is_fresh || pull->closed)
        return true;
    return hosting->forge->kind->find_branch(hosting->forge, pull->base_branch, tip, error);
}

bool hosting_target_has_changed(Hosting *hosting)
{
    g_auto(Pull) now = {0};
    if (!read_pull_again(hosting, &now) ||
        text_equal(now.base_branch, hosting->event.pull.base_branch))
        return false;
    terminal_say("pull request %u is now meant for `%s`, so nothing was posted; run gate again",
                 now.number, now.base_branch);
    return true;
}
