#include "gate/sandbox/environment.h"

#include <unistd.h>

#include "gate/base/path.h"
#include "gate/sandbox/plan/credentials.h"
#include "gate/sandbox/planner.h"
#include "gate/sandbox/toolchains.h"

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

static const char *const fixed_variables[] = {
    "USER=sandbox",
    "LOGNAME=sandbox",
    "SHELL=/bin/sh",
    "LANG=C.UTF-8",
    "TERM=dumb",
    "CI=true",
    "GIT_CONFIG_NOSYSTEM=1",
    /* Tools that would otherwise call home. */
    "npm_config_update_notifier=false",
    "npm_config_audit=false",
    "npm_config_fund=false",
    "PIP_DISABLE_PIP_VERSION_CHECK=1",
    "RUSTUP_AUTO_INSTALL=0",
    "DOTNET_CLI_TELEMETRY_OPTOUT=1",
    "DO_NOT_TRACK=1",
    /* The system cannot be written to, and a runner's own pip.conf, which says this, is hidden. */
    "PIP_BREAK_SYSTEM_PACKAGES=1",
    NULL,
};

/* They choose a toolchain or say where it is. */
static const char *const toolchain_variables[] = {
    "PYENV_VERSION", "RBENV_VERSION", "RUSTUP_TOOLCHAIN", "GOTOOLCHAIN",
    "GOROOT",        "JAVA_HOME",     "DOTNET_ROOT",      "VIRTUAL_ENV",
    "CONDA_PREFIX",  "GEM_PATH",      "LD_LIBRARY_PATH",  "CC",
    "CXX",           "CGO_ENABLED",   "UV_PYTHON",        NULL,
};

static const char *const certificate_variables[] = {
    "SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
    "PIP_CERT",      "GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO",  NULL,
};

static void put(GStrv *env, const char *name, const char *value)
{
    if (value != NULL)
        *env = g_environ_setenv(*env, name, value, TRUE);
}

/* Each is NAME=value, or a NAME whose value is the caller's. */
static void put_all(GStrv *env, Strings entries)
{
    FOR_EACH_STRING(entry, entries) {
        g_auto(GStrv) parts = g_strsplit(entry, "=", 2);
        if (parts[0] != NULL)
            put(env, parts[0], parts[1] != NULL ? parts[1] : g_getenv(parts[0]));
    }
}

static void put_folders(GStrv *env, const Plan *plan)
{
    static const struct {
        const char *variable, *volume;
    } folders[] = {{"HOME", SANDBOX_HOME},
                   {"TMPDIR", "/tmp"},
                   {"GATE_IN", SANDBOX_IN},
                   {"GATE_OUT", SANDBOX_OUT}};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = plan_locate(plan, folders[i].volume);
        if (volumes_find(plan->volumes, folders[i].volume) != NULL)
            put(env, folders[i].variable, path);
    }
    g_autofree char *gems = g_strconcat(plan->prefix, SANDBOX_HOME "/.gem", NULL);
    put(env, "GEM_HOME", gems);
    put(env, "PWD", plan->dir);
}

static void put_second_names(GStrv *env, const Plan *plan)
{
    for (const Credential *credential = credentials; credential->path != NULL; credential++) {
        if (credential->variable == NULL)
            continue;
        g_autofree char *path = g_strconcat(plan->prefix, SECOND_NAMES "/", credential->path, NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        put(env, credential->variable, credential->variable_names_folder ? folder : path);
    }
}

/* Loopback is the command's own, unless the policy lists it without a port: that means the host's.
 */
static void put_proxy_exceptions(GStrv *env, Strings network)
{
    g_autoptr(GString) names = g_string_new("sandbox");
    FOR_EACH_STRING(name, STRINGS("localhost", "127.0.0.1", "::1")) {
        if (!strings_contain(network, name))
            g_string_append_printf(names, ",%s", name);
    }
    put(env, "no_proxy", names->str);
    put(env, "NO_PROXY", names->str);
}

static void put_proxy(GStrv *env, Strings network)
{
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d", PROXY_PORT);
    FOR_EACH_STRING(name, STRINGS("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY",
                                  "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY")) {
        put(env, name, url);
    }
    put_proxy_exceptions(env, network);
    put(env, "NODE_USE_ENV_PROXY", "1");
    g_autofree char *java = g_strdup_printf("-Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=%d "
                                            "-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=%d "
                                            "-Daether.connector.http.useSystemProperties=true "
                                            "-Daether.transport.apache.useSystemProperties=true",
                                            PROXY_PORT, PROXY_PORT);
    put(env, "MAVEN_OPTS", java);
    put(env, "GRADLE_OPTS", java);
}

static void put_search_path(GStrv *env, const SandboxJob *job, const Plan *plan)
{
    const char *workspace = plan_workspace(plan)->path;
    g_autoptr(GPtrArray) folders = paths_new();
    FOR_EACH_STRING(folder, job->program_folders)
        g_ptr_array_add(folders, g_strconcat(plan->prefix, workspace, "/", folder, NULL));
    /* The versions of package managers that the project pins. */
    g_ptr_array_add(folders, g_strconcat(plan->prefix, SANDBOX_HOME "/.managers/bin", NULL));
    const char *inherited = job->image != NULL ? g_environ_getenv(*env, "PATH") : g_getenv("PATH");
    g_auto(GStrv) entries = g_strsplit(text_empty(inherited) ? DEFAULT_PATH : inherited, ":", -1);
    FOR_EACH_STRING(entry, entries) {
        if (path_within(entry, workspace))
            g_ptr_array_add(folders, plan_locate(plan, entry));
        else if (g_path_is_absolute(entry))
            g_ptr_array_add(folders, g_strdup(entry));
    }
    /* Where `setup` puts the programs that it installs for the user. */
    FOR_EACH_STRING(bin, STRINGS("/.local/bin", "/go/bin", "/.cargo/bin", "/.gem/bin")) {
        g_ptr_array_add(folders, g_strconcat(plan->prefix, SANDBOX_HOME, bin, NULL));
    }
    g_autofree char *joined = list_join(folders, ":");
    put(env, "PATH", joined);
}

GStrv environment_build(const SandboxJob *job, const Plan *plan)
{
    GStrv env = g_new0(char *, 1);
    put_all(&env, fixed_variables);
    put_all(&env, certificate_variables);
    if (job->image != NULL) {
        put_all(&env, (Strings)job->image->env);
    } else {
        g_auto(GStrv) homes = toolchains_variables();
        put_all(&env, toolchain_variables);
        put_all(&env, (Strings)homes);
    }
    put_folders(&env, plan);
    if (plan->observe)
        put_second_names(&env, plan);
    put_search_path(&env, job, plan);
    if (plan->online)
        put_proxy(&env, job->settings->network);
    put_all(&env, job->settings->env);
    put_all(&env, job->env);
    Isolation level = plan->method == METHOD_LANDLOCK ? ISOLATION_LANDLOCK : ISOLATION_NAMESPACES;
    put(&env, SANDBOX_VARIABLE, isolation_names[level]);
    return env;
}

void environment_list_certificates(GPtrArray *paths)
{
    FOR_EACH_STRING(variable, certificate_variables) {
        const char *path = g_getenv(variable);
        if (path != NULL && g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_canonicalize_filename(path, NULL));
    }
}
