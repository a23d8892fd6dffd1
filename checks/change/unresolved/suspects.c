#include "checks/change/unresolved/suspects.h"

#include "checks/change/names/crates.h"
#include "checks/change/names/manifests.h"
#include "checks/project/path_kind.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

void suspect_add(const Inquiry *inquiry, SuspectKind kind, unsigned line, const char *name,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Suspect suspect = {kind, inquiry->source, line, g_strdup(name),
                             g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_ptr_array_add(inquiry->suspects, g_memdup2(&suspect, sizeof suspect));
}

bool inquiry_is_new(const Inquiry *inquiry, unsigned line)
{
    return hunks_add_lines(inquiry->revision->hunks, line, line);
}

static bool is_ignored_by(Codebase *codebase, const char *folder, const char *path)
{
    g_autofree char *text = project_read(&codebase->head, folder, ".gitignore");
    g_auto(GStrv) patterns = g_strsplit_set(text ?: "", "\r\n", -1);
    /* The import leaves out the extension. */
    FOR_EACH_STRING(ending, STRINGS("", ".py", ".js", ".ts", ".json", ".rb", ".rs", "/a.go")) {
        g_autofree char *file = g_strconcat(path_below(folder, path) ?: "", ending, NULL);
        for (char **pattern = patterns; *pattern != NULL; pattern++) {
            if (strchr("#!", *g_strstrip(*pattern)) == NULL && strchr(*pattern, '{') == NULL &&
                (*ending == '\0' || !g_str_has_prefix(*pattern, "*.")) &&
                glob_match_path(*pattern, file))
                return true;
        }
    }
    return false;
}

bool path_may_be_built(Codebase *codebase, const char *path)
{
    if (regex_finds(
            REGEX("(?i)(^|/)(dist|build|out|target|node_modules|vendor|gen|\\+types|\\$types|"
                  "\\.\\w[^/]*)(/|\\z)|generated|_pb2?\\b|_pb2_|[._](pb|gen|tab)\\b|"
                  "(^|/)(_+version_*|local_settings)\\z"),
            path))
        return true;
    g_autofree char *folder = g_strdup(path);
    while (path_go_up(folder)) {
        if (is_ignored_by(codebase, folder, path))
            return true;
    }
    return false;
}

void suspect_add_file(const Inquiry *inquiry, unsigned line, const char *path, const char *shown)
{
    g_autofree char *stem = g_strndup(path_name(path), strcspn(path_name(path), "."));
    if (!path_may_be_built(inquiry->codebase, path))
        suspect_add(inquiry, SUSPECT_FILE, line, stem,
                    "`%s` is imported, but the repository has no such file", shown);
}

void suspect_add_package(const Inquiry *inquiry, unsigned line, const char *package)
{
    /* Whoever runs the tests or a build brings these. Examples have their own needs. */
    Strings tools = STRINGS("pytest", "setuptools", "pkg_resources", "pip", "wheel", "nox",
                            "typing_extensions", "sphinx", "vitest", "@jest/globals");
    Family family = inquiry->source->dialect->family;
    if (!strings_contain(tools, package) && !path_is_peripheral(inquiry->path) &&
        (family == FAMILY_GO || !manifests_mention(inquiry->codebase, family, package)))
        suspect_add(
            inquiry, SUSPECT_PACKAGE, line, package,
            "`%s` is imported, but it is not a standard module, and no manifest or lockfile "
            "declares it",
            package);
}

/* Whether `name` stands in the text after one of `before`, and is not the start of a longer one. */
static bool follows(const char *text, const char *before, const char *name)
{
    for (const char *at = text ?: ""; *name != '\0' && (at = strstr(at, name)) != NULL; at++) {
        char next = at[strlen(name)];
        if (at > text && strchr(before, at[-1]) != NULL && !g_ascii_isalnum(next) && next != '_' &&
            next != '-')
            return true;
    }
    return false;
}

static bool is_build_file(const char *path)
{
    return pattern_finds(
        "(?i)makefile|rakefile|justfile|dockerfile|^(cmakelists|meson|configure|build|"
        "setup|package\\.json|pom\\.xml|sqlc|buf\\.)|config\\.|^\\.babelrc|"
        "\\.(toml|mk|am|cmake|gradle|kts|sh|bzl|proto|avsc|g4|thrift|pyi|pyx|gyp)$",
        path_name(path));
}

static bool excuses_package(Codebase *codebase, const Suspect *suspect, const TreeFile *file)
{
    if (dialect_shares_names(suspect->source->dialect, file->path) &&
        codebase_revision(codebase, file->path) == NULL &&
        source_imports_package(codebase_source(codebase, file->path), suspect->name))
        return true;
    if (text_equal(file->path, suspect->source->text->path) ||
        (dialect_of(file->path) != NULL && !is_build_file(file->path) &&
         !g_str_has_suffix(file->path, ".d.ts")))
        return false;
    /* An alias, or an installation by hand. */
    g_autofree char *text = project_text(codebase->input->view, file);
    g_autofree char *scope = g_strndup(suspect->name, strcspn(suspect->name, "/"));
    g_autofree char *wildcard = g_strconcat(scope, "/*", NULL);
    return (follows(text, " \t\n'\"^", suspect->name) || follows(text, "'\"", wildcard) ||
            (*scope == '@' && dialect_of(file->path) != NULL && follows(text, "'\"", scope)));
}

/* The grammar leaves the arguments of a Rust macro as tokens. */
static bool is_declared_in_macro(const Source *source, const Leaf *leaf)
{
    return source->dialect->family == FAMILY_RUST &&
           (leaf_is_any(source, leaf, -1, STRINGS("struct", "enum", "trait", "type", "fn")) ||
            (leaf_is_any(source, leaf, -1, STRINGS("static", "ref", "const")) &&
             leaf_is(source, leaf, 1, ":")));
}

/* Whether a Rust file has the name from a macro, from another crate, or as an alias. */
static bool may_pass_on(const Source *source, const char *name)
{
    const Import *import = g_tree_lookup(source->by_local, name);
    return source_word(source, name)->bindings > 0 ||
           (import != NULL && (!crate_owns(import->module) || !text_equal(import->name, name)));
}

/* A header that the base includes too comes with the system. */
static bool includes_too(Codebase *codebase, const Suspect *suspect, const TreeFile *file)
{
    const Dialect *dialect = suspect->source->dialect;
    const Source *source = dialect->family == FAMILY_C && dialect_shares_names(dialect, file->path)
                               ? codebase_source(codebase, file->path)
                               : NULL;
    FOR_EACH(const Import, import, source != NULL ? source->imports : NULL) {
        const char *name = path_name(import->module);
        if (g_str_has_prefix(name, suspect->name) && name[strlen(suspect->name)] == '.' &&
            !codebase_is_new(codebase, file->path, import->line, import->line))
            return true;
    }
    return false;
}

static bool excuses_name(Codebase *codebase, const Suspect *suspect, const TreeFile *file)
{
    const Source *source = codebase_source(codebase, file->path);
    if (source == NULL)
        return true;
    const Word *word = source_word(source, suspect->name);
    bool is_assigned = false;
    bool is_unread = false;
    FOR_EACH_LEAF(leaf, source, suspect->name) {
        is_assigned |= leaf->is_member && leaf->is_declared;
        is_unread |= leaf->is_in_error || is_declared_in_macro(source, leaf);
    }
    /* As in `setattr(a, "name", b)` and `hasattr(a, "name")`. */
    bool is_quoted = follows(source->text->bytes, "'\"", suspect->name) &&
                     pattern_finds_in_blob("\\b([gs]et|has)attr\\(|\\b(defineProperty|stubGlobal|"
                                           "method_exists|macro)\\(",
                                           source->text);
    if (is_assigned || is_unread || is_quoted || suspect->kind == SUSPECT_EXPORT)
        return is_assigned || is_quoted || (is_unread && suspect->kind != SUSPECT_EXPORT);
    if (suspect->kind == SUSPECT_NAME)
        return word->is_declared ||
               (source->dialect->family == FAMILY_RUST && source != suspect->source &&
                may_pass_on(source, suspect->name));
    if (source->dialect->family != FAMILY_SCRIPT)
        return false;
    bool is_ambient = !source->is_module || strstr(source->text->bytes, "declare global") != NULL;
    bool is_relied_on =
        source_relies_on(source, suspect->name) && codebase_revision(codebase, file->path) == NULL;
    g_autofree char *globals =
        regex_capture(REGEX("/\\*\\s*+globals?\\b([^*]*+)"), source->text->bytes);
    return (is_ambient && word->bindings > 0) || is_relied_on ||
           follows(globals, " ,\n", suspect->name);
}

bool suspect_is_excused_by(Codebase *codebase, const Suspect *suspect, const TreeFile *file)
{
    if (suspect->kind == SUSPECT_PACKAGE)
        return excuses_package(codebase, suspect, file);
    bool is_own = text_equal(file->path, suspect->source->text->path);
    if (suspect->kind == SUSPECT_FILE)
        return includes_too(codebase, suspect, file) ||
               (!is_own && is_build_file(file->path) &&
                (dialect_of(file->path) == NULL ||
                 codebase_revision(codebase, file->path) == NULL));
    /* A bundler can define constants. */
    if (suspect->source->dialect->family == FAMILY_SCRIPT &&
        (g_ascii_isupper(*suspect->name) || strstr(path_name(file->path), ".config.") != NULL) &&
        !is_own && is_build_file(file->path))
        return true;
    if (dialect_shares_names(suspect->source->dialect, file->path))
        return excuses_name(codebase, suspect, file);
    /* A page, a template or a generator's input may declare it. */
    if (suspect->kind == SUSPECT_NAME)
        return pattern_finds("\\.(t(m?pl|emplate)|in|proto|avsc|g4|thrift|xsd|xml|ya?ml|gradle|kts|"
                             "scala|groovy|sqm?|pyi|pyx|graphql|xaml|razor|cshtml)$",
                             file->path);
    return suspect->kind == SUSPECT_GLOBAL && suspect->source->dialect->family == FAMILY_SCRIPT &&
           pattern_finds("\\.(html?|ejs|erb|hbs|pug|twig|php)$|eslintrc", file->path);
}
