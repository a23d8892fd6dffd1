#include "gate/sandbox/planner.h"

#include <glob.h>
#include <stdlib.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/token.h"
#include "gate/sandbox/environment.h"
#include "gate/sandbox/network/address.h"
#include "gate/sandbox/tool_settings.h"
#include "gate/sandbox/toolchains.h"

/* /etc holds tokens and keys, so only what programs need of it is named. */
static const char *const system_paths[] = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/var/lib/gems", /* where `sudo gem install` puts them on Debian and Ubuntu */
    "/sys/devices/system/cpu",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/timezone",
    "/etc/os-release",
    "/etc/debian_version",
    "/etc/services",
    "/etc/protocols",
    "/etc/mime.types",
    "/etc/fonts",
    "/etc/ssl/certs",
    "/etc/ssl/cert.pem",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/crypto-policies",
    "/etc/maven/m2.conf",
    "/etc/maven/logging",
    "/etc/perl",
    "/etc/php",
    "/etc/R",
    "/etc/mono",
    NULL,
};
#define VERSIONED_SYSTEM_PATHS "/etc/{java,python,chromium}*"

/* Without mounts these cannot be replaced by files of our own. */
static const char *const account_files[] = {"/etc/passwd", "/etc/group", "/etc/hosts",
                                            "/etc/nsswitch.conf", NULL};

static void add_existing(GPtrArray *list, Strings paths)
{
    FOR_EACH_STRING(path, paths) {
        if (access(path, F_OK) == 0)
            g_ptr_array_add(list, g_strdup(path));
    }
}

/* Shows a folder of the system piece by piece, if the caller's `home` lies in it. */
static void show_around(GPtrArray *shown, const char *path, const char *home)
{
    if (home == NULL || !path_within(home, path)) {
        g_ptr_array_add(shown, g_strdup(path));
        return;
    }
    g_autoptr(GPtrArray) names = text_equal(path, home) ? NULL : file_list(path, NULL);
    FOR_EACH(const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        g_autofree char *real = realpath(inner, NULL);
        if (text_equal(real, inner) || (real != NULL && path_within(real, "/usr") &&
                                        !path_within(real, home) && !path_within(home, real)))
            show_around(shown, inner, home);
    }
}

static void show_system(Plan *plan)
{
    g_autoptr(GPtrArray) system = paths_new();
    add_existing(system, system_paths);
    tool_settings_find(system, plan->hidden);
    FOR_EACH(const char, path, system)
        show_around(plan->shown, path, toolchains_home_in_system());
    if (plan->method == METHOD_LANDLOCK)
        add_existing(plan->shown, account_files);
    glob_t versioned = {0};
    if (glob(VERSIONED_SYSTEM_PATHS, GLOB_BRACE | GLOB_NOSORT, NULL, &versioned) == 0)
        add_existing(plan->shown, (Strings)versioned.gl_pathv);
    globfree(&versioned);
}

static void show_toolchains(Plan *plan, const SandboxJob *job)
{
    const char *workspace = plan_workspace(plan)->path;
    g_autoptr(GPtrArray) shown = paths_new();
    toolchains_of_caller(workspace, job->argv, shown);
    FOR_EACH_STRING(program_folder, job->program_folders) {
        g_autofree char *parent = g_path_get_dirname(program_folder);
        g_autofree char *folder = g_build_filename(workspace, parent, NULL);
        toolchains_of_virtual_environment(folder, workspace, shown);
    }
    tool_settings_find(shown, plan->hidden);
    g_ptr_array_extend_and_steal(plan->shown, g_steal_pointer(&shown));
}

static bool show_requested(Plan *plan, Strings paths, GError **error)
{
    FOR_EACH_STRING(path, paths) {
        g_autofree char *full = g_str_has_prefix(path, "~/")
                                    ? g_canonicalize_filename(path + 2, g_get_home_dir())
                                    : g_canonicalize_filename(path, "/");
        if (access(full, F_OK) != 0)
            return fail_errno(error, "cannot show %s, which `sandbox.read` names", full);
        g_ptr_array_add(plan->shown, g_steal_pointer(&full));
    }
    return true;
}

