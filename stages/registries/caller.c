#include "stages/registries/caller.h"

#include <fnmatch.h>

#include "checks/dependencies/packages/location.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/base/tool.h"

#define SETTINGS_SIZE_LIMIT MIB

#define URL_LIST "(?<url>https?://[^\\s\"'<>,|\\\\]+)"
#define UV_TOML "$UV_CONFIG_FILE/|$XDG_CONFIG_HOME/uv/uv.toml|~/.config/uv/uv.toml"
#define UV_INDEX(rest) "(?m)^\\[\\[index\\]\\]" rest "[^[]*?^url *= *[\"']" URL_GROUP
#define GO_ENV "$GOENV/|$XDG_CONFIG_HOME/go/env|~/.config/go/env"
#define CARGO_REPLACEMENT                                                                          \
    "(?s)\\A(?=.*?\\nreplace-with *= *[\"']([\\w-]+)).*?\\[(?:source|registries)\\.\"?\\1\"?\\]"   \
    "[^[]*?(?:registry|index) *= *[\"']sparse\\+" URL_GROUP
#define XML_COMMENT "<!--.*?-->(*SKIP)(*FAIL)|"
#define MAVEN_MIRROR                                                                               \
    "(?s)" XML_COMMENT "<mirror>(?=(?:(?!</mirror>).)*?<mirrorOf>(?:[^<]*,)?\\s*"                  \
    "(?:(?:external:)?\\*|central)\\s*[,<])(?:(?!</mirror>).)*?<url>\\s*" URL_GROUP
#define MAVEN_REPOSITORY                                                                           \
    "(?s)" XML_COMMENT "<repository>(?:(?!</repository>).)*?<url>\\s*" URL_GROUP
#define COMPOSER_CONFIG "$COMPOSER_HOME/config.json|~/.config/composer/config.json"
#define COMPOSER_MIRROR "\"packagist(?:\\.org)?\"\\s*:\\s*" COMPOSER_REPOSITORY

/* What caller_ask_registry leaves out. Of the places that name a registry instead of the usual one,
 * the first counts. */
static const struct {
    EcosystemId ecosystem;
    const char *places, *pattern;
    RegistryRole role;
} settings[] = {
    {ECOSYSTEM_NPM, "$NPM_CONFIG_REGISTRY|$BUN_CONFIG_REGISTRY", URL_GROUP, REGISTRY_INSTEAD},
    {ECOSYSTEM_NPM, CALLER_NPMRC, NPMRC_REGISTRY, REGISTRY_INSTEAD},
    {ECOSYSTEM_NPM, "~/.yarnrc.yml", YARNRC_REGISTRY, REGISTRY_INSTEAD},
    {ECOSYSTEM_NPM, CALLER_NPMRC, NPMRC_SCOPE},
    {ECOSYSTEM_NPM, "~/.yarnrc.yml", YARNRC_SCOPE},
    {ECOSYSTEM_PYPI, "$UV_INDEX_URL", URL_GROUP, REGISTRY_INSTEAD},
    {ECOSYSTEM_PYPI, UV_TOML, "(?m)^index-url *= *[\"']" URL_GROUP, REGISTRY_INSTEAD},
    {ECOSYSTEM_PYPI, UV_TOML, UV_INDEX("(?=[^[]*?^default *= *true)"), REGISTRY_INSTEAD},
    {ECOSYSTEM_PYPI, UV_TOML, UV_INDEX("(?![^[]*?^explicit *= *true)")},
    {ECOSYSTEM_PYPI, "$PIP_EXTRA_INDEX_URL", URL_GROUP},
    {ECOSYSTEM_PYPI, "$UV_INDEX|$UV_EXTRA_INDEX_URL", URL_GROUP},
    {ECOSYSTEM_CARGO, "$CARGO_HOME/config.toml|~/.cargo/config.toml", CARGO_REPLACEMENT,
     REGISTRY_INSTEAD},
    {ECOSYSTEM_CARGO, "$CARGO_HOME/config|~/.cargo/config", CARGO_REPLACEMENT, REGISTRY_INSTEAD},
    {ECOSYSTEM_GO, GO_ENV, "(?m)^GOPROXY=" URL_LIST, REGISTRY_INSTEAD},
    {ECOSYSTEM_MAVEN, "~/.m2/settings.xml", MAVEN_MIRROR, REGISTRY_INSTEAD},
    {ECOSYSTEM_MAVEN, "$MAVEN_HOME/conf/settings.xml|/etc/maven/settings.xml", MAVEN_MIRROR,
     REGISTRY_INSTEAD},
    {ECOSYSTEM_MAVEN, "~/.m2/settings.xml", MAVEN_REPOSITORY},
    {ECOSYSTEM_RUBYGEMS, "$BUNDLE_USER_CONFIG/|~/.bundle/config",
     "(?m)^BUNDLE_MIRROR__(?:ALL|(?:HTTPS://)?RUBYGEMS__ORG/?): *[\"']?" URL_GROUP,
     REGISTRY_INSTEAD},
    {ECOSYSTEM_PACKAGIST, COMPOSER_CONFIG, COMPOSER_MIRROR, REGISTRY_INSTEAD},
    {ECOSYSTEM_PACKAGIST, "~/.composer/config.json", COMPOSER_MIRROR, REGISTRY_INSTEAD},
    {ECOSYSTEM_PACKAGIST, COMPOSER_CONFIG, COMPOSER_REPOSITORY},
    {ECOSYSTEM_PACKAGIST, "~/.composer/config.json", COMPOSER_REPOSITORY},
    {ECOSYSTEM_NUGET, "~/.nuget/NuGet/NuGet.Config", NUGET_SOURCE(""), REGISTRY_INSTEAD},
    {ECOSYSTEM_PUB, "$PUB_HOSTED_URL", URL_GROUP, REGISTRY_INSTEAD},
    {ECOSYSTEM_HEX, "$HEX_MIRROR_URL|$HEX_MIRROR", URL_GROUP, REGISTRY_INSTEAD},
};

