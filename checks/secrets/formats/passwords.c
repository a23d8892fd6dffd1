/* Passwords, which have no format of their own and are known by where they stand. */
#include "checks/secrets/formats/context.h"
#include "checks/secrets/formats/randomness.h"
#include "checks/secrets/formats/validators.h"

enum {
    SCHEME_REACH = 32,
    URL_REACH = 160,
    STRING_REACH = 256,
    NAME_REACH = 64,
    CONFIG_REACH = 4 * KIB,
    SHORT_PASSWORD = 6,
    BRACED_LEAST = 12,
};

static bool is_test_host(const char *host)
{
    const GRegex *reserved = REGEX(
        "(?i)^(?:127\\.|0\\.0\\.0\\.0|\\[::1?\\]|\\(local|\\.$|192\\.0\\.2\\.|198\\.51\\.100\\.|"
        "203\\.0\\.113\\.|(?:my|your|some|the)?[-_]?(?:host|server|proxy|domain|foo|bar)"
        "(?:name|address)?\\d?(?:\\.(?:com|net|org|tld))?$)|"
        "(?:^|\\.)(?:localhost|example(?:\\.\\w+)?|test|invalid|docker\\.internal)$");
    return regex_finds(reserved, host);
}

static bool is_plain_word(const char *password)
{
    return strlen(password) < SHORT_PASSWORD ||
           (regex_finds(REGEX("^[A-Za-z_ ./-]+$"), password) && text_is_wordy(password));
}

static bool grade_password(Candidate *candidate, const char *password, const char *host)
{
    SecretMatch *match = &candidate->match;
    match->name = g_strdup(host);
    if (password_is_placeholder(password))
        return candidate_dismiss(candidate);
    /* A name without a dot is usually another container of a development setup. */
    bool local = strchr(host, '.') == NULL;
    if (is_test_host(host) || (local && is_plain_word(password))) {
        match->severity = SEVERITY_LOW;
        match->doubt = "the host is local or an example";
        return true;
    }
    bool in_doctest = context_holds(context_before(candidate, STRING_REACH), ">>> ");
    return !(in_doctest || is_plain_word(password)) ||
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "it may be only an example");
}

static bool is_scheme_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '+';
}

/* The candidate's anchor is the `://` of a URL. */
static bool has_scheme(const Candidate *candidate, const GRegex *schemes)
{
    const char *end = candidate->text->bytes + candidate->anchor;
    size_t length = 0;
    while (length < MIN(candidate->anchor, SCHEME_REACH) && is_scheme_byte(*(end - length - 1)))
        length++;
    return context_matches((Blob){NULL, end - length, length}, schemes);
}

static char *host_after(const Candidate *candidate)
{
    const GRegex *host = REGEX("^@(?:tcp\\()?(\\[[\\w:]+\\]|[\\w.-]*)");
    return context_capture(context_after(candidate, URL_REACH), host);
}

/* As in `host:1433;user=ann@shop`, where the colon and the `@` have nothing to do with a login. */
static bool is_host_and_more(Blob login)
{
    return context_matches(login, REGEX("^(?:\\[:|[^:]*[?;\\]]|[^:]*:\\d{2,5}[?;].*=|"
                                        "(?:localhost|[\\w-]+\\.[\\w.-]+):\\d{2,5}[?#,;|)\\]])"));
}

static bool validate_url(Candidate *candidate)
{
    size_t authority = candidate->anchor + strlen("://");
    if (is_host_and_more(
            (Blob){NULL, candidate->text->bytes + authority, candidate->match.end - authority}))
        return false;
    g_autofree char *user =
        g_strndup(candidate->text->bytes + authority, candidate->match.start - 1 - authority);
    g_autofree char *host = host_after(candidate);
    char *decoded = g_uri_unescape_string(candidate->match.value, NULL);
    if (decoded != NULL) {
        g_free(candidate->match.value);
        candidate->match.value = decoded;
    }
    if (text_equal(user, candidate->match.value))
        return candidate_dismiss(candidate);
    return grade_password(candidate, candidate->match.value, host);
}

bool validate_database_url(Candidate *candidate)
{
    const GRegex *schemes =
        REGEX("(?i)(?:postgres(?:ql)?|mysql2?|mariadb|mongodb|rediss?|amqps?|mssql|sqlserver|"
              "oracle|clickhouse|cockroachdb|postgis|pgsql|redshift|snowflake|neo4j|bolt|valkeys?|"
              "cassandra|couchbases?)(?:\\+\\w+)?$");
    return has_scheme(candidate, schemes) && validate_url(candidate);
}

bool validate_other_url(Candidate *candidate)
{
    const GRegex *schemes =
        REGEX("(?i)(?:https?|s?ftps?|ssh|smtps?|imaps?|ldaps?|wss?|mqtts?|nats|socks5h?|rtsps?|"
              "cloudinary)(?:\\+\\w+)?$");
    return has_scheme(candidate, schemes) && validate_url(candidate);
}

