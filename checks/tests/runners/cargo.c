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
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_libtest,
    .read_log = report_read_libtest,
};
