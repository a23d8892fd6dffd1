#include "checks/change/names/manifests.h"

#include "checks/dependencies/supply/lookalike.h"
#include "gate/base/regex.h"

#define MANIFEST_SIZE_LIMIT (32 * MIB)

static const char *const names[FAMILY_RUBY + 1] = {
    [FAMILY_PYTHON] = "(?i)(^|/)(pyproject\\.toml|setup\\.(py|cfg)|Pipfile(\\.lock)?|tox\\.ini|"
                      "(poetry|uv|pdm|pixi)\\.lock|(pylock|pixi|hatch)[^/]*\\.toml|"
                      "[^/]*(environment|conda)[^/]*\\.ya?ml)$|(require|constraint).*\\.(txt|in)$",
    [FAMILY_SCRIPT] = "(^|/)(package(-lock)?\\.json|npm-shrinkwrap\\.json|yarn\\.lock|bun\\.lock|"
                      "pnpm-(lock|workspace)\\.yaml|deno\\.(jsonc?|lock)|import_?map\\.\\w+)$",
    [FAMILY_GO] = "(^|/)go\\.(mod|sum|work)$",
    [FAMILY_RUST] = "(^|/)Cargo\\.(toml|lock)$",
};

/* Python modules that come with a distribution of another name, or with one that needs them. */
static const struct {
    const char *module;
    Strings distributions;
} providers[] = {
    {"yaml", STRINGS("pyyaml")},
    {"jwt", STRINGS("pyjwt")},
    {"dateutil", STRINGS("python-dateutil")},
    {"dotenv", STRINGS("python-dotenv")},
    {"PIL", STRINGS("pillow")},
    {"cv2", STRINGS("opencv")},
    {"bs4", STRINGS("beautifulsoup")},
    {"sklearn", STRINGS("scikit-learn")},
    {"skimage", STRINGS("scikit-image")},
    {"MySQLdb", STRINGS("mysqlclient")},
    {"fitz", STRINGS("pymupdf")},
    {"bson", STRINGS("pymongo", "motor")},
    {"gridfs", STRINGS("pymongo", "motor")},
    {"gi", STRINGS("pygobject")},
    {"googleapiclient", STRINGS("google-api-python-client")},
    {"rest_framework_simplejwt", STRINGS("simplejwt")},
    {"mpl_toolkits", STRINGS("matplotlib")},
    {"pylab", STRINGS("matplotlib")},
    {"win32api", STRINGS("pywin32")},
    {"win32con", STRINGS("pywin32")},
    {"win32com", STRINGS("pywin32")},
    {"pythoncom", STRINGS("pywin32")},
    {"werkzeug", STRINGS("flask")},
    {"jinja2", STRINGS("flask", "sphinx")},
    {"markupsafe", STRINGS("flask", "jinja2")},
    {"itsdangerous", STRINGS("flask")},
    {"click", STRINGS("flask", "typer")},
    {"starlette", STRINGS("fastapi")},
    {"pydantic", STRINGS("fastapi")},
    {"pydantic_core", STRINGS("pydantic")},
    {"asgiref", STRINGS("django")},
    {"botocore", STRINGS("boto3")},
    {"urllib3", STRINGS("requests")},
    {"numpy", STRINGS("pandas", "scipy", "scikit", "matplotlib")},
    {"docutils", STRINGS("sphinx")},
    {"kombu", STRINGS("celery")},
};

/* Python spells a name in any case, and Python and Rust with any sign between its words. */
static void append_plain(GString *plain, Family family, const char *text)
{
    bool is_loose = family == FAMILY_PYTHON || family == FAMILY_RUST;
    for (; *text != '\0'; text++) {
        if (!is_loose || strchr("-_.", *text) == NULL)
            g_string_append_c(plain, g_ascii_tolower(*text));
    }
}

bool manifests_include(Family family, const char *path)
{
    return names[family] != NULL && pattern_finds(names[family], path);
}

static const char *all_text(Codebase *codebase, Family family)
{
    if (codebase->manifests == NULL)
        codebase->manifests = string_map_new(g_free);
    const char *key = names[family] ?: "";
    if (string_map_has(codebase->manifests, key))
        return g_tree_lookup(codebase->manifests, key);
    GString *all = g_string_new(NULL);
    const GPtrArray *files = codebase_files(codebase);
    FOR_EACH(const TreeFile, file, files) {
        if (!manifests_include(family, file->path))
            continue;
        g_autoptr(Blob) text = text_decode_take(
            view_load(codebase->input->view, file, MANIFEST_SIZE_LIMIT, NULL), NULL);
        append_plain(all, family, text != NULL ? text->bytes : "");
        g_string_append_c(all, '\n');
    }
    string_map_put(codebase->manifests, key, all->str);
    return g_string_free(all, FALSE);
}

bool manifests_exist(Codebase *codebase, Family family)
{
    return !text_empty(all_text(codebase, family));
}

static bool is_well_known(Family family, const char *name)
{
    if (family != FAMILY_PYTHON && family != FAMILY_SCRIPT)
        return false;
    g_autofree char *key = g_ascii_strdown(name, -1);
    g_auto(GStrv) known = g_strsplit(
        well_known_packages[family == FAMILY_PYTHON ? ECOSYSTEM_PYPI : ECOSYSTEM_NPM], " ", -1);
    /* That list leaves out names that are too short to have lookalikes. */
    Strings short_ones = family == FAMILY_PYTHON
                             ? STRINGS("lxml", "jwt", "yaml", "rich", "tqdm", "bs4", "pil", "pytz",
                                       "ldap", "jose", "six")
                             : STRINGS("cors", "next", "vue", "zod", "uuid", "jest", "pg", "ws",
                                       "koa", "hono", "joi", "ejs", "pug", "glob", "knex", "got",
                                       "jose", "vite", "rxjs", "ssh2", "pino", "chai", "yaml");
    return strings_contain((Strings)known, key) || strings_contain(short_ones, key);
}

static bool has_text(Codebase *codebase, Family family, const char *name)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    append_plain(plain, family, name);
    const char *all = all_text(codebase, family);
    /* A project with no manifest cannot declare anything, and these surely exist. */
    if (*all == '\0')
        return is_well_known(family, name);
    /* The map keeps the answers too: a text for yes. */
    g_autofree char *key = g_strdup_printf("%d %s", family, plain->str);
    if (!string_map_has(codebase->manifests, key))
        string_map_put(codebase->manifests, key,
                       strstr(all, plain->str) != NULL ? g_strdup("") : NULL);
    return g_tree_lookup(codebase->manifests, key) != NULL;
}

bool manifests_mention(Codebase *codebase, Family family, const char *name)
{
    for (size_t i = 0; family == FAMILY_PYTHON && i < G_N_ELEMENTS(providers); i++) {
        if (!text_equal(providers[i].module, name))
            continue;
        FOR_EACH_STRING(distribution, providers[i].distributions) {
            if (has_text(codebase, family, distribution))
                return true;
        }
    }
    return has_text(codebase, family, name);
}
