/* Tokens whose meaning depends on their name, their neighbours or their content. */
#include "checks/secrets/formats/context.h"
#include "checks/secrets/formats/randomness.h"
#include "checks/secrets/formats/validators.h"

enum {
    NAME_REACH = 40,
    PAIR_REACH = 240,
    CONFIG_REACH = 400,
    DATE_LENGTH = 10,
    NEVER_WORDY_BY_CHANCE = 26,
};

/* Where a format has letters of both cases, a digest or an identifier is not it. */
bool validate_mixed(Candidate *candidate)
{
    const char *value = candidate->match.value;
    return value_matches(candidate, REGEX("^(?=.*[a-z]).*[A-Z]")) &&
           (strlen(value) < NEVER_WORDY_BY_CHANCE || !text_is_wordy(value));
}

static bool names_something_public(const char *name)
{
    const GRegex *public =
        REGEX("(?i:sha\\d*$|hash|digest|checksum|md5|commit|revision|version|"
              "public|integrity|uuid|etag|fingerprint|cache|site_?key|"
              "(?:^|[_-])(?:s?id|rev|ref|zone|account|org)$)|[a-z](?:Id|ID|Sid)$");
    return regex_finds(public, name);
}

static bool is_called_secret(const Candidate *candidate, const char *name)
{
    const GRegex *secret = REGEX("(?i)key|token|secret|auth(?!or\\b)|passw|credential|ssws");
    return regex_finds(secret, name) ||
           (name[0] == '\0' && context_matches(context_since_anchor(candidate), secret)) ||
           context_matches(context_since_anchor(candidate),
                           REGEX("(?i)^ssws|(?:key|token) is\\W*$"));
}

/* Whether the keyword is on the value's line, or heads the block that the value is in. */
static bool keyword_governs(const Candidate *candidate)
{
    return context_matches(context_since_anchor(candidate),
                           REGEX("^[^\\n]*(?:\\z|[:{(\\]>]\\r?\\n)"));
}

bool validate_named_secret(Candidate *candidate)
{
    g_autofree char *name = context_assigned_name(candidate);
    if (names_something_public(name) || !is_called_secret(candidate, name))
        return false;
    return keyword_governs(candidate) ||
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "only a nearby word names the provider");
}

bool validate_named(Candidate *candidate)
{
    if (validate_named_secret(candidate))
        return true;
    /* As in `provider = "..."` or `provider.Client("...")`. */
    const GRegex *direct = REGEX("^\\w+(?:[\"']?[ \\t]*[:=][ \\t]*[\"']?|(?:\\.\\w+)?\\([\"'])\\z");
    g_autofree char *name = context_assigned_name(candidate);
    return !names_something_public(name) &&
           context_matches(context_since_anchor(candidate), direct) &&
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "its name does not call it a key");
}

bool validate_named_mixed(Candidate *candidate)
{
    return validate_mixed(candidate) && validate_named(candidate);
}

static bool has_neighbour(const Candidate *candidate, const GRegex *regex)
{
    return context_matches(context_around(candidate, PAIR_REACH, PAIR_REACH), regex);
}

static bool lower_if_presigned(Candidate *candidate)
{
    const GRegex *parameter = REGEX("(?i)(?:X-Amz-Credential|[?&;]AWSAccessKeyId)=\\z");
    return !context_matches(context_before(candidate, NAME_REACH), parameter) ||
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "it is part of a presigned URL");
}

bool validate_aws_key_id(Candidate *candidate)
{
    if (has_neighbour(candidate, REGEX("[^\\w+/](?=\\w*[g-z+/])[A-Za-z0-9+/]{40}(?![\\w+/])")))
        candidate->match.severity = SEVERITY_CRITICAL;
    return lower_if_presigned(candidate);
}

bool validate_aws_temporary_id(Candidate *candidate)
{
    return value_matches(candidate, REGEX("\\d")) || !text_is_wordy(candidate->match.value);
}

bool validate_aws_pair(Candidate *candidate)
{
    return validate_mixed(candidate) &&
           !has_neighbour(candidate, REGEX("A[KS]IA[A-Z0-9]{9}EXAMPLE|EXAMPLEKEY"));
}

static bool lower_as_expired(Candidate *candidate)
{
    candidate->match.severity = SEVERITY_LOW;
    candidate->match.doubt = "it has expired";
    return true;
}

static gint64 seconds_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static bool date_is_past(const char *date)
{
    g_autoptr(GDateTime) now = g_date_time_new_from_unix_utc(seconds_now());
    g_autofree char *today = g_date_time_format_iso8601(now);
    return strncmp(date, today, DATE_LENGTH) < 0;
}

