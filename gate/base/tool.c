#include "gate/base/tool.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gate/base/path.h"
#include "gate/base/token.h"

enum { ERROR_OUTPUT_LIMIT = 400 };

/* Both outlast the exec. */
static void bound_lifetime(void *seconds)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(*(const unsigned *)seconds);
}

static GStrv make_environment(const char *checkout)
{
    GStrv env = g_get_environ();
    FOR_EACH_STRING(name, TOKEN_VARIABLES)
        env = g_environ_unsetenv(env, name);
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ?: "", ":", -1);
    g_autoptr(GPtrArray) trusted = g_ptr_array_new();
    FOR_EACH_STRING(folder, folders) {
        if (!path_leads_into(folder, checkout))
            g_ptr_array_add(trusted, (char *)folder);
    }
    g_autofree char *path = list_join(trusted, ":");
    return g_environ_setenv(env, "PATH", trusted->len > 0 ? path : "/usr/bin:/bin", TRUE);
}

char *tool_run(Strings argv, const char *checkout, unsigned seconds, GError **error)
{
    g_auto(GStrv) env = make_environment(checkout);
    g_autofree char *out = NULL;
    g_autofree char *error_output = NULL;
    int status = 0;
    if (!g_spawn_sync("/", (char **)argv, env, G_SPAWN_SEARCH_PATH_FROM_ENVP, bound_lifetime,
                      &seconds, &out, &error_output, &status, NULL))
        return fail_null(error, GATE_ERROR_NOT_FOUND, "cannot start `%s`; install it", argv[0]);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return fail_null(error, GATE_ERROR_LIMIT, "`%s` did not finish in %u seconds", argv[0],
                         seconds);
    if (status != 0) {
        g_autofree char *brief = text_clip(g_strstrip(error_output), ERROR_OUTPUT_LIMIT);
        return fail_null(error, GATE_ERROR_SYSTEM, "`%s` failed: %s", argv[0], brief);
    }
    return g_strstrip(g_steal_pointer(&out));
}
