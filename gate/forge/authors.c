#include "gate/forge/authors.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"
#include "gate/base/timestamp.h"

enum { RECORDED_LIMIT = 40 };

struct Authors {
    GTree *hands;   /* by login, in lower case */
    gint64 arrival; /* of the head, or 0 */
    bool is_settled;
};

Authors *authors_new(void)
{
    Authors *authors = g_new0(Authors, 1);
    authors->hands = string_map_new(NULL);
    return authors;
}

Authors *authors_copy(const Authors *authors)
{
    Authors *copy = g_memdup2(authors, sizeof *authors);
    copy->hands = string_map_new(NULL);
    FOR_EACH_NODE(node, authors->hands)
        string_map_put(copy->hands, g_tree_node_key(node), g_tree_node_value(node));
    return copy;
}

void authors_free(Authors *authors)
{
    g_tree_unref(authors->hands);
    g_free(authors);
}

void authors_add(Authors *authors, const char *login, Hand hand)
{
    g_autofree char *key = g_ascii_strdown(login ?: "", -1);
    bool only_merged = authors->is_settled && (hand == HAND_PUSHED || hand == HAND_WROTE);
    if (!text_empty(key) && !only_merged && !string_map_has(authors->hands, key))
        string_map_put(authors->hands, key, GUINT_TO_POINTER(hand));
}

/* A trailer has no login, but the address that a forge gives its users holds one: `12+dana@`. */
void authors_add_co_authors(Authors *authors, const char *message)
{
    const GRegex *trailer =
        REGEX("(?im)^co-authored-by:([^<\\n]{0,200}+)<(?:\\d++[+-])?([^@>\\n]{0,200}+)@");
    FOR_EACH_MATCH(match, trailer, message ?: "") {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *mailbox = g_match_info_fetch(match, 2);
        authors_add(authors, g_strstrip(name), HAND_WROTE);
        authors_add(authors, mailbox, HAND_WROTE);
    }
}

/* These work unasked. They assign their reviewers, and quote other projects' release notes. */
static bool is_routine_bot(const char *login)
{
    return regex_finds(REGEX("(?i)dependabot|renovate|depfu|snyk|scala-steward|pre-commit-ci|"
                             "release-please|^(?:github|gitea)-actions"),
                       login);
}

void authors_add_opener(Authors *authors, const Pull *pull)
{
    authors_add(authors, pull->author.login, HAND_OPENED);
    if (!person_seems_a_bot(&pull->author) || is_routine_bot(pull->author.login))
        return;
    FOR_EACH_STRING(login, pull->assignees)
        authors_add(authors, login, HAND_ASKED);
    const GRegex *credit = REGEX("(?i)\\b(?:(?:requested|started|triggered|initiated) by|"
                                 "on behalf of)[:*\\s\\[(]{0,8}+[^@\\n]{0,60}+@([\\w.-]*\\w)");
    FOR_EACH_MATCH(match, credit, pull->description ?: "") {
        g_autofree char *login = g_match_info_fetch(match, 1);
        authors_add(authors, login, HAND_ASKED);
    }
}

json_t *authors_to_json(const Authors *authors)
{
    g_autoptr(json_t) json = json_object();
    FOR_EACH_NODE(node, authors->hands)
        json_put_int(json, g_tree_node_key(node), GPOINTER_TO_UINT(g_tree_node_value(node)));
    return json_object_size(json) <= RECORDED_LIMIT ? g_steal_pointer(&json) : NULL;
}

void authors_settle(Authors *authors, const json_t *json)
{
    FOR_EACH_MEMBER(login, hand, json)
        authors_add(authors, login, CLAMP(json_integer_value(hand), HAND_OPENED, HAND_ASKED));
    authors->is_settled = true;
}

void authors_note_arrival(Authors *authors, const char *at)
{
    gint64 moment = timestamp_parse(at);
    if (moment != 0 && (authors->arrival == 0 || moment < authors->arrival))
        authors->arrival = moment;
}

bool authors_predates_head(const Authors *authors, const char *at)
{
    return timestamp_parse(at) < authors->arrival;
}

const char *authors_explain(const Authors *authors, const char *login)
{
    static const char *const reasons[] = {
        [HAND_OPENED] = "they are the author",
        [HAND_PUSHED] = "they pushed to the change, which makes them an author",
        [HAND_WROTE] = "a commit of the change names them as an author",
        [HAND_ASKED] = "they asked a bot for the change, which makes them an author",
    };
    g_autofree char *key = g_ascii_strdown(login ?: "", -1);
    return reasons[GPOINTER_TO_UINT(g_tree_lookup(authors->hands, key))];
}
