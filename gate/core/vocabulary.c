#include "gate/core/vocabulary.h"

const char *const action_names[] = {"block", "review", "note", "off", NULL};
const char *const verdict_names[] = {"block", "review", "pass", NULL};
const char *const severity_names[] = {"critical", "high", "medium", "low", "unknown", NULL};
const char *const confidence_names[] = {"confirmed", "doubtful", "informational", NULL};
const char *const stage_names[] = {"lint", "secrets", "sca", "setup", "focused", "broad", NULL};
const char *const status_names[] = {"error", "failed", "passed", "skipped", NULL};
const char *const isolation_names[] = {"namespaces", "landlock", NULL};

int vocabulary_find(Strings names, const char *name)
{
    for (int i = 0; name != NULL && names[i] != NULL; i++) {
        if (g_ascii_strcasecmp(names[i], name) == 0)
            return i;
    }
    return -1;
}