/* Go's MySQL driver takes `user:password@tcp(host)/database`. */
bool validate_go_dsn(Candidate *candidate)
{
    g_autofree char *host = host_after(candidate);
    return grade_password(candidate, candidate->match.value, host);
}

/* The part of the match's line that is within reach. */
static Blob enclosing_line(const Candidate *candidate)
{
    Blob before = context_before(candidate, STRING_REACH);
    Blob after = context_after(candidate, STRING_REACH);
    const char *start = memrchr(before.bytes, '\n', before.size);
    const char *end = memchr(after.bytes, '\n', after.size);
    start = start != NULL ? start : before.bytes;
    end = end != NULL ? end : after.bytes + after.size;
    return (Blob){NULL, start, (size_t)(end - start)};
}

/* ODBC quotes a password with the braces that templates put round a variable. */
static void remove_odbc_braces(SecretMatch *match)
{
    g_autofree char *inner = context_capture(blob_of_string(NULL, match->value),
                                             REGEX("^\\{(?=.*\\d)(?=.*[A-Z])([^.(\\[]+)\\}$"));
    if (inner != NULL && strlen(inner) >= BRACED_LEAST && text_is_random(inner))
        text_set(&match->value, inner);
}

static bool is_named_argument(const Candidate *candidate)
{
    const char *name = candidate->text->bytes + candidate->anchor;
    return candidate->anchor > 0 && (name[-1] == ',' || name[-1] == '(');
}

bool validate_connection_string(Candidate *candidate)
{
    if (is_named_argument(candidate))
        return false;
    Blob line = enclosing_line(candidate);
    if (memchr(line.bytes, ';', line.size) == NULL && !context_holds(line, "jdbc:"))
        return false;
    const GRegex *server = REGEX("(?i)(?:\\b(?:server|data source|host)=(?:tcp:)?(?=[^;\\s]*+;|"
                                 "[^;\\s\"']*+(?:[\"']|$))|jdbc:[\\w:]+@?(?://)?)([\\w.(-]*)");
    g_autofree char *host = context_capture(line, server);
    remove_odbc_braces(&candidate->match);
    return host != NULL && grade_password(candidate, candidate->match.value, host);
}

bool validate_basic_login(Candidate *candidate)
{
    const char *value = candidate->match.value;
    g_autoptr(GString) login = context_decode_base64(value, strlen(value));
    g_autofree char *password =
        context_capture((Blob){NULL, login->str, login->len}, REGEX("^[ -9;-~]*:([ -~]+)\\n?\\z"));
    if (password == NULL)
        return false;
    text_set(&candidate->match.value, password);
    return !password_is_placeholder(password) || candidate_dismiss(candidate);
}

bool validate_docker_login(Candidate *candidate)
{
    return validate_basic_login(candidate) &&
           context_holds(context_before(candidate, CONFIG_REACH), "auths");
}

/* Values that look random and are meant to be seen. */
static bool is_public_value(const char *value)
{
    const GRegex *public = REGEX(
        "^(?:pk_(?:live|test)_|pk\\.eyJ|sb_publishable_|phc_|pub[0-9a-f]{32}$|age1|"
        "sha(?:1|256|384|512)[-:]|\\$(?:2[abxy]?|[156y]|argon2\\w*|apr1|scrypt|pbkdf2[\\w-]*)\\$|"
        "pbkdf2[_:]|\\{[A-Z0-9]+\\}|ssh-|AAAA[BCE]|MF[kw]|LS0tLS1|"
        /* DER with a version number first is a private key, as are 32 bytes in a wallet's hex. */
        "MI[GI](?!...IBA|.AgEA)|0x(?!.{64}$)[0-9a-fA-F]+$|"
        "6L[\\w-]{38}$|arn:|urn:|[a-z][a-z0-9+.-]*://|data:|"
        "(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$)");
    return regex_finds(public, value);
}

bool validate_random(Candidate *candidate)
{
    return text_is_random(candidate->match.value) && !is_public_value(candidate->match.value);
}

bool validate_npm_literal(Candidate *candidate)
{
    return text_is_random(candidate->match.value) &&
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "it is not in the registry's format");
}

