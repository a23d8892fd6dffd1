#include "stages/registries/protocols.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/base/timestamp.h"
#include "stages/registries/licenses.h"

/* The inquiry's name and version are safe in a URL. */
typedef bool Protocol(Registry *registry, Inquiry *inquiry, GError **error);

#define NO_RELEASE(error) fail(error, GATE_ERROR_NOT_FOUND, "it has no release")

/* No registry has any other, and it could steer a request elsewhere. */
static bool is_valid_name(const char *name)
{
    return name != NULL && strstr(name, "..") == NULL &&
           regex_finds(REGEX("^@?[\\w~-][\\w.~+-]*+(?:[/:][\\w~-][\\w.~+-]*+)*+\\z"), name);
}

G_GNUC_PRINTF(3, 4)
static char *get_text(Registry *registry, GError **error, const char *format, ...)
{
    g_autofree char *target = FORMATTED(format);
    g_autoptr(HttpResponse) response = registry_get(registry, target, NULL, error);
    return response != NULL ? g_strdup(response->body->bytes) : NULL;
}

G_GNUC_PRINTF(3, 4)
static json_t *get_json(Registry *registry, GError **error, const char *format, ...)
{
    g_autofree char *target = FORMATTED(format);
    return registry_get_json(registry, target, error);
}

/* For a list that is never a web page, as a proxy's request to sign in is. */
static bool check_listed(const char *text, GError **error)
{
    return text != NULL && (!regex_finds(REGEX("(?i)^\\s*+<(?:!doctype )?html"), text) ||
                            fail(error, GATE_ERROR_INPUT, "its answer is a web page"));
}

/* Whether the registry said Not Found, which is then forgotten, so that it can be asked again. */
static bool take_absence(GError **error)
{
    bool is_absent = error_is(*error, GATE_ERROR_NOT_FOUND);
    if (is_absent)
        g_clear_error(error);
    return is_absent;
}

static gint64 earliest(const json_t *list, const char *key)
{
    gint64 first = G_MAXINT64;
    FOR_EACH_ITEM(item, list)
        first = MIN(first, timestamp_parse(json_get_text(item, key)));
    return json_array_size(list) > 0 ? first : 0;
}

static char *npm_license(const json_t *release)
{
    return license_from_json(json_object_get(release, "license")
                                 ?: json_object_get(release, "licenses"));
}

static bool ask_npm(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autofree char *path = regex_replace(REGEX("/"), inquiry->name, "%2f");
    g_autoptr(json_t) answer = get_json(registry, error, "%s", path);
    const json_t *time = json_object_get(answer, "time");
    const json_t *versions = json_object_get(answer, "versions");
    if (json_object_get(time, "unpublished") != NULL && json_object_size(versions) == 0)
        return NO_RELEASE(error);
    inquiry->published = timestamp_parse(json_get_text(time, "created"));
    if (inquiry->wants_license && answer != NULL) {
        const char *latest = json_get_text(json_object_get(answer, "dist-tags"), "latest");
        inquiry->license =
            npm_license(json_object_get(versions, inquiry->version ?: latest ?: "") ?: answer);
    } else if (inquiry->wants_license && error_is(*error, GATE_ERROR_LIMIT)) {
        g_autoptr(json_t) release =
            get_json(registry, NULL, "%s/%s", path, inquiry->version ?: "latest");
        inquiry->license = npm_license(release);
    }
    return answer != NULL;
}

/* The links of a simple index's page, as its JSON form has them. */
static json_t *files_of_page(const char *html)
{
    json_t *files = json_array();
    FOR_EACH_MATCH(match, REGEX("(?i)<a\\s[^>]*?href=[\"']?([^\\s\"'#>]++)"), html) {
        g_autofree char *url = g_match_info_fetch(match, 1);
        json_t *file = json_object();
        json_put_text(file, "url", url);
        if (regex_finds(REGEX("(?i)\\.(?:whl|zip|egg|tgz|tar(?:\\.\\w++)?)(?:\\?|$)"), url))
            json_array_append(files, file);
        json_decref(file);
    }
    return files;
}

