#include "gate/policy/sections/rules.h"

#define MATCH(member) offsetof(AgentMatch, member)
static const Field match_fields[] = {
    {"builtin", FIELD_FLAG, MATCH(builtin),
     "Whether the common assistants are recognised; true if there is no `match`."},
    {"branches", FIELD_TEXTS, MATCH(branches), "Globs of the head's branch."},
    {"labels", FIELD_TEXTS, MATCH(labels), "Globs of the pull request's labels.",
     .keeps_commas = true},
    {"trailers", FIELD_TEXTS, MATCH(trailers), "Globs of a commit trailer, as `Key: value`.",
     .keeps_commas = true},
    {"authors", FIELD_TEXTS, MATCH(authors), "Globs of a commit's author, as `Name <address>`.",
     .keeps_commas = true},
    {NULL},
};

static void match_common_assistants(void *value)
{
    ((AgentMatch *)value)->builtin = true;
}

static const Section match_section = {sizeof(AgentMatch), match_fields,
                                      .when_absent = match_common_assistants};

bool agent_match_is_possible(const AgentMatch *match)
{
    return match->builtin || !strings_empty(match->branches) || !strings_empty(match->labels) ||
           !strings_empty(match->trailers) || !strings_empty(match->authors);
}

static bool check_agents(const void *value, GError **error)
{
    const AgentSettings *agents = value;
    return agent_match_is_possible(&agents->match) || list_length(agents->rules) == 0 ||
           fail(error, GATE_ERROR_INPUT,
                "these rules would never apply; remove `match`, or give it branches, labels, "
                "trailers or authors");
}

static const Field agents_fields[] = {
    {"match", FIELD_SECTION, offsetof(AgentSettings, match),
     "How a change declares an AI author; one match is enough. `{}` recognises none.",
     .section = &match_section},
    {"rules", FIELD_STRICTER_RULES, offsetof(AgentSettings, rules),
     "Like `rules`, for such changes; they only tighten. `{}` drops the stricter defaults."},
    {NULL},
};
const Section agents_section = {sizeof(AgentSettings), agents_fields, .check = check_agents};

static bool check_allow(const void *value, GError **error)
{
    const AllowEntry *entry = value;
    return entry->rule != NULL || entry->fingerprint != NULL || entry->advisory != NULL ||
           entry->package != NULL || !strings_empty(entry->path) ||
           fail(error, GATE_ERROR_INPUT,
                "this entry would allow everything; give it a rule, fingerprint, advisory, package "
                "or path");
}

#define ALLOW(member) offsetof(AllowEntry, member)
static const Field allow_fields[] = {
    {"rule", FIELD_RULE, ALLOW(rule), "A rule id, or a glob of them."},
    {"fingerprint", FIELD_TEXT, ALLOW(fingerprint), "One finding's fingerprint."},
    {"advisory", FIELD_TEXT, ALLOW(advisory), "An advisory's id, or any alias of it."},
    {"package", FIELD_TEXT, ALLOW(package), "A glob of a package's name."},
    {"path", FIELD_TEXTS, ALLOW(path), "Globs of the finding's file.", .keeps_commas = true},
    {"reason", FIELD_TEXT, ALLOW(reason), "Why it is acceptable.", .required = true},
    {"until", FIELD_TEXT, ALLOW(until), "The last day on which it holds, as YYYY-MM-DD (UTC).",
     .check = schema_check_date},
    {NULL},
};
const Section allow_section = {sizeof(AllowEntry), allow_fields, .check = check_allow};