/* The unbroken text that the match is part of. */
static Blob enclosing_url(const Candidate *candidate)
{
    static const char ends[] = " \t\r\n\"'<>";
    Blob url = context_around(candidate, CONFIG_REACH, CONFIG_REACH);
    const char *start = candidate->text->bytes + candidate->match.start;
    const char *end = start;
    while (start > url.bytes && strchr(ends, start[-1]) == NULL)
        start--;
    while (end < url.bytes + url.size && strchr(ends, *end) == NULL)
        end++;
    return (Blob){url.path, start, (size_t)(end - start)};
}

bool validate_azure_signature(Candidate *candidate)
{
    Blob url = enclosing_url(candidate);
    if (!context_matches(url, REGEX("\\bsv=\\d{4}-\\d\\d-\\d\\d")))
        return false;
    g_autofree char *expiry = context_capture(url, REGEX("\\bse=(\\d{4}-\\d\\d-\\d\\d)"));
    return expiry == NULL || !date_is_past(expiry) || lower_as_expired(candidate);
}

bool validate_deepseek(Candidate *candidate)
{
    return has_neighbour(candidate, REGEX("(?i)deepseek")) ||
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "other providers use the same format");
}

bool validate_discord_bot(Candidate *candidate)
{
    const char *value = candidate->match.value;
    g_autoptr(GString) account = context_decode_base64(value, strcspn(value, "."));
    return regex_finds(REGEX("^\\d{17,19}$"), account->str);
}

bool validate_google_key(Candidate *candidate)
{
    const GRegex *client =
        REGEX("authDomain|firebaseapp\\.com|messagingSenderId|\"current_key\"|firebaseConfig|"
              "FirebaseOptions|"
              "maps\\.google(?:apis)?\\.com|google\\.com/maps|GCM_SENDER_ID|GMSServices|"
              "android\\.(?:geo|maps\\.v2)\\.API_KEY|google_crash_reporting_api_key");
    g_autofree char *name = context_assigned_name(candidate);
    return !(regex_finds(REGEX("(?i)firebase|maps?_?(?:api_?)?key|browser"), name) ||
             context_matches(context_around(candidate, CONFIG_REACH, CONFIG_REACH), client)) ||
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL,
                           "Firebase and Maps client keys are often public on purpose");
}

bool validate_badge_token(Candidate *candidate)
{
    const GRegex *badge = REGEX("(?:\\.svg|\\.png|shields\\.io/\\S*)\\?\\S*\\z");
    return !context_matches(context_before(candidate, PAIR_REACH), badge) ||
           candidate_lower(candidate, CONFIDENCE_INFORMATIONAL, "a status badge needs it");
}

/* Meta writes base64's last three digits as ZA, ZB and ZC, so any other Z is other text. */
bool validate_meta_token(Candidate *candidate)
{
    return value_matches(candidate, REGEX("Z[ABC]")) && !value_matches(candidate, REGEX("Z[^A-D]"));
}

static bool grade_claims(Candidate *candidate, Blob claims)
{
    if (context_matches(claims, REGEX("\"John Doe\"|\"role\":\\s*\"anon\"|\"supabase-demo\"")))
        return candidate_dismiss(candidate);
    g_autofree char *expiry = context_capture(claims, REGEX("\"exp\":\\s*(\\d{1,12})"));
    if (expiry != NULL && g_ascii_strtoll(expiry, NULL, 10) < seconds_now())
        return lower_as_expired(candidate);
    if (context_matches(claims, REGEX("\"role\":\\s*\"service_role\"")))
        candidate->match.severity = SEVERITY_CRITICAL;
    return true;
}

bool validate_jwt(Candidate *candidate)
{
    g_auto(GStrv) parts = g_strsplit(candidate->match.value, ".", 3);
    g_autoptr(GString) header = context_decode_base64(parts[0], strlen(parts[0]));
    if (strstr(header->str, "\"alg\"") == NULL || token_is_placeholder(parts[2]))
        return candidate_dismiss(candidate);
    g_autoptr(GString) claims = context_decode_base64(parts[1], strlen(parts[1]));
    return grade_claims(candidate, (Blob){NULL, claims->str, claims->len});
}

bool validate_razorpay(Candidate *candidate)
{
    const GRegex *secret = REGEX("[\\s\"'=:,]([A-Za-z0-9]{24})(?![\\w(])");
    g_autofree char *near =
        context_capture(context_around(candidate, PAIR_REACH, PAIR_REACH), secret);
    if (near != NULL && text_is_random(near))
        candidate->match.severity = SEVERITY_CRITICAL;
    return true;
}