/* A mirror that serves only the simple API may have a wheel's metadata beside the wheel. */
static char *wheel_license(Registry *registry, const Inquiry *inquiry, const char *page,
                           const json_t *files)
{
    const char *wheel = NULL;
    FOR_EACH_ITEM(file, files) {
        const char *url = json_get_text(file, "url") ?: "";
        g_autofree char *version =
            regex_capture(REGEX("^[^-]++-([^-]++)-.*\\.whl$"), path_name(url));
        if (version != NULL &&
            (inquiry->version == NULL || version_compare_pypi(version, inquiry->version) == 0))
            wheel = url;
    }
    g_autofree char *url =
        wheel != NULL ? g_uri_resolve_relative(page, wheel, G_URI_FLAGS_ENCODED, NULL) : NULL;
    g_autofree char *metadata = url != NULL ? get_text(registry, NULL, "%s.metadata", url) : NULL;
    return metadata != NULL ? license_from_metadata(metadata) : NULL;
}

static char *pypi_api_license(Registry *registry, const Inquiry *inquiry)
{
    g_autofree char *root = regex_capture(REGEX("^(.*)/simple/?$"), registry->url);
    g_autoptr(json_t) answer =
        root != NULL ? get_json(registry, NULL, "%s/pypi/%s%s%s/json", root, inquiry->name,
                                inquiry->version != NULL ? "/" : "", inquiry->version ?: "")
                     : NULL;
    return license_from_pypi(json_object_get(answer, "info"));
}

static bool ask_pypi(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autofree char *path = g_strconcat(inquiry->name, "/", NULL);
    g_autoptr(HttpResponse) page = registry_get(
        registry, path, "Accept: application/vnd.pypi.simple.v1+json, text/html;q=0.1", error);
    if (inquiry->wants_license && (page != NULL || error_is(*error, GATE_ERROR_LIMIT)))
        inquiry->license = pypi_api_license(registry, inquiry);
    if (page == NULL)
        return false;
    g_autoptr(json_t) answer = fetch_parse(page, NULL);
    g_autoptr(json_t) files = answer != NULL ? json_incref(json_object_get(answer, "files"))
                                             : files_of_page(page->body->bytes);
    if (files == NULL || (json_array_size(files) == 0 &&
                          regex_finds(REGEX("(?i)<(?:form|script)\\b"), page->body->bytes)))
        return fail(error, GATE_ERROR_INPUT, "its answer is no list of files");
    if (json_array_size(files) == 0)
        return NO_RELEASE(error);
    inquiry->published = earliest(files, "upload-time");
    if (inquiry->wants_license && inquiry->license == NULL)
        inquiry->license = wheel_license(registry, inquiry, page->body->path, files);
    return true;
}

static char *crate_path(const char *name)
{
    g_autofree char *crate = g_ascii_strdown(name, -1);
    size_t length = strlen(crate);
    return length < 3    ? g_strdup_printf("%zu/%s", length, crate)
           : length == 3 ? g_strdup_printf("3/%.1s/%s", crate, crate)
                         : g_strdup_printf("%.2s/%.2s/%s", crate, crate + 2, crate);
}

/* The index has no licences, but names the API that has. */
static char *crate_license(Registry *registry, const Inquiry *inquiry, const char *releases)
{
    const char *api = json_get_text(registry_describe(registry, "config.json", NULL), "api");
    g_autofree char *last = regex_capture(REGEX("(?s).*\"vers\": ?\"([\\w.+-]++)\""), releases);
    const char *version = inquiry->version ?: last;
    if (api == NULL || version == NULL)
        return NULL;
    g_autofree char *url = fetch_url(api, "api/v1/crates/%s/%s", inquiry->name, version);
    g_autoptr(json_t) answer = registry_get_json(registry, url, NULL);
    return license_from_json(json_object_get(json_object_get(answer, "version"), "license"));
}

static bool ask_cargo(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autofree char *path = crate_path(inquiry->name);
    g_autofree char *releases = get_text(registry, error, "%s", path);
    if (!check_listed(releases, error))
        return false;
    g_autofree char *first = regex_capture(REGEX("^.*?\"pubtime\": ?\"([^\"]++)"), releases);
    inquiry->published = timestamp_parse(first);
    if (inquiry->wants_license)
        inquiry->license = crate_license(registry, inquiry, releases);
    return true;
}

