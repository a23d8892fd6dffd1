/* How settings, a project's or the caller's, name registries. */
#pragma once

#include "gate/base/list.h"

typedef enum {
    REGISTRY_EXTRA,      /* beside the usual one */
    REGISTRY_INSTEAD,    /* in its place; the caller's, which comes in a variable, would win */
    REGISTRY_ON_REQUEST, /* only for the packages that ask for it by name */
} RegistryRole;

/* A pattern has this group, and one called `scope` if the registry serves only that npm scope. */
#define URL_GROUP "(?<url>https?://[^\\s\"'<>,]+)"

#define NPMRC_REGISTRY "(?m)^\\s*registry\\s*=\\s*[\"']?" URL_GROUP
#define NPMRC_SCOPE "(?m)^\\s*(?<scope>@[^:\\s]+):registry\\s*=\\s*[\"']?" URL_GROUP
#define YARNRC_REGISTRY "(?m)^npmRegistryServer: *[\"']?" URL_GROUP
#define YARNRC_SCOPE                                                                               \
    "(?m)^ +[\"']?(?<scope>[@\\w.-]+)[\"']?:\\s*\\n(?: +(?:\\w+: +\\S|#).*\\n|\\r?\\n)*?"          \
    " +npmRegistryServer: *[\"']?" URL_GROUP
#define COMPOSER_REPOSITORY                                                                        \
    "\\{(?=[^{}]*?\"type\"\\s*:\\s*\"composer\")[^{}]*?\"url\"\\s*:\\s*\"" URL_GROUP
/* `before` is what has to stand between the start of NuGet's list and the entry. */
#define NUGET_SOURCE(before)                                                                       \
    "(?is)(?:<packageSources>" before "|\\G(?!\\A))(?:<!--.*?-->|(?!</packageSources>).)*?"        \
    "<add\\s[^>]*?value=[\"']" URL_GROUP

typedef struct {
    char *url;
    char *scope; /* with its `@`; NULL if it serves any package */
    RegistryRole role;
} NamedRegistry;

/* An array that owns its NamedRegistry. */
GPtrArray *named_registries_new(void);
void named_registries_add(GPtrArray *registries, const char *url, const char *scope,
                          RegistryRole role);
/* Adds one for each match of `pattern` in `text`, which may be NULL. */
void named_registries_read(GPtrArray *registries, const char *pattern, RegistryRole role,
                           const char *text);

/* Appends the borrowed URLs in which a package of this scope is looked for. Gives whether they take
 * the usual registry's place. */
bool named_registries_choose(const GPtrArray *registries, const char *scope, GPtrArray *urls);
