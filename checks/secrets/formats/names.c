#include "checks/secrets/formats/names.h"

#include "gate/base/regex.h"

enum { NAME_REACH = 64 };

/* So that `plaid_key` does not end in `id_key`. */
#define WORD_START "(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"

static size_t word_start(const char *bytes, size_t at, size_t floor)
{
    while (at > floor && (g_ascii_isalnum(bytes[at - 1]) || bytes[at - 1] == '_'))
        at--;
    return at;
}

static bool ends_in_qualifier(const char *before, size_t size)
{
    char last = before[size - 1];
    return last == '-' || last == '.' ||
           (last == ' ' &&
            regex_finds_in(REGEX("(?i)\\b(?:api|access|secret|license) \\z"), before, size));
}

char *name_at_anchor(const Candidate *candidate)
{
    const char *bytes = candidate->text->bytes;
    size_t floor = candidate->anchor - MIN(candidate->anchor, NAME_REACH);
    size_t start = word_start(bytes, candidate->anchor, floor);
    /* A `key` means little without the word before it. */
    if (start == candidate->anchor && start > floor && g_ascii_tolower(bytes[start]) == 'k' &&
        ends_in_qualifier(bytes + floor, start - floor))
        start = word_start(bytes, start - 1, floor);
    size_t end = candidate->anchor;
    while (end < candidate->match.start &&
           (g_ascii_isalnum(bytes[end]) || bytes[end] == '_' || bytes[end] == '-'))
        end++;
    return g_strndup(bytes + start, end - start);
}

/* Whether a name that holds a secret-sounding word is about the secret, and not the secret. */
static bool names_an_attribute(const char *name)
{
    const GRegex *attribute =
        REGEX("(?i)secretar|tokeni[sz]|(?:continuation|cancel|csrf|xsrf|authenticity|idempotency|"
              "request|resume|forward|backward|update|" WORD_START
              "(?:(?:next|prev)?page|next|sync|change|lock))[_-]?token|"
              "hashed|encrypted|"
              "(?:hash|digest|sha\\d*|md5|checksum|salt|name|path|file|ur[il]|endpoint|type|"
              "regexp?|pattern|format|chars|charset|alphabet|prefix|label|header|field|version|"
              "address|tokens|algo|algorithm|scheme|policy)$|"
              /* These also end other words, such as `android` and `azure`. */
              "(?:[_-]|secrets?|token|password|key|(?-i:(?<=[a-z0-9])(?=[A-Z])))"
              "(?:(?:uu|gu|s)?id|re|arn|dir|ref)$");
    return regex_finds(attribute, name);
}

/* Keys that a provider hands out to be put in a web page or an app. */
static bool names_a_public_key(const char *name)
{
    const GRegex *public =
        REGEX("(?i)public|publishable|(?:(?<![a-z])pub|site|anon|(?<![a-z])search(?:[_-]?only)?|"
              "docsearch|instrumentation|browser)[_.-]?(?:api[_-]?)?key$");
    /* A bundler's `PUBLIC_` exposes whatever it is given, and Azure's search keys can write. */
    const GRegex *secret = REGEX("(?i)(?:secret(?:_?key)?|private_?key|password)$|azure_?search");
    return regex_finds(public, name) && !regex_finds(secret, name);
}

/* `pass` and `pwd` count only as a name's last word. */
static bool names_a_secret(const char *name)
{
    const GRegex *secret =
        REGEX("(?i:passw|passphrase|secret|token|"
              "(?:api|access|private|signing|encryption|master)[_-]?key|"
              "(?:^|[_-]|db|ssh|store|require)(?:pass|pwd)$|_pw$)|[a-z](?:Pass|Pwd)$");
    return regex_finds(secret, name);
}

/* The key of a map, a table, a message or a keyboard. */
static bool names_a_lookup_key(const char *name)
{
    const GRegex *lookup =
        REGEX("(?i)" WORD_START "(?:sub|meta|open|spread)?"
              "(?:primary|foreign|unique|sort|partition|row|range|hash|shard|index|cache|dedupe?|"
              "idempotency|routing|object|bucket|s3|file|asset|item|entry|record|node|parent|group|"
              "lookup|map|query|message|msg|translation|i18n|label|text|field|column|schema|"
              "project|issue|component|product|upgrade|registry|reg|hot|mon|tur|don|host|gpg|pgp|"
              "apt|repo|kms|ssh|verify|verification|websocket|data|next|last|start|end|source|"
              "target|id|uu?id|class|type|property|resource|event|state|page|content|document|"
              "sheet|flag|experiment|image|lock|job)[_.-]?key$");
    return regex_finds(lookup, name);
}

static bool suggests_a_secret(const char *name)
{
    const GRegex *suggestive =
        REGEX("(?i)(?:[a-z0-9][ _.-]key|(?-i:[A-Za-z0-9]Key|KEY)|(?:app|auth|client|license)key|"
              "auth(?:orization)?|bearer|cred(?:ential)?s?|_pat)" NAME_VARIANT "$");
    return regex_finds(suggestive, name) && !names_a_lookup_key(name);
}

NameMeaning name_meaning(const char *name)
{
    NameMeaning meaning = names_a_secret(name)      ? NAME_SECRET
                          : suggests_a_secret(name) ? NAME_SUGGESTIVE
                                                    : NAME_ORDINARY;
    if (meaning == NAME_ORDINARY || names_an_attribute(name) || names_a_public_key(name))
        return NAME_ORDINARY;
    return meaning;
}

bool name_ends_in_password(const char *name)
{
    const GRegex *ending = REGEX(
        "(?i)(?:pass(?:w(?:or)?d|phrase)?|pwd?|secret(?:_?key|[_-]?string)?)" NAME_VARIANT "$");
    return regex_finds(ending, name) && name_meaning(name) == NAME_SECRET;
}
