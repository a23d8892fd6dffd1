/* libcurl, loaded on first use: linking it would slow down every start, and most need no network.
 */
#pragma once

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#include "gate/base/error.h"

typedef struct {
    typeof(curl_global_init) *global_init;
    typeof(curl_easy_init) *init;
    typeof(curl_easy_reset) *reset;
    typeof(curl_easy_cleanup) *cleanup;
    typeof(curl_easy_setopt) *set;
    typeof(curl_easy_perform) *perform;
    typeof(curl_easy_getinfo) *get;
    typeof(curl_easy_strerror) *explain;
    typeof(curl_slist_append) *list_append;
    typeof(curl_slist_free_all) *list_free;
} Libcurl;

const Libcurl *libcurl_load(GError **error);

/* This thread's handle with its options reset. It keeps connections open between requests. */
CURL *libcurl_handle(void);