/* Sorts, and drops each path that another one brings along. */
static void drop_nested(GPtrArray *paths)
{
    g_ptr_array_sort(paths, list_compare_strings);
    for (unsigned i = paths->len; i-- > 0;) {
        for (unsigned earlier = 0; earlier < i; earlier++) {
            if (path_within(paths->pdata[i], paths->pdata[earlier])) {
                g_ptr_array_remove_index(paths, i);
                break;
            }
        }
    }
}

static void add_all(GPtrArray *list, Strings texts)
{
    FOR_EACH_STRING(text, texts) {
        g_ptr_array_add(list, g_strdup(text));
    }
}

static void add_port(Plan *plan, unsigned number)
{
    g_autofree char *port = g_strdup_printf("%u", number);
    if (!list_has_string(plan->ports, port))
        g_ptr_array_add(plan->ports, g_steal_pointer(&port));
}

static void plan_ports(Plan *plan, const SandboxSettings *settings)
{
    plan->online = !strings_empty(settings->network);
    if (plan->online)
        add_port(plan, PROXY_PORT);
    FOR_EACH_STRING(port, settings->ports)
        add_port(plan, g_ascii_strtoull(port, NULL, 10));
    FOR_EACH_STRING(entry, settings->network) {
        Endpoint endpoint;

        /* Tools do not ask a proxy for these. */
        if (endpoint_parse(&endpoint, entry) && endpoint.port != 0 &&
            host_is_localhost(endpoint.host))
            add_port(plan, endpoint.port);
    }
}

static void plan_limits(Plan *plan, const SandboxSettings *settings)
{
    plan->observe = settings->observe;
    plan->copy_workspace = settings->copy;
    plan->memory = settings->memory;
    plan->disk = settings->disk;
    plan->processes = settings->processes;
    plan->cpu_ms = settings->cpu_ms;
}

static void plan_command(Plan *plan, const SandboxJob *job)
{
    g_autofree char *workspace = plan_locate(plan, plan_workspace(plan)->path);
    plan->dir = g_canonicalize_filename(job->dir != NULL ? job->dir : ".", workspace);
    add_all(plan->argv, job->argv);
    add_all(plan->watched, job->watched);
    plan->snapshot_folder = g_strdup(job->snapshot.folder);
    add_all(plan->snapshot_programs, job->snapshot.programs);
    add_all(plan->snapshot_writes, job->snapshot.writes);
    g_auto(GStrv) env = environment_build(job, plan);
    add_all(plan->env, (Strings)env);
}

static bool check_variables(const Plan *plan, GError **error)
{
    FOR_EACH(const char, entry, plan->env) {
        size_t length = strcspn(entry, "=");
        if (token_is_in(entry + length))
            return fail(error, GATE_ERROR_DENIED,
                        "`%.*s` holds the forge token, which no command gets; take it out of "
                        "`sandbox.env`, or give it a token of its own",
                        (int)length, entry);
    }
    return true;
}

Plan *planner_plan(const SandboxJob *job, Method method, const char *prefix, GError **error)
{
    g_autoptr(Plan) plan = plan_new(job->volumes);
    plan->method = method;
    plan->prefix = g_strdup(prefix);
    plan->caller_uid = geteuid();
    plan->caller_gid = getegid();
    plan->caller_home = g_canonicalize_filename(g_get_home_dir(), "/");
    plan_limits(plan, job->settings);
    plan_ports(plan, job->settings);
    plan_command(plan, job);
    if (job->image != NULL) {
        plan->image_root = g_strdup(job->image->root);
    } else {
        show_system(plan);
        show_toolchains(plan, job);
    }
    if (job->on_demand != NULL)
        g_ptr_array_add(plan->shown, g_strdup(on_demand_folder(job->on_demand)));
    environment_list_certificates(plan->shown);
    if (!check_variables(plan, error) || !show_requested(plan, job->settings->read, error))
        return NULL;
    drop_nested(plan->shown);
    return g_steal_pointer(&plan);
}
