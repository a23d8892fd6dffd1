/* Values that have no format of their own, and are known by the name that they are given. */
#include "checks/secrets/formats/context.h"
#include "checks/secrets/formats/names.h"
#include "checks/secrets/formats/randomness.h"
#include "checks/secrets/formats/validators.h"

enum { LINE_REACH = 160, CONFIG_REACH = 240, PASSWORD_LEAST = 6, LONGER_THAN_A_TYPE = 24 };

/* Values that look random and are meant to be seen. */
static bool is_public_value(const Candidate *candidate)
{
    const GRegex *public = REGEX(
        "^(?:pk_(?:live|test)_|pk\\.eyJ|pk-lf-|sb_publishable_|phc_|pub[0-9a-f]{32}$|age1|"
        "FLWPUBK|NRJS-|rzp_test_|sha(?:1|256|384|512)[-:]|"
        "\\$(?:2[abxy]?|[156y]|argon2\\w*|apr1|scrypt|pbkdf2[\\w-]*)\\$|"
        "pbkdf2[_:]|\\{[A-Z0-9]+\\}|ssh-|AAAA[BCE]|MF[kw]|LS0tLS1|"
        /* DER with a version number first is a private key, as are 32 bytes in a wallet's hex. */
        "MI[GI](?!...IBA|.AgEA)|0x(?!.{64}$)[0-9a-fA-F]+$|"
        "arn:|urn:|[a-z][a-z0-9+.-]*://|data:)");
    return value_matches(candidate, public);
}

bool validate_random(Candidate *candidate)
{
    return text_is_random(candidate->match.value) && !is_public_value(candidate);
}

static bool is_uuid(const Candidate *candidate)
{
    return value_matches(candidate, REGEX("(?i)^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$"));
}

bool validate_npm_literal(Candidate *candidate)
{
    return text_is_random(candidate->match.value) &&
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "it is not in the registry's format");
}

/* Keys that only their name or their neighbours tell from the provider's secret ones. */
static bool is_browser_key(const Candidate *candidate)
{
    if (regex_finds(REGEX("(?i)secret|admin|private|write"), candidate->match.name))
        return false;
    if (value_matches(candidate, REGEX("^6L[\\w-]{38}$")))
        return true;
    return value_matches(candidate, REGEX("^[0-9a-f]{32}$")) &&
           context_matches(context_around(candidate, CONFIG_REACH, CONFIG_REACH),
                           REGEX("indexName|(?i:docsearch)|algoliasearch/lite|data-cf-beacon"));
}

/* Code, patterns, paths, dates and numbers are irregular without being random. */
static bool is_code_or_number(const Candidate *candidate)
{
    const GRegex *code =
        REGEX("^[^A-Za-z]*$|^[~.]*/[\\w.-]*/|\\(\\?|\\[\\^|\\(\\)|->|::|"
              "^[\\w.]+[(\\[][\\w.,]*[)\\]]?$|^\\w+(?:\\.[a-z_]+)+$|^\\d{4}-\\d\\d-|"
              "[=!]==[\\w$]|^(?:npm:)?[\\^~>=v]*\\d+\\.\\d+\\.\\d|%[sd].*%[sd]|^[a-z0-9]{1,8}(?:_["
              "a-z0-9]{1,8})+$|"
              "\\[.*[aA0]-[zZ9f]|[aA]-[zZ]0-9|^[a-z]+(?:/[a-z]+)+$");
    return value_matches(candidate, code);
}

/* As in `arn:aws:secretsmanager:...:secret:name`. */
static bool is_in_resource_name(const Candidate *candidate)
{
    const char *bytes = candidate->text->bytes;
    return candidate->anchor > 0 && bytes[candidate->anchor - 1] == ':' &&
           bytes[candidate->match.start - 1] == ':';
}

/* A provider's key has a long run of letters and digits, or mixes cases, as no slug or path does.
 */
static bool looks_issued(const Candidate *candidate)
{
    const GRegex *issued = REGEX(
        "^(?=[\\w+/=.:~-]{16,}$)(?:.*[A-Za-z0-9]{12}|(?=.*\\d)(?=.*[a-z][A-Z]).*[A-Za-z0-9]{6})");
    return is_uuid(candidate) || value_matches(candidate, issued);
}

