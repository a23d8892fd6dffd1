/* `cargo test`. Every run builds the crate, so there is no gain in running some files first. */
#include "checks/tests/runners/script.h"
#include "gate/base/regex.h"

static char *detect(const Project *project, const char *dir)
{
    g_autofree char *manifest = project_read(project, dir, "Cargo.toml");
    if (manifest == NULL)
        return NULL;
    bool is_workspace = regex_finds(REGEX("(?m)^\\[workspace]"), manifest);
    return g_strdup(is_workspace ? "cargo test --workspace" : "cargo test");
}

/* Quiet output does not name the tests, and cargo refuses a flag that is given twice. */
static bool is_in_the_way(Strings arguments, size_t index)
{
    return strings_contain(STRINGS("-q", "--quiet", "--no-fail-fast"), arguments[index]);
}

/* The names of documentation tests have lost their line, so they cannot be asked for. */
static void add_names(GString *script, const Invocation *invocation, Strings names)
{
    FOR_EACH_STRING(name, names) {
        if (!regex_finds(REGEX("^\\w[\\w:#]*$"), name))
            return;
    }
    if (strings_empty(names))
        return;
    if (!strings_contain((Strings)invocation->arguments, "--"))
        g_string_append(script, " --");
    g_string_append(script, " --exact");
    script_add_words(script, names);
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_auto(GStrv) names = selection_names(selection);
    g_string_append_printf(script, "%s%s", invocation->before,
                           selection_bails(selection) ? "" : " --no-fail-fast");
    script_add_arguments(script, invocation, is_in_the_way);
    add_names(script, invocation, (Strings)names);
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_string_append(command, invocation->before);
    script_add_arguments(command, invocation, NULL);
    add_names(command, invocation, STRINGS(test->name));
}

/* Any name in a manifest counts, as one too many only costs time. Vendored crates are not ours. */
static bool read_settings(Invocation *invocation, const Project *project,
                          G_GNUC_UNUSED const char *dir)
{
    g_autoptr(GTree) names = string_map_new(NULL);
    FOR_EACH(const TreeFile, file, project->files) {
        if (!text_equal(path_name(file->path), "Cargo.toml"))
            continue;
        g_autofree char *folder = g_path_get_dirname(file->path);
        g_autofree char *text = project_has_any(project, folder, STRINGS(".cargo-checksum.json"))
                                    ? NULL
                                    : project_text(project->view, file);
        regex_collect(REGEX("\\bname[\"']?\\s*+=\\s*+[\"']++([^\"'\\s]++)"), text ?: "", names);
    }
    g_autoptr(GStrvBuilder) packages = g_strv_builder_new();
    FOR_EACH_NODE(node, names)
        g_strv_builder_add(packages, g_tree_node_key(node));
    invocation->packages = g_strv_builder_end(packages);
    return true;
}

/* The project's own build scripts say for themselves what they read, and never clear their output,
 * so they run again from nothing. */
static bool is_kept(const char *in_target, GTree *own)
{
    g_autofree char *script =
        regex_capture(REGEX("(?:^|/)build/([^/]+?)(?:-[0-9a-f]{16})?/"), in_target);
    if (script != NULL)
        return !string_map_has(own, script);
    return regex_finds(REGEX("^\\.rustc_info\\.json$|/(\\.fingerprint|incremental)/|"
                             "/(deps|examples)/[^/]+(-[0-9a-f]{16}[^/]*|\\.(d|rlib|so|a))$"),
                       in_target);
}

static void choose_products(const EarlierBuild *build, GPtrArray *kept)
{
    g_autoptr(GTree) own = string_map_new(NULL);
    FOR_EACH_STRING(name, build->invocation->packages)
        string_map_put(own, name, NULL);
    FOR_EACH_NODE(node, build->files) {
        char *path = g_tree_node_key(node);
        for (g_autofree char *target = g_strdup(path); path_go_up(target);) {
            g_autofree char *mark = path_join(target, ".rustc_info.json");
            if (!string_map_has(build->files, mark))
                continue;
            if (is_kept(path_below(target, path), own))
                g_ptr_array_add(kept, path);
            break;
        }
    }
}

static const Products products = {
    .test_programs = STRINGS("*/deps/*", "*/examples/*", "*/rustdoc"),
    .follows = "(?<!\\bbuild)\\.rs$",
    .choose = choose_products,
};

static const SettingsFile settings[] = {
    {"Cargo.toml", .passages = "(?m)^[ \\t]*+(?:(?:doc|auto)?tests?)\\s*+=\\s*+false",
     .test_lines = &(TestLines){"^\\s*(auto|doc)?tests? *=", .last = ""}},
    {"Cargo.toml", .passages = "(?m)^[ \\t]*+((?:(?:default-)?members|exclude) *+= *+\\[[^]]*+)",
     .role = SETTINGS_MEMBERS},
    {"Cargo.toml",
     .passages = "(?m)^(\\[(?:features|lib|\\[(?:test|bin)])](?:\\r?\\n(?!\\[)[^\\r\\n]*+)*+)",
     .role = SETTINGS_MEMBERS},
    {".cargo/config.toml", STRINGS("alias", "*/rustflags", "*/rustc*", "target/*/r*")},
    TEST_DATA(".cargo/config.toml"),
    TEST_DATA(".cargo/config"),
    TEST_DATA("*.snap"),
    {NULL},
};

const Runner runner_cargo = {
    .name = "cargo",
    .words = WORDS("cargo( \\+\\S+)? test"),
    .sources = STRINGS("*.rs"),
    .settings = settings,
    .detect = detect,
    .selects_names = true,
    .compiles = true,
    .products = &products,
    .read_settings = read_settings,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_libtest,
    .read_log = report_read_libtest,
};