/* Whether a name that holds a secret-sounding word is about the secret, and not the secret. */
static bool names_an_attribute(const char *name)
{
    const GRegex *attribute = REGEX(
        "(?i)secretar|tokeni[sz]|public|publishable|(?:page|next|continuation|sync|cancel|csrf|"
        "xsrf|idempotency|request|(?<!ex)change|resume|lock|forward|backward|update)[_-]?token|"
        "hashed|encrypted|"
        "(?:hash|digest|sha\\d*|md5|checksum|salt|name|path|file|ur[il]|endpoint|type|"
        "regexp?|pattern|format|chars|charset|alphabet|prefix|label|header|field|version|"
        "address|tokens|algo|algorithm|scheme|policy)$|"
        /* These also end other words, such as `android` and `azure`. */
        "(?:[_-]|secret|token|password|key|(?-i:(?<=[a-z0-9])(?=[A-Z])))"
        "(?:(?:uu|gu|s)?id|re|arn|dir|ref)$");
    return regex_finds(attribute, name);
}

/* `pass` and `pwd` count only as a name's last word. */
static bool names_a_secret(const char *name)
{
    const GRegex *secret = REGEX("(?i:passw|passphrase|secret|token|key|"
                                 "(?:^|[_-]|db|ssh|store)(?:pass|pwd)$)|[a-z](?:Pass|Pwd)$");
    return regex_finds(secret, name) && !names_an_attribute(name);
}

/* Code, patterns, paths, dates and numbers are irregular without being random. */
static bool is_code_or_number(const char *value)
{
    const GRegex *code =
        REGEX("^[^A-Za-z]*$|^[~.]*/[\\w.-]*/|\\(\\?|\\[\\^|[aA0]-[zZ9f]|\\(\\)|->|::|"
              "^[\\w.]+[(\\[][\\w.,]*[)\\]]?$|^\\w+(?:\\.[a-z_]+)+$|^\\d{4}-\\d\\d-|"
              "^[\\^~>=v]*\\d+\\.\\d+\\.\\d|%[sd].*%[sd]|^[a-z0-9]{1,8}(?:_[a-z0-9]{1,8})+$");
    return regex_finds(code, value);
}

/* The word that the anchor is part of. */
static char *anchored_name(const Candidate *candidate)
{
    const char *bytes = candidate->text->bytes;
    size_t floor = candidate->anchor - MIN(candidate->anchor, NAME_REACH);
    size_t start = candidate->anchor;
    size_t end = start;
    while (start > floor && (g_ascii_isalnum(bytes[start - 1]) || bytes[start - 1] == '_'))
        start--;
    while (g_ascii_isalnum(bytes[end]) || bytes[end] == '_' || bytes[end] == '-')
        end++;
    return g_strndup(bytes + start, MIN(end, candidate->match.start) - start);
}

/* Keys are often hex too, so only a `token` or a `password` gets the benefit of the doubt. */
static bool may_be_digest(const SecretMatch *match)
{
    const GRegex *digest =
        REGEX("(?i)^(?:0x)?(?:[0-9a-f]{32}|[0-9a-f]{40}|(?:[0-9a-f]{64}){1,2})$");
    return regex_finds(digest, match->value) &&
           !regex_finds(REGEX("(?i)key|secret|api|auth|access"), match->name);
}

/* As in `arn:aws:secretsmanager:...:secret:name`. */
static bool is_in_resource_name(const Candidate *candidate)
{
    const char *bytes = candidate->text->bytes;
    return candidate->anchor > 0 && bytes[candidate->anchor - 1] == ':' &&
           bytes[candidate->match.start - 1] == ':';
}

/* A mere space assigns only in an option, a Dockerfile or a .netrc. */
static bool is_in_prose(const Candidate *candidate)
{
    char last = candidate->text->bytes[candidate->match.start - 1];
    if (last != ' ' && last != '\t')
        return false;
    return !context_matches(context_since_anchor(candidate), REGEX("[:=]")) &&
           !context_matches(context_before(candidate, URL_REACH),
                            REGEX("(?:--|\\bENV +|\\blogin +\\S+\\s+)\\w[\\w-]*+ +\\z"));
}

/* As in `{key: crypto.Ed25519Key, ...}`, or a call that is not a setter's. */
static bool is_in_expression(const Candidate *candidate)
{
    const SecretMatch *match = &candidate->match;
    if (context_matches(context_since_anchor(candidate), REGEX("^[\\w-]*\\(")))
        return !regex_finds(REGEX("(?i)^(?:set|with)"), match->name);
    return context_matches(context_after(candidate, 1), REGEX("[,}]")) &&
           regex_finds(REGEX("^[\\w$]+(?:\\??\\.[\\w$]+)+$"), match->value);
}

bool validate_assignment(Candidate *candidate)
{
    if (is_in_resource_name(candidate) || is_in_prose(candidate) || !validate_random(candidate) ||
        is_code_or_number(candidate->match.value))
        return false;
    candidate->match.name = anchored_name(candidate);
    if (!names_a_secret(candidate->match.name) || is_in_expression(candidate))
        return false;
    return !may_be_digest(&candidate->match) ||
           candidate_lower(candidate, CONFIDENCE_INFORMATIONAL, "it may be a digest");
}
