/* Requests to a forge. A path that starts with a slash is below the API's root; any other is below
 * the project. 401 and 403 are GATE_ERROR_DENIED, 404 is GATE_ERROR_NOT_FOUND, and what may pass
 * by itself is GATE_ERROR_NETWORK. */
#pragma once

#include "gate/forge/forge.h"

json_t *api_get(Forge *forge, GError **error, const char *path, ...) G_GNUC_PRINTF(3, 4);

/* The items of every page, as one array. The path may have a query. */
json_t *api_list(Forge *forge, GError **error, const char *path, ...) G_GNUC_PRINTF(3, 4);

typedef struct {
    const char *method;
    bool repeatable; /* sending it twice is harmless */
} ApiVerb;

#define API_ADD ((ApiVerb){"POST", false})
#define API_SET(method) ((ApiVerb){method, true})

/* On a server of one's own this lies beside the API's root, not below it. */
#define API_GRAPHQL "/graphql"

json_t *api_send(Forge *forge, ApiVerb verb, const json_t *body, GError **error, const char *path,
                 ...) G_GNUC_PRINTF(5, 6);

/* Passes `cause` on and gives false, unless it only says that something is absent. */
bool api_allow_absence(GError *cause, GError **error);

/* Readers for the parts that all forges shape alike. */
Person api_read_person(const json_t *user);
GStrv api_read_names(const json_t *items, const char *key);
void api_read_comment(const json_t *item, const char *author_key, CommentList *comments);
StatusList *api_read_statuses(const json_t *items, const char *name_key, const char *creator_key);
Blob *api_read_content(const json_t *file, const char *path, GError **error);
bool api_read_tip(const json_t *branch, const char *name, ObjectId *tip, GError **error);
/* Remembers `user`, which may be NULL, as the owner of the token. */
void api_note_login(Forge *forge, const json_t *user);