/* A mere space assigns in an option, a Dockerfile, a .netrc, Redis's settings or a command that
 * sets something, and where a provider's key ends the line. */
static bool is_in_prose(const Candidate *candidate)
{
    char last = candidate->text->bytes[candidate->match.start - 1];
    if (last != ' ' && last != '\t')
        return false;
    const GRegex *assigning =
        REGEX("(?:(?:--|\\s-|\\b(?:ENV|SetEnv|fastcgi_param) +|\\blogin +\\S+\\s+)\\w[\\w-]*+|"
              "\\b(?:config(?:ure)?|secrets) set +(?:--\\w+ +)?\\S++|"
              "(?m:^)(?:requirepass|masterauth)) +\\z");
    if (strlen(candidate->match.value) >= LONGER_THAN_A_TYPE && looks_issued(candidate) &&
        name_meaning(candidate->match.name) == NAME_SECRET &&
        context_matches(context_after(candidate, 2), REGEX("^;?(?:[\\r\\n]|\\z)")))
        return false;
    return !context_matches(context_since_anchor(candidate), REGEX("[:=>]")) &&
           !context_matches(context_before(candidate, LINE_REACH), assigning);
}

/* As in `{key: crypto.Ed25519Key, ...}`, or a call that is not a setter's or a builder's. */
static bool is_in_expression(const Candidate *candidate)
{
    if (context_matches(context_since_anchor(candidate), REGEX("^[\\w-]*\\(")))
        return !regex_finds(REGEX("(?i)^(?:set|with|secret(?:str)?$)|credential$|^(?:api|access|"
                                  "auth|bearer|client|secret)?_?"
                                  "(?:password|secret|token|(?<=.)key)$"),
                            candidate->match.name);
    return context_matches(context_after(candidate, 1), REGEX("[,}]")) &&
           value_matches(candidate, REGEX("^[\\w$]+(?:\\??\\.[\\w$]+)+$"));
}

/* In YAML, whether the value's line is past the block that the name heads. */
static bool is_under_another_name(const Candidate *candidate)
{
    Blob between = context_since_anchor(candidate);
    if (!context_matches(between, REGEX("^[\\w-]*+[\"']?:\\r?\\n(?s:.*)(?i:value|default)")))
        return false;
    size_t start = candidate->anchor;
    size_t floor = start - MIN(start, LINE_REACH);
    while (start > floor && candidate->text->bytes[start - 1] != '\n')
        start--;
    Blob block = {NULL, candidate->text->bytes + start, candidate->match.start - start};
    return !context_matches(
        block, REGEX("^([ \\t]*+)[^\\n]*+(?:\\n\\1[ \\t][^\\n]*+|\\n\\r?(?=\\n))++\\z"));
}

static bool is_assigned(const Candidate *candidate)
{
    return !is_in_resource_name(candidate) && !is_in_prose(candidate) &&
           !is_code_or_number(candidate) && !is_in_expression(candidate) &&
           !is_under_another_name(candidate);
}

static bool is_query_parameter(const Candidate *candidate)
{
    return regex_finds(REGEX("(?i)^(?:key|appid)$"), candidate->match.name) &&
           context_matches(context_before(candidate, LINE_REACH),
                           REGEX("(?:[?&]\\w+=|\\bparams ?[:=] ?\\{[^{}]*+)\\z"));
}

/* A mere `key` is usually a map's, so it counts only as a variable or a setting of its own. */
static bool is_key_setting(const Candidate *candidate)
{
    return text_equal(candidate->match.name, "key") && !is_uuid(candidate) &&
           context_matches(context_before(candidate, LINE_REACH),
                           REGEX("(?m:^)[ \\t]*+(?:(?:const|let|var|String) |\\$|self\\.)?"
                                 "key(?: :?= b?[\"']|: )\\z"));
}

static NameMeaning meaning_in_place(const Candidate *candidate)
{
    return is_query_parameter(candidate) || is_key_setting(candidate)
               ? NAME_SUGGESTIVE
               : name_meaning(candidate->match.name);
}

/* A `token` or `password` with no other word to it is often a record's id or a digest, unless it
 * is a constant or in the environment. */
