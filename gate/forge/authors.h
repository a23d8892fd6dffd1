/* Who had a hand in a change, and so cannot approve it. */
#pragma once

#include "gate/base/formats/json.h"
#include "gate/forge/records.h"

typedef struct Authors Authors;

Authors *authors_new(void);
Authors *authors_copy(const Authors *authors);
void authors_free(Authors *authors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Authors, authors_free)

typedef enum { HAND_NONE, HAND_OPENED, HAND_PUSHED, HAND_WROTE, HAND_ASKED } Hand;

/* `login` may be NULL. */
void authors_add(Authors *authors, const char *login, Hand hand);
/* Its author and, if that is a bot, whom it assigns or its description credits with asking. */
void authors_add_opener(Authors *authors, const Pull *pull);
/* Those that a commit's message names as `Co-authored-by`, which is how a bot says who asked. */
void authors_add_co_authors(Authors *authors, const char *message);

/* For the record of shown findings; NULL if there are too many. */
json_t *authors_to_json(const Authors *authors);
/* Takes those from it. The commits and pushes since only merged the target, and make no author. */
void authors_settle(Authors *authors, const json_t *json);

/* Notes when the forge made the head, or saw it pushed. `at` may be NULL. The earliest counts. */
void authors_note_arrival(Authors *authors, const char *at);
/* Whether a moment was before the head arrived. */
bool authors_predates_head(const Authors *authors, const char *at);

/* "they pushed to it", or NULL for someone who is not an author. */
const char *authors_explain(const Authors *authors, const char *login);
