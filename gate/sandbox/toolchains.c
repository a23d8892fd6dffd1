#include "gate/sandbox/toolchains.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/sandbox/personal_scripts.h"

enum { LINK_LIMIT = 8 };

typedef struct {
    const char *workspace;
    GPtrArray *shown;
    GTree *visited;
    GTree *called; /* the names of the programs that the command runs */
} ToolchainSearch;

/* A manager is shown when its `program` is on the PATH. */
static const struct {
    const char *program, *variable, *below_home;
    Strings parts;
} managers[] = {
    {"rustup", "RUSTUP_HOME", ".rustup", STRINGS("toolchains", "settings.toml")},
    {"pyenv", "PYENV_ROOT", ".pyenv",
     STRINGS("bin", "libexec", "plugins", "pyenv.d", "shims", "version", "versions")},
    {"rbenv", "RBENV_ROOT", ".rbenv",
     STRINGS("bin", "libexec", "plugins", "rbenv.d", "shims", "version", "versions")},
    {"asdf", "ASDF_DATA_DIR", ".asdf", STRINGS("bin", "lib", "plugins", "shims", "installs")},
    {"volta", "VOLTA_HOME", ".volta", STRINGS("bin", "tools")},
};

/* What the programs of PREFIX/bin use of any PREFIX. */
static const char *const prefix_parts[] = {"lib", "lib64", "libexec", "include", NULL};
/* A prefix with one of these is an installation and nothing else: conda, a virtual environment,
 * Go, a JDK, Maven. */
static const char *const installation_markers[] = {"conda-meta",  "pyvenv.cfg",  "pkg/tool",
                                                   "lib/modules", "bin/m2.conf", NULL};
/* What of an installation may hold a token, or is of no use to its programs. */
static const char *const installation_extras[] = {
    "pip.conf", "condarc", "conda-meta", "pkgs", "envs", "man", "doc", "docs", "licenses", NULL};
/* A folder with one of these is somebody's place of work. */
static const char *const private_markers[] = {
    ".git", ".ssh", ".aws", ".env", ".netrc", ".npmrc", "npmrc", "credentials", "credentials.toml",
    NULL};

static bool first_visit(ToolchainSearch *search, const char *purpose, const char *path)
{
    g_autofree char *key = g_strconcat(purpose, path, NULL);
    return string_map_add(search->visited, key);
}

const char *toolchains_home_in_system(void)
{
    static char *found;
    if (g_once_init_enter(&found)) {
        g_autofree char *home = realpath(g_get_home_dir(), NULL);
        /* System accounts have homes such as /usr/sbin. */
        g_once_init_leave(&found, g_strdup(pattern_finds("^/usr/[^/]+/", home) ? home : ""));
    }
    return text_empty(found) ? NULL : found;
}

static bool is_system(const char *path)
{
    if (path_within(path, toolchains_home_in_system()))
        return false;
    FOR_EACH_STRING(folder,
                    STRINGS("/usr", "/bin", "/sbin", "/lib", "/etc/alternatives", "/nix/store")) {
        if (path_within(path, folder))
            return true;
    }
    return false;
}

static bool holds(const char *folder, const char *path)
{
    g_autofree char *real = text_empty(path) ? NULL : realpath(path, NULL);
    return real != NULL && path_within(real, folder);
}

static bool has_any(const char *folder, Strings names)
{
    FOR_EACH_STRING(name, names) {
        if (path_exists(folder, name))
            return true;
    }
    return false;
}

static bool is_private(const ToolchainSearch *search, const char *real)
{
    FOR_EACH_STRING(place, STRINGS("/run", "/proc", "/dev", "/sys", "/etc")) {
        if (path_within(real, place))
            return true;
    }
    g_autofree char *parent = g_path_get_dirname(real);
    bool dot_folder_of_home = path_name(real)[0] == '.' && holds(parent, g_get_home_dir());
    return dot_folder_of_home || strings_contain(STRINGS("/tmp", "/var", "/var/tmp"), real) ||
           holds(real, g_get_home_dir()) || holds(real, g_get_tmp_dir()) ||
           holds(real, g_getenv("RUNNER_TEMP")) || path_within(search->workspace, real) ||
           has_any(real, private_markers);
}

