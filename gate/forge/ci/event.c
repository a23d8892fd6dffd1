#include "gate/forge/ci/event.h"

const char *event_variable(const char *name)
{
    const char *value = g_getenv(name);
    return text_empty(value) ? NULL : value;
}

void event_parse_commit(ObjectId *id, const char *text)
{
    bool is_zero = text != NULL && text[strspn(text, "0")] == '\0';
    object_id_parse(id, is_zero ? NULL : text);
}

bool event_read(Event *event, GError **error)
{
    *event = (Event){0};
    if (event_variable("GITLAB_CI") != NULL)
        event_read_gitlab(event);
    else if (event_variable("GITHUB_ACTIONS") != NULL ||
             event_variable("GITHUB_EVENT_NAME") != NULL)
        return event_read_actions(event, error);
    return true;
}

void event_hide(void)
{
    FOR_EACH_STRING(name,
                    STRINGS("GITLAB_CI", "GITHUB_ACTIONS", "GITHUB_EVENT_NAME", "GITHUB_OUTPUT"))
        g_unsetenv(name);
}

void event_clear(Event *event)
{
    pull_clear(&event->pull);
    g_free(event->run_url);
    g_free(event->ref);
    g_free(event->default_branch);
    *event = (Event){0};
}