/* A proxy writes a capital as `!` and the small letter. */
static bool ask_go(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autofree char *path = regex_replace(REGEX("[A-Z]"), inquiry->name, "!\\l\\0");
    g_autofree char *versions = get_text(registry, error, "%s/@v/list", path);
    return check_listed(versions, error);
}

/* An artifact that was uploaded by hand has a pom and no list of versions. */
static bool ask_maven(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autofree char *folder = regex_replace(REGEX("\\.(?=.*:)|:"), inquiry->name, "/");
    g_autofree char *list = get_text(registry, error, "%s/maven-metadata.xml", folder);
    if (list != NULL && !check_listed(list, error))
        return false;
    g_autofree char *latest = regex_capture(REGEX("<release>(\\w[\\w.+-]*+)<"), list);
    const char *version = inquiry->version ?: latest;
    if (version == NULL || !(list != NULL ? inquiry->wants_license : take_absence(error)))
        return list != NULL;
    g_autofree char *pom = get_text(registry, list != NULL ? NULL : error, "%s/%s/%s-%s.pom",
                                    folder, version, path_name(folder), version);
    if (inquiry->wants_license && pom != NULL)
        inquiry->license = license_from_pom(pom);
    return list != NULL || check_listed(pom, error);
}

/* The entry of the inquiry's version in a list that starts with the latest. */
static const json_t *find_release(const json_t *releases, const char *key, const Inquiry *inquiry)
{
    FOR_EACH_ITEM(release, releases) {
        if (inquiry->version == NULL ||
            version_compare_semver(json_get_text(release, key) ?: "", inquiry->version) == 0)
            return release;
    }
    return NULL;
}

/* A mirror may serve only the compact index, which is all that Bundler needs. */
static bool ask_rubygems(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autoptr(json_t) releases =
        get_json(registry, error, "api/v1/versions/%s.json", inquiry->name);
    if (releases == NULL) {
        g_autofree char *info =
            take_absence(error) ? get_text(registry, error, "info/%s", inquiry->name) : NULL;
        return check_listed(info, error);
    }
    inquiry->published = earliest(releases, "created_at");
    inquiry->license =
        license_from_json(json_object_get(find_release(releases, "number", inquiry), "licenses"));
    return true;
}

/* Packagist's layout is the usual one. Another repository says what its own is. */
static json_t *ask_by_composer_layout(Registry *registry, const char *name, GError **error)
{
    const json_t *root = registry_describe(registry, "packages.json", error);
    const char *layout = json_get_text(root, "metadata-url");
    if (root == NULL || json_object_get(json_object_get(root, "packages"), name) != NULL)
        return root != NULL ? json_object() : NULL;
    if (layout == NULL)
        return fail_null(error, GATE_ERROR_INPUT, "it has no `metadata-url`");
    g_autoptr(GString) target = g_string_new(layout);
    g_string_replace(target, "%package%", name, 0);
    g_autofree char *url =
        g_uri_resolve_relative(registry->url, target->str, G_URI_FLAGS_ENCODED, NULL);
    return url != NULL ? registry_get_json(registry, url, error)
                       : fail_null(error, GATE_ERROR_INPUT, "its `metadata-url` is malformed");
}

static bool ask_packagist(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autoptr(json_t) answer = get_json(registry, error, "p2/%s.json", inquiry->name);
    if (answer == NULL && take_absence(error))
        answer = ask_by_composer_layout(registry, inquiry->name, error);
    const json_t *releases = json_object_get(json_object_get(answer, "packages"), inquiry->name);
    inquiry->published = earliest(releases, "time");
    /* An entry has only what differs from the one before. */
    const json_t *wanted = find_release(releases, "version", inquiry);
    const json_t *license = NULL;
    FOR_EACH_ITEM(release, wanted != NULL ? releases : NULL) {
        license = json_object_get(release, "license") ?: license;
        if (release == wanted)
            break;
    }
    inquiry->license = license_from_json(license);
    return answer != NULL;
}

