#include "gate/sandbox/image.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>

#include "gate/base/file.h"
#include "gate/base/formats/json.h"
#include "gate/base/path.h"
#include "gate/base/tool.h"

#define DIGEST_PREFIX "sha256:"

void image_free(Image *image)
{
    g_free(image->root);
    g_free(image->digest);
    g_strfreev(image->env);
    g_free(image);
}

/* A registry is asked for the digest itself. Files are named without it, and checked afterwards. */
static char *source_of(const char *reference)
{
    g_autofree char *name = g_strndup(reference, strrchr(reference, '@') - reference);
    FOR_EACH_STRING(transport, STRINGS("oci:", "oci-archive:", "dir:")) {
        if (g_str_has_prefix(name, transport)) {
            g_autofree char *path = g_canonicalize_filename(name + strlen(transport), NULL);
            return g_strconcat(transport, path, NULL);
        }
    }
    /* skopeo refuses a tag beside a digest. */
    char *tag = strchr(path_name(name), ':');
    if (tag != NULL)
        *tag = '\0';
    return g_strconcat(g_str_has_prefix(name, "docker://") ? "" : "docker://", name,
                       strrchr(reference, '@'), NULL);
}

static bool run(Strings argv, const char *checkout, GError **error)
{
    g_autofree char *out = tool_run(argv, checkout, TOOL_DOWNLOAD_SECONDS, error);
    return out != NULL;
}

static bool check_digest(const char *file, const char *wanted, GError **error)
{
    g_autoptr(Blob) found = file_read(file, KIB, error);
    return found != NULL && (text_equal(found->bytes, wanted) ||
                             fail(error, GATE_ERROR_INPUT,
                                  "its digest is %s, not the one that is pinned", found->bytes));
}

/* Leaves the unpacked bundle in `draft`/bundle. */
static bool fetch(const char *reference, const char *digest, const char *draft,
                  const char *checkout, GError **error)
{
    g_autofree char *source = source_of(reference);
    g_autofree char *layout = g_strconcat(draft, "/layout:image", NULL);
    g_autofree char *target = g_strconcat("oci:", layout, NULL);
    g_autofree char *digest_file = g_build_filename(draft, "digest", NULL);
    g_autofree char *bundle = g_build_filename(draft, "bundle", NULL);
    /* An OCI layout cannot store signatures; they are verified all the same. */
    return run(STRINGS("skopeo", "copy", "--quiet", "--remove-signatures", "--digestfile",
                       digest_file, source, target),
               checkout, error) &&
           (g_str_has_prefix(source, "docker://") || check_digest(digest_file, digest, error)) &&
           run(STRINGS("umoci", "unpack", "--rootless", "--image", layout, bundle), checkout,
               error);
}

/* Other gates share the cache: one fetches, and the bundle appears whole or not at all. */
static bool fill_cache(const char *reference, const char *digest, const char *cache,
                       const char *bundle, const char *checkout, GError **error)
{
    g_mkdir_with_parents(cache, 0700);
    g_auto(Fd) lock = open(cache, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        return fail_errno(error, "cannot use %s (XDG_CACHE_HOME names another place)", cache);
    if (path_exists(bundle, "rootfs"))
        return true;
    g_autofree char *draft = g_build_filename(cache, "draft", NULL);
    g_autofree char *unpacked = g_build_filename(draft, "bundle", NULL);
    bool done =
        file_remove_tree(draft, error) &&
        (g_mkdir_with_parents(draft, 0700) == 0 || fail_errno(error, "cannot make %s", draft)) &&
        fetch(reference, digest, draft, checkout, error) &&
        (rename(unpacked, bundle) == 0 || fail_errno(error, "cannot make %s", bundle));
    file_remove_tree(draft, NULL);
    return done;
}

static GStrv read_variables(const char *bundle, GError **error)
{
    g_autoptr(Blob) file = file_read_beneath(bundle, "config.json", MIB, error);
    g_autoptr(json_t) config = file != NULL ? json_parse(file, error) : NULL;
    if (config == NULL)
        return NULL;
    g_auto(GStrv) entries = json_dup_strings(json_object_get(config, "process"), "env");
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    FOR_EACH_STRING(entry, entries) {
        /* A bare name would ask for the caller's value. */
        if (strchr(entry, '=') != NULL)
            g_strv_builder_add(variables, entry);
    }
    return g_strv_builder_end(variables);
}

Image *image_load(const char *reference, const char *checkout, GError **error)
{
    g_autoptr(Image) image = g_new0(Image, 1);
    image->digest = g_strdup(strrchr(reference, '@') + 1);
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "gate", "images", NULL);
    g_autofree char *bundle = g_build_filename(cache, image->digest + strlen(DIGEST_PREFIX), NULL);
    image->root = g_build_filename(bundle, "rootfs", NULL);
    if ((!path_exists(bundle, "rootfs") &&
         !fill_cache(reference, image->digest, cache, bundle, checkout, error)) ||
        (image->env = read_variables(bundle, error)) == NULL) {
        g_prefix_error(error, "cannot use the image %s: ", reference);
        return NULL;
    }
    return g_steal_pointer(&image);
}