/* Public registries that builds use for some names without spelling out a URL. */
static const struct {
    EcosystemId ecosystem;
    const char *names, *url;
} companions[] = {
    {ECOSYSTEM_NPM, "^" JSR_SCOPE, "https://npm.jsr.io"},
    {ECOSYSTEM_MAVEN, "^(?:android|com\\.android|com\\.google)",
     "https://dl.google.com/dl/android/maven2"},
    {ECOSYSTEM_MAVEN, "gradle", "https://plugins.gradle.org/m2"},
};

/* A job may keep its tools' homes in the checkout, to cache them. */
static bool tools_read_checkout(const char *checkout)
{
    const GRegex *places = REGEX("(?i)^(?:HOME|XDG_CONFIG_(?:HOME|DIRS)|PIP_CONFIG_FILE|GOENV|"
                                 "npm_config_(?:userconfig|globalconfig|prefix))$");
    g_auto(GStrv) names = g_listenv();
    FOR_EACH_STRING(name, names) {
        if (regex_finds(places, name) && path_leads_into(g_getenv(name), checkout))
            return true;
    }
    return false;
}

static char *ask(Strings command, const char *checkout)
{
    return command != NULL && !tools_read_checkout(checkout)
               ? tool_run(command, checkout, TOOL_QUESTION_SECONDS, NULL)
               : NULL;
}

static char *from_variables(const PackageSource *source)
{
    FOR_EACH_STRING(variable, source->variables) {
        if (!text_empty(g_getenv(variable)))
            return g_strdup(g_getenv(variable));
    }
    return NULL;
}

static char *from_answer(const PackageSource *source, const char *answer)
{
    return source->in_answer != NULL ? regex_capture(regex_constant(source->in_answer), answer)
                                     : g_strdup(answer);
}

char *caller_ask_registry(const PackageSource *source, const char *checkout)
{
    char *named = from_variables(source);
    g_autofree char *answer = named == NULL ? ask(source->ask_registry, checkout) : NULL;
    return named ?: from_answer(source, answer);
}

static char *read_file(const char *path, const char *checkout)
{
    if (!g_path_is_absolute(path) || path_leads_into(path, checkout))
        return NULL;
    g_autoptr(Blob) text = text_decode_take(file_read(path, SETTINGS_SIZE_LIMIT, NULL), NULL);
    return text != NULL ? g_strdup(text->bytes) : NULL;
}

char *caller_read(const char *places, const char *checkout)
{
    g_auto(GStrv) choices = g_strsplit(places, "|", 0);
    FOR_EACH_STRING(place, choices) {
        const char *rest = strchrnul(place, '/');
        g_autofree char *variable = g_strndup(place, rest - place);
        const char *value = place[0] == '$'   ? g_getenv(variable + 1)
                            : place[0] == '~' ? g_get_home_dir()
                                              : "/";
        if (text_empty(value))
            continue;
        g_autofree char *path = g_strconcat(value, text_equal(rest, "/") ? "" : rest, NULL);
        return rest[0] == '\0' ? g_steal_pointer(&path) : read_file(path, checkout);
    }
    return NULL;
}

static bool has_replacement(const CallerRegistries *caller)
{
    FOR_EACH(const NamedRegistry, registry, caller->named) {
        if (registry->role == REGISTRY_INSTEAD)
            return true;
    }
    return false;
}

