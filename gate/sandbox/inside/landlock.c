#include "gate/sandbox/inside/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "gate/base/path.h"
#include "gate/sandbox/inside/files/store.h"

/* Version 3 is the first to guard truncation; version 6 keeps signals in. The headers that gate is
 * built with may be older than both. */
enum { LEAST_VERSION = 3, SCOPE_VERSION = 6, SCOPE_SOCKETS_AND_SIGNALS = 3 };
#define ACCESS_TRUNCATE (1ULL << 14)
#define ACCESS_ALL ((ACCESS_TRUNCATE << 1) - 1)

#define ACCESS_READ                                                                                \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ACCESS_FILE                                                                                \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE |   \
     ACCESS_TRUNCATE)

typedef struct {
    guint64 files, network, scopes;
} RulesetAttributes;

static bool allow(int rules, const char *path, guint64 access, GError **error)
{
    struct stat status;
    g_auto(Fd) fd = open(path, O_PATH | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) != 0)
        return true;
    const struct landlock_path_beneath_attr rule = {
        S_ISDIR(status.st_mode) ? access : access & ACCESS_FILE, fd};
    return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0 ||
           fail_errno(error, "cannot allow %s", path);
}

/* Landlock can only grant, so a folder that holds something `closed` is granted piece by piece.
 * All paths are real. */
static bool allow_around(int rules, const char *path, const GPtrArray *closed, GError **error)
{
    bool whole = true;
    FOR_EACH(const char, place, closed) {
        if (text_equal(place, path))
            return true;
        whole = whole && !path_within(place, path);
    }
    g_autoptr(GPtrArray) names = whole ? NULL : file_list(path, NULL);
    FOR_EACH(const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!g_file_test(inner, G_FILE_TEST_IS_SYMLINK) &&
            !allow_around(rules, inner, closed, error))
            return false;
    }
    return allow(rules, path, whole ? ACCESS_READ : LANDLOCK_ACCESS_FS_READ_DIR, error);
}

static bool allow_cache(int rules, const Volume *volume, const char *cache, GError **error)
{
    g_autofree char *real = realpath(cache, NULL);
    if (real == NULL)
        return true;
    g_autoptr(GPtrArray) closed = paths_new();
    FOR_EACH(const Layer, layer, volume->layers) {
        FOR_EACH(const char, path, layer->removed)
            g_ptr_array_add(closed, g_build_filename(real, path, NULL));
    }
    return allow_around(rules, real, closed, error);
}

static bool allow_volumes(const Inside *inside, int rules, GError **error)
{
    FOR_EACH(const Store, store, inside->stores) {
        const Volume *volume = store->volume;
        const char *cache = store_linked_cache(inside, volume);
        guint64 access = volume->kind == VOLUME_READ_ONLY ? ACCESS_READ : ACCESS_ALL;
        if (cache != NULL && !allow_cache(rules, volume, cache, error))
            return false;
        if (!volume_is_cache(volume) && !allow(rules, store->path, access, error))
            return false;
    }
    return true;
}

static void add_real(GPtrArray *paths, const char *path)
{
    char *real = realpath(path, NULL);
    if (real != NULL)
        g_ptr_array_add(paths, real);
}

/* No mount covers the hidden files here, or a checkout at a place such as /usr/src/app. */
static bool allow_shown(const Plan *plan, int rules, GError **error)
{
    g_autoptr(GPtrArray) closed = paths_new();
    add_real(closed, plan_workspace(plan)->path);
    FOR_EACH(const char, path, plan->hidden)
        add_real(closed, path);
    FOR_EACH(const char, path, plan->shown) {
        g_autofree char *real = realpath(path, NULL);
        if (real != NULL && !allow_around(rules, real, closed, error))
            return false;
    }
    return true;
}

static bool allow_system(int rules, GError **error)
{
    FOR_EACH_STRING(path,
                    STRINGS("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")) {
        if (!allow(rules, path, ACCESS_FILE, error))
            return false;
    }
    /* Semaphores live in /dev/shm. It is the host's, so it cannot be listed. */
    return allow(rules, "/proc", ACCESS_READ, error) &&
           allow(rules, "/dev/shm",
                 ACCESS_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE, error);
}

bool landlock_confine(const Inside *inside, GError **error)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < LEAST_VERSION)
        return fail(error, GATE_ERROR_DENIED, "this kernel lacks Landlock version %d",
                    LEAST_VERSION);
    const RulesetAttributes attributes = {ACCESS_ALL, 0,
                                          version >= SCOPE_VERSION ? SCOPE_SOCKETS_AND_SIGNALS : 0};
    g_auto(Fd) rules = (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    if (rules < 0)
        return fail_errno(error, "cannot make Landlock's rules");
    return allow_shown(inside->plan, rules, error) && allow_system(rules, error) &&
           allow_volumes(inside, rules, error) &&
           (syscall(SYS_landlock_restrict_self, rules, 0) == 0 ||
            fail_errno(error, "cannot apply Landlock's rules"));
}
