#include "gate/net/libcurl.h"

#include <dlfcn.h>

#include "gate/base/list.h"

static Libcurl library;

static bool bind_functions(void *loaded)
{
#define BIND(member, name) ((library.member = dlsym(loaded, #name)) != NULL)
    return BIND(global_init, curl_global_init) && BIND(init, curl_easy_init) &&
           BIND(reset, curl_easy_reset) && BIND(cleanup, curl_easy_cleanup) &&
           BIND(set, curl_easy_setopt) && BIND(perform, curl_easy_perform) &&
           BIND(get, curl_easy_getinfo) && BIND(explain, curl_easy_strerror) &&
           BIND(list_append, curl_slist_append) && BIND(list_free, curl_slist_free_all);
#undef BIND
}

static void *load(G_GNUC_UNUSED void *unused)
{
    /* Debian's git depends on the second build, so that is often there when the first is not. */
    FOR_EACH_STRING(name, STRINGS("libcurl.so.4", "libcurl-gnutls.so.4")) {
        void *loaded = dlopen(name, RTLD_NOW | RTLD_LOCAL);
        if (loaded != NULL && bind_functions(loaded) &&
            library.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK)
            return &library;
    }
    return NULL;
}

const Libcurl *libcurl_load(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    const Libcurl *loaded = g_once(&once, load, NULL);
    if (loaded == NULL)
        fail(error, GATE_ERROR_SYSTEM, "cannot load libcurl.so.4; install the package libcurl4");
    return loaded;
}

static void free_handle(void *handle)
{
    library.cleanup(handle);
}

CURL *libcurl_handle(void)
{
    static GPrivate slot = G_PRIVATE_INIT(free_handle);
    CURL *handle = g_private_get(&slot);
    if (handle == NULL)
        g_private_set(&slot, handle = library.init());
    g_assert(handle != NULL);
    library.reset(handle);
    return handle;
}