/* npm and Go report the public registry if they know no other, and another tool may know one. */
static void read_reported(CallerRegistries *caller, const char *reported)
{
    caller->has_none = regex_finds(REGEX("^(?:off|direct|file:)"), reported);
    named_registries_read(caller->named, URL_LIST, REGISTRY_INSTEAD, reported);
    NamedRegistry *only = caller->named->len == 1 ? caller->named->pdata[0] : NULL;
    if (only != NULL && registry_is_public(caller, only->url))
        g_ptr_array_set_size(caller->named, 0);
}

static void ask_manager(CallerRegistries *caller, const PackageSource *source, const char *checkout)
{
    g_autofree char *named = from_variables(source);
    bool is_worth_asking = named == NULL || source->in_answer != NULL;
    g_autofree char *answer = is_worth_asking ? ask(source->ask_registry, checkout) : NULL;
    g_autofree char *answered = from_answer(source, answer);
    read_reported(caller, named ?: answered);
    FOR_EACH_MATCH(match, REGEX("(?m)^(?:global|install)\\.extra-index-url=.*"), answer ?: "") {
        g_autofree char *urls = g_match_info_fetch(match, 0);
        named_registries_read(caller->named, URL_LIST, REGISTRY_EXTRA, urls);
    }
}

static char *read_unproxied(const char *checkout)
{
    g_autofree char *file = caller_read(GO_ENV, checkout);
    return caller_read("$GONOPROXY", checkout)
               ?: regex_capture(REGEX("(?m)^GONOPROXY=(.+)"), file)
                      ?: caller_read("$GOPRIVATE", checkout)
                             ?: regex_capture(REGEX("(?m)^GOPRIVATE=(.+)"), file);
}

static char *find_public_registry(const Ecosystem *ecosystem, const char *checkout)
{
    if (ecosystem->ask_public_registry == NULL)
        return g_strdup(ecosystem->public_registry);
    g_autofree char *answer =
        tool_run(ecosystem->ask_public_registry, checkout, TOOL_QUESTION_SECONDS, NULL);
    return regex_capture(REGEX("^(https?://\\S+?)/?$"), answer);
}

CallerRegistries *caller_registries_find(const Ecosystem *ecosystem, const char *checkout)
{
    CallerRegistries *caller = g_new(CallerRegistries, 1);
    *caller = (CallerRegistries){ecosystem, named_registries_new()};
    caller->public_registry = find_public_registry(ecosystem, checkout);
    if (ecosystem_source(ecosystem) != NULL)
        ask_manager(caller, ecosystem_source(ecosystem), checkout);
    if (ecosystem->id == ECOSYSTEM_GO)
        caller->unproxied = read_unproxied(checkout);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (settings[i].ecosystem != ecosystem->id ||
            (settings[i].role == REGISTRY_INSTEAD && (caller->has_none || has_replacement(caller))))
            continue;
        g_autofree char *text = caller_read(settings[i].places, checkout);
        named_registries_read(caller->named, settings[i].pattern, settings[i].role, text);
    }
    return caller;
}

void caller_registries_free(CallerRegistries *caller)
{
    g_ptr_array_unref(caller->named);
    g_free(caller->public_registry);
    g_free(caller->unproxied);
    g_free(caller);
}

/* Each pattern is for the leading parts of a module's path. */
bool caller_keeps_private(const CallerRegistries *caller, const char *name)
{
    g_auto(GStrv) patterns = g_strsplit(caller->unproxied ?: "", ",", 0);
    FOR_EACH_STRING(pattern, patterns) {
        g_autofree char *glob = regex_remove(REGEX("^\\s+|/?\\s*$"), pattern);
        if (fnmatch(glob, name, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return true;
    }
    return false;
}

void caller_choose(const CallerRegistries *caller, const char *name, GPtrArray *urls)
{
    g_autofree char *scope = g_strndup(name, ecosystem_owner_length(caller->ecosystem, name));
    bool is_replaced = named_registries_choose(caller->named, scope, urls) || caller->has_none;
    if (!is_replaced && caller->public_registry != NULL)
        g_ptr_array_add(urls, caller->public_registry);
    for (size_t i = 0; i < G_N_ELEMENTS(companions); i++) {
        if (companions[i].ecosystem == caller->ecosystem->id &&
            pattern_finds(companions[i].names, name))
            g_ptr_array_add(urls, (char *)companions[i].url);
    }
}

bool registry_is_public(const CallerRegistries *caller, const char *url)
{
    const PackageSource *source = ecosystem_source(caller->ecosystem);
    g_auto(Location) location = {0};
    g_auto(Location) usual = {0};
    return caller->public_registry != NULL && location_parse(&location, url) &&
           location_parse(&usual, caller->public_registry) &&
           (text_equal(location.host, usual.host) ||
            (source != NULL && strings_contain(source->hosts, location.host)));
}