/* Shows a path under the name given and, if links lead elsewhere, under its real name too. */
static void show(ToolchainSearch *search, const char *path)
{
    if (!first_visit(search, "show", path))
        return;
    g_autofree char *real = realpath(path, NULL);
    if (real == NULL || path_within(real, search->workspace) || is_private(search, real))
        return;
    if (!text_equal(real, path))
        g_ptr_array_add(search->shown, g_strdup(path));
    g_ptr_array_add(search->shown, g_steal_pointer(&real));
}

static void show_parts(ToolchainSearch *search, const char *prefix, Strings parts)
{
    FOR_EACH_STRING(part, parts) {
        g_autofree char *path = g_build_filename(prefix, part, NULL);
        show(search, path);
    }
}

static void show_prefix(ToolchainSearch *search, const char *prefix)
{
    g_autofree char *real = realpath(prefix, NULL);
    if (real == NULL || holds(real, g_get_home_dir()))
        return;
    show_parts(search, prefix, prefix_parts);
    if (is_private(search, real))
        return;
    show_parts(search, prefix, STRINGS("share"));
    g_autoptr(GPtrArray) names = has_any(real, installation_markers) ? file_list(real, NULL) : NULL;
    FOR_EACH(const char, name, names) {
        if (text_equal(name, "conf") && path_exists(real, "conf/settings.xml"))
            show_parts(search, prefix, STRINGS("conf/logging"));
        else if (name[0] != '.' && !strings_contain(installation_extras, name))
            show_parts(search, prefix, STRINGS(name));
    }
}

static void show_folder(ToolchainSearch *search, const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    bool is_personal = real != NULL && personal_scripts_lie_in(folder) && !is_private(search, real);
    g_autoptr(GPtrArray) names = is_personal ? file_list(folder, NULL) : NULL;
    g_autoptr(GPtrArray) fit = paths_new();
    FOR_EACH(const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (personal_scripts_may_show(path, search->called))
            g_ptr_array_add(fit, g_steal_pointer(&path));
    }
    if (!is_personal || (names != NULL && fit->len == names->len)) {
        show(search, folder);
        return;
    }
    FOR_EACH(const char, path, fit)
        show(search, path);
}

static void show_interpreter(ToolchainSearch *search, const char *environment);

/* Shows a folder of programs with what they load. False if it is no such folder. */
static bool show_programs(ToolchainSearch *search, const char *folder)
{
    const char *packages = strstr(folder, "/node_modules/");
    if (packages != NULL) {
        g_autofree char *top = g_strndup(folder, packages - folder + strlen("/node_modules"));
        show(search, top);
        return true;
    }
    if (!strings_contain(STRINGS("bin", "sbin"), path_name(folder)))
        return false;
    if (first_visit(search, "programs", folder)) {
        g_autofree char *prefix = g_path_get_dirname(folder);
        show_folder(search, folder);
        show_prefix(search, prefix);
        show_interpreter(search, prefix);
    }
    return true;
}

static bool passes_through(const char *path, const char *workspace)
{
    g_autofree char *above = g_strdup(path);
    for (char *slash; (slash = strrchr(above, '/')) != NULL;) {
        *slash = '\0';
        if (holds(workspace, above))
            return true;
    }
    return false;
}

/* `..` after a link means one thing to the kernel and another as text. */
static bool is_same_program(const char *path, const char *link)
{
    struct stat found;
    struct stat meant;
    return stat(link, &meant) == 0 && S_ISREG(meant.st_mode) && (meant.st_mode & S_IXUSR) != 0 &&
           stat(path, &found) == 0 && found.st_dev == meant.st_dev && found.st_ino == meant.st_ino;
}

/* Shows each place that a link to a program leads through. The change may have made the link, and
 * so must not choose what is shown beside the program. */
static void follow_link(ToolchainSearch *search, const char *link)
{
    g_autofree char *path = g_strdup(link);
    for (int hops = 0; hops < LINK_LIMIT; hops++) {
        g_autofree char *target = g_file_read_link(path, NULL);
        if (target == NULL)
            return;
        g_autofree char *from = g_path_get_dirname(path);
        g_free(path);
        path = g_canonicalize_filename(target, from);
        if (is_system(path))
            continue;
        if (!is_same_program(path, link))
            return;
        g_autofree char *to = g_path_get_dirname(path);
        if (!text_equal(from, to) && !passes_through(path, search->workspace) &&
            (!show_programs(search, to) || personal_scripts_lie_in(to)))
            show(search, path);
    }
}

