#include "stages/lint/action_tags.h"

#include "checks/change/action_bump.h"

enum { QUESTION_LIMIT = 50 }; /* each costs requests */

static const char *without_v(const char *version)
{
    return version + (version[0] == 'v');
}

/* Readers and the match against advisories believe the comment. `v4` is true of `v4.2.1`. */
static bool bears_out(const char *tag, const char *claimed)
{
    if (claimed == NULL)
        return true;
    const char *name = without_v(tag);
    size_t length = strlen(without_v(claimed));
    return strncmp(name, without_v(claimed), length) == 0 &&
           (name[length] == '\0' || name[length] == '.');
}

static void settle(Finding *finding, Strings tags)
{
    FOR_EACH_STRING(tag, tags) {
        if (bears_out(tag, finding->package.version)) {
            action_bump_confirm(finding, tag);
            return;
        }
    }
    if (!strings_empty(tags))
        text_setf(&finding->remedy,
                  "The commit is the tag `%s`, not `%s` as its comment says. Correct one of them.",
                  tags[0], finding->package.version);
}

void action_tags_confirm(const Run *run, FindingList *findings)
{
    const ActionHost *host = &run->options.action_host;
    g_autoptr(GTree) answers = string_map_new((GDestroyNotify)g_strfreev);
    FOR_EACH(Finding, finding, findings) {
        if (host->find_tags == NULL || !action_bump_is_claim(finding))
            continue;
        const char *action = finding->package.name;
        g_autofree char *use = g_strconcat(action, "@", finding->package.commit, NULL);
        g_autoptr(GError) cause = NULL;
        if (!string_map_has(answers, use) && g_tree_nnodes(answers) < QUESTION_LIMIT)
            string_map_put(answers, use,
                           host->find_tags(host->data, action, finding->package.commit, &cause));
        if (cause != NULL)
            text_set(&finding->excerpt, cause->message);
        settle(finding, g_tree_lookup(answers, use));
    }
}