static bool may_be_identifier(const Candidate *candidate)
{
    const GRegex *digest =
        REGEX("(?i)^(?:0x)?(?:[0-9a-f]{32}|[0-9a-f]{40}|(?:[0-9a-f]{64}){1,2})$");
    return regex_finds(REGEX("^_*(?:[Tt]oken|[Pp]assw(?:or)?d)$"), candidate->match.name) &&
           (is_uuid(candidate) || value_matches(candidate, digest));
}

bool validate_assignment(Candidate *candidate)
{
    if (text_is_wordy(candidate->match.value))
        return false;
    candidate->match.name = name_at_anchor(candidate);
    NameMeaning meaning = meaning_in_place(candidate);
    if (meaning == NAME_ORDINARY || (meaning == NAME_SUGGESTIVE && !looks_issued(candidate)) ||
        !validate_random(candidate) || !is_assigned(candidate) || is_browser_key(candidate))
        return false;
    return !may_be_identifier(candidate) ||
           candidate_lower(candidate, CONFIDENCE_INFORMATIONAL, "it may be an id or a digest");
}

static bool is_quoted(const Candidate *candidate)
{
    char last = candidate->text->bytes[candidate->match.start - 1];
    return last == '"' || last == '\'';
}

static bool is_in_environment(const Candidate *candidate)
{
    return context_matches(context_since_anchor(candidate), REGEX("^[A-Z_]+=[\"']?\\z"));
}

/* Labels and variables are plain words too, so a word counts only in the environment, or in
 * quotes where it is compared or beside a user's name. */
static bool is_plain_setting(const Candidate *candidate)
{
    if (!value_matches(candidate, REGEX("^[a-z][A-Za-z]*(?:[_-][a-z]+)?\\d?$")) ||
        value_matches(candidate, REGEX("(?i)pass|pwd|secret|^(?:string|required|optional)$")))
        return false;
    if (is_in_environment(candidate))
        return true;
    if (!is_quoted(candidate))
        return false;
    Blob between = context_since_anchor(candidate);
    return context_matches(between, REGEX("[!=]= ?.\\z| is .\\z")) ||
           (context_holds(between, "=") &&
            context_matches(context_before(candidate, CONFIG_REACH),
                            REGEX("(?i)user_?(?:name)?[\"']? *=>? *[\"']")));
}

/* Without quotes, what code would read as a variable or an operation. */
static bool may_be_expression(const Candidate *candidate)
{
    if (is_quoted(candidate))
        return value_matches(candidate,
                             REGEX("^[-$%^,;:+)]|\\w\\|\\w+[:|]|\\[\\w+=|<\\w+>|\\\\[a-z.]|"
                                   "^[a-z_/]+#[a-z_]+$"));
    if (is_in_environment(candidate) && value_matches(candidate, REGEX("^[!@*#]\\w+$")))
        return false;
    return value_matches(candidate, REGEX("^[$%@*&!+~#=:-]|=|^[\\w$]+(?:[!?]?[.+*][\\w$]+)+!?$"));
}

/* As in `{password:a1b2c3}`, and not in `${PASSWORD:a1b2c3}`. */
static bool is_last_in_object(const Candidate *candidate)
{
    return !is_quoted(candidate) && context_holds(context_after(candidate, 1), "}") &&
           !context_matches(context_before(candidate, LINE_REACH), REGEX("\\$\\{[\\w.-]+:-?\\z"));
}

bool validate_password_setting(Candidate *candidate)
{
    SecretMatch *match = &candidate->match;
    bool grouped = strchr(match->value, ' ') != NULL;
    bool composed = grouped ? !text_is_wordy(match->value) : password_is_composed(match->value);
    if (strlen(match->value) < PASSWORD_LEAST || !(composed || is_plain_setting(candidate)))
        return false;
    match->name = name_at_anchor(candidate);
    match->guessable = true;
    if (!name_ends_in_password(match->name) || password_is_placeholder(match->value) ||
        is_public_value(candidate) || may_be_expression(candidate) ||
        is_last_in_object(candidate) || !is_assigned(candidate))
        return false;
    return composed || candidate_lower(candidate, CONFIDENCE_INFORMATIONAL, "it is a plain word");
}