static void show_interpreter(ToolchainSearch *search, const char *environment)
{
    g_autofree char *link = g_build_filename(environment, "bin", "python", NULL);
    g_autofree char *real = path_exists(environment, "pyvenv.cfg") ? realpath(link, NULL) : NULL;
    if (real != NULL && !is_system(real) && !path_within(real, environment) &&
        glob_match_path("{python,pypy,graalpy}*", path_name(real)))
        follow_link(search, link);
}

/* Most of the system's links lead to a neighbour, which has a turn of its own. */
static bool may_leave_folder(DIR *folder, const char *name)
{
    char target[PATH_MAX];
    ssize_t size = readlinkat(dirfd(folder), name, target, sizeof target);
    return size > 0 && memchr(target, '/', (size_t)size) != NULL;
}

static void follow_links(ToolchainSearch *search, const char *folder)
{
    DIR *stream = opendir(folder);
    if (stream == NULL)
        return;
    bool is_personal = personal_scripts_lie_in(folder);
    for (const struct dirent *entry; (entry = readdir(stream)) != NULL;) {
        if ((entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) &&
            (is_personal || may_leave_folder(stream, entry->d_name))) {
            g_autofree char *link = g_build_filename(folder, entry->d_name, NULL);
            if (!is_personal || personal_scripts_may_show(link, search->called))
                follow_link(search, link);
        }
    }
    closedir(stream);
}

static void show_search_path_entry(ToolchainSearch *search, const char *folder)
{
    if (path_within(folder, search->workspace))
        return;
    /* /bin is /usr/bin, and has hundreds of links. */
    g_autofree char *real = is_system(folder) ? realpath(folder, NULL) : NULL;
    if (!first_visit(search, "entry", real != NULL && is_system(real) ? real : folder))
        return;
    if (!is_system(folder) && !show_programs(search, folder))
        show_folder(search, folder);
    follow_links(search, folder);
}

/* NULL if the manager is not in use. */
static char *manager_home(size_t index)
{
    const char *chosen = g_getenv(managers[index].variable);
    g_autofree char *home = g_canonicalize_filename(
        text_empty(chosen) ? managers[index].below_home : chosen, g_get_home_dir());
    if (access(home, F_OK) != 0)
        return NULL;
    const char *search_path = g_getenv("PATH");
    g_autofree char *program = g_find_program_in_path(managers[index].program);
    bool used = program != NULL || (search_path != NULL && strstr(search_path, home) != NULL);
    return used ? g_steal_pointer(&home) : NULL;
}

void toolchains_of_caller(const char *workspace, Strings argv, GPtrArray *shown)
{
    g_autoptr(GTree) visited = string_map_new(NULL);
    g_autoptr(GTree) called = personal_scripts_called_by(argv);
    ToolchainSearch search = {workspace, shown, visited, called};
    g_auto(GStrv) entries = g_strsplit(g_getenv("PATH") != NULL ? g_getenv("PATH") : "", ":", -1);
    FOR_EACH_STRING(entry, entries) {
        g_autofree char *folder = g_canonicalize_filename(entry, "/");
        if (g_path_is_absolute(entry))
            show_search_path_entry(&search, folder);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(managers); i++) {
        g_autofree char *home = manager_home(i);
        if (home != NULL)
            show_parts(&search, home, managers[i].parts);
    }
    FOR_EACH_STRING(variable, STRINGS("JAVA_HOME", "GOROOT")) {
        const char *prefix = g_getenv(variable);
        g_autofree char *bin = text_empty(prefix) ? NULL : g_canonicalize_filename("bin", prefix);
        if (bin != NULL && !is_system(bin))
            show_programs(&search, bin);
    }
}

void toolchains_of_virtual_environment(const char *folder, const char *workspace, GPtrArray *shown)
{
    g_autoptr(GTree) visited = string_map_new(NULL);
    g_autoptr(GTree) called = string_map_new(NULL);
    ToolchainSearch search = {workspace, shown, visited, called};
    show_interpreter(&search, folder);
}

GStrv toolchains_variables(void)
{
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(managers); i++) {
        g_autofree char *home = manager_home(i);
        g_autofree char *entry = g_strconcat(managers[i].variable, "=", home, NULL);
        if (home != NULL)
            g_strv_builder_add(variables, entry);
    }
    return g_strv_builder_end(variables);
}
