#include "gate/sandbox/tool.h"

#include <signal.h>
#include <sys/prctl.h>

#include "gate/base/text.h"

enum { COMPLAINT_LIMIT = 400 };

static void end_with_parent(G_GNUC_UNUSED void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

char *tool_run(Strings argv, GError **error)
{
    g_auto(GStrv) env = g_get_environ();
    FOR_EACH_STRING(name, STRINGS("GATE_TOKEN", "GITHUB_TOKEN")) {
        env = g_environ_unsetenv(env, name);
    }
    g_autofree char *out = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync("/", (char **)argv, env, G_SPAWN_SEARCH_PATH, end_with_parent, NULL, &out,
                      &complaint, &status, NULL)) {
        fail(error, GATE_ERROR_NOT_FOUND, "cannot start `%s`; install it", argv[0]);
        return NULL;
    }
    if (status != 0) {
        g_autofree char *brief = text_clip(g_strstrip(complaint), COMPLAINT_LIMIT);
        fail(error, GATE_ERROR_SYSTEM, "`%s` failed: %s", argv[0], brief);
        return NULL;
    }
    return g_strstrip(g_steal_pointer(&out));
}