/* Settings name a feed by its service index, and the policy may give the base address itself. */
static const char *nuget_base_address(Registry *registry, GError **error)
{
    if (regex_finds(REGEX("(?i)/(?:api/v2|nuget)/?$"), registry->url))
        return fail_null(error, GATE_ERROR_INPUT, "gate cannot ask a feed of version 2");
    if (!g_str_has_suffix(registry->url, "/index.json"))
        return registry->url;
    g_autoptr(GError) why = NULL;
    FOR_EACH_ITEM(resource,
                  json_object_get(registry_describe(registry, registry->url, &why), "resources")) {
        if (text_equal(json_get_text(resource, "@type"), "PackageBaseAddress/3.0.0") &&
            json_get_text(resource, "@id") != NULL)
            return json_get_text(resource, "@id");
    }
    return fail_null(error, GATE_ERROR_NETWORK, "%s",
                     why != NULL ? why->message : "it names no package base address");
}

/* `nuspec`, unless it is NULL, gets the manifest of the inquiry's version if that can be had. */
static bool find_nuget(Registry *registry, const Inquiry *inquiry, char **nuspec, GError **error)
{
    const char *base = nuget_base_address(registry, error);
    if (base == NULL)
        return false;
    g_autofree char *key = g_ascii_strdown(inquiry->name, -1);
    g_autofree char *folder = fetch_url(base, "%s", key);
    g_autoptr(json_t) index = get_json(registry, error, "%s/index.json", folder);
    const char *version = NULL;
    FOR_EACH_ITEM(item, json_object_get(index, "versions")) {
        const char *listed = json_string_value(item);
        if (is_valid_name(listed) &&
            (inquiry->version == NULL || version_compare_nuget(listed, inquiry->version) == 0))
            version = listed;
    }
    if (nuspec != NULL && version != NULL)
        *nuspec = get_text(registry, NULL, "%s/%s/%s.nuspec", folder, version, key);
    return index != NULL;
}

static bool ask_nuget(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autofree char *nuspec = NULL;
    bool is_found = find_nuget(registry, inquiry, inquiry->wants_license ? &nuspec : NULL, error);
    inquiry->license = license_from_nuspec(nuspec);
    return is_found;
}

/* The paths are in lower case. The manifest of any release has the name as it was published. */
char *protocol_spell_nuget(Registry *registry, const char *name)
{
    g_autofree char *nuspec = NULL;
    if (is_valid_name(name))
        find_nuget(registry, &(Inquiry){name}, &nuspec, NULL);
    g_autofree char *id = regex_capture(REGEX("<id>([\\w.-]++)</id>"), nuspec);
    return id != NULL && g_ascii_strcasecmp(id, name) == 0 ? g_steal_pointer(&id) : NULL;
}

static bool ask_pub(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autoptr(json_t) answer = get_json(registry, error, "api/packages/%s", inquiry->name);
    inquiry->published = earliest(json_object_get(answer, "versions"), "published");
    return answer != NULL;
}

static bool ask_hex(Registry *registry, Inquiry *inquiry, GError **error)
{
    g_autofree char *releases = get_text(registry, error, "packages/%s", inquiry->name);
    return check_listed(releases, error);
}

static Protocol *const protocols[ECOSYSTEM_COUNT] = {
    [ECOSYSTEM_NPM] = ask_npm,
    [ECOSYSTEM_PYPI] = ask_pypi,
    [ECOSYSTEM_CARGO] = ask_cargo,
    [ECOSYSTEM_GO] = ask_go,
    [ECOSYSTEM_MAVEN] = ask_maven,
    [ECOSYSTEM_RUBYGEMS] = ask_rubygems,
    [ECOSYSTEM_PACKAGIST] = ask_packagist,
    [ECOSYSTEM_NUGET] = ask_nuget,
    [ECOSYSTEM_PUB] = ask_pub,
    [ECOSYSTEM_HEX] = ask_hex,
};

bool protocol_ask(const Ecosystem *ecosystem, Registry *registry, Inquiry *inquiry, GError **error)
{
    if (protocols[ecosystem->id] == NULL || !is_valid_name(inquiry->name))
        return fail(error, GATE_ERROR_NOT_FOUND, "it is not a valid name");
    /* The latest release's licence does not speak for a version that cannot be asked about. */
    if (inquiry->version != NULL && !is_valid_name(inquiry->version))
        *inquiry = (Inquiry){inquiry->name};
    g_autoptr(GError) why = NULL;
    /* Only a package that exists has too long a history. */
    if (protocols[ecosystem->id](registry, inquiry, &why) || error_is(why, GATE_ERROR_LIMIT))
        return true;
    g_clear_pointer(&inquiry->license, g_free);
    return fail_with(error, &why);
}
