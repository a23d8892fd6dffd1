#pragma once

#include <glib.h>
#include <stdbool.h>

bool url_is_http(const char *url);

/* Whether both name the same scheme, host and port. They are compared as written, so that no
 * difference between two URL parsers can send a token elsewhere. */
bool url_same_origin(const char *left, const char *right);

/* The URL without its user name and password, fit for a message. The caller frees it. */
char *url_without_login(const char *url);
/* "https://host:port", likewise; NULL if `url` is not an HTTP URL. */
char *url_origin(const char *url);

/* Percent-encodes one segment of a path or one value of a query. The caller frees it. */
char *url_escape(const char *text);
