/* Passwords that stand beside the host that they open: in URLs, connection strings and logins. */
#include "checks/secrets/formats/context.h"
#include "checks/secrets/formats/randomness.h"
#include "checks/secrets/formats/validators.h"

enum {
    SCHEME_REACH = 32,
    URL_REACH = 160,
    STRING_REACH = 256,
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
    if (regex_finds(REGEX("(?:^|\\.)sentry\\.io$"), host))
        candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "a Sentry DSN only lets events be sent");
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

/* A line of a .pgpass is `host:port:database:user:password`. */
bool validate_pgpass(Candidate *candidate)
{
    g_autofree char *host = context_capture(context_before(candidate, STRING_REACH),
                                            REGEX("(?m:^)([\\w.*-]+):\\d+:[^\\s:]+:[^\\s:]+:\\z"));
    candidate->match.guessable = true;
    return host != NULL && grade_password(candidate, candidate->match.value, host);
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
    Blob line = context_line(candidate, STRING_REACH);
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

/* A hash opens nothing, but a weak password can be worked out from it. */
bool validate_password_hash(Candidate *candidate)
{
    candidate->match.guessable = true;
    return !password_is_placeholder(strrchr(candidate->match.value, '$') + 1);
}
