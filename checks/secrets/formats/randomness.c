#include "checks/secrets/formats/randomness.h"

#include "gate/base/regex.h"

enum {
    /* Longer tokens hold words by chance, and structure that looks like filler. */
    TYPED_LENGTH_LIMIT = 200,
    SHORT_TOKEN = 20,
    LONGEST_PERIOD = 16,
    /* How much of a text it takes. */
    FILLER_PERCENT = 55,
    WORDY_PERCENT = 58,
    WORDY_TOKEN_PERCENT = 78,
};

/* For each letter, those that often follow it in English and in identifiers. */
static const char *const followers[] = {
    "bcdgilmnprstuvxy",
    "aeijloruy",
    "acehiklortu",
    "abdeiorsu",
    "abcdefglmnpqrstvwxy",
    "aefilortuy",
    "aehilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "eos",
    "aeis",
    "adeilostuy",
    "abeimopsuy",
    "acdefgiknostuvy",
    "abcdfgiklmnoprstuvwx",
    "aehiloprstuy",
    "u",
    "acdegikmnorstuvy",
    "acehiklopstuwy",
    "acehiloprstuy",
    "abceilmnprst",
    "aeio",
    "aehinor",
    "acept",
    "enops",
    "aeo",
};

/* Pieces of the samples that providers and standards print. */
static const char *const sample_pieces[] = {
    "16C7e42F292c6912E771", /* GitHub */
    "1B4a2e77838347a7E420", /* GitHub */
    "dqTcvCH1vGWJxfSeofSA", /* Telegram */
    "Eby8vdM02xNOcqFlqUwJ", /* the Azure storage emulator */
    "C2y6yDjf5/R+ob0N8A7C", /* the Cosmos DB emulator */
    "4eC39HqLyjWDarjtT1zd", /* Stripe */
    "SflKxwRJSMeKKF2QT4fw", /* jwt.io */
    "2YotnFZFEjr1zCsicM",   /* RFC 6749 */
    "tGzv3JOkF0XG5Qx2Tl",   /* RFC 6749 */
    "gX1fBat3bV",           /* RFC 6749 */
    "opensesame",           /* a common variant of the next */
    "open sesame",          /* RFC 7617 */
    NULL,
};

static bool is_syllable(char first, char second)
{
    if (!g_ascii_isalpha(first) || !g_ascii_isalpha(second))
        return false;
    if (g_ascii_islower(first) && g_ascii_isupper(second))
        return false;
    return strchr(followers[g_ascii_tolower(first) - 'a'], g_ascii_tolower(second)) != NULL;
}

/* As between the words of camelCase. */
static bool is_word_break(const char *text, size_t at)
{
    return at >= 2 && g_ascii_islower(text[at - 2]) && g_ascii_islower(text[at - 1]) &&
           g_ascii_isupper(text[at]) && g_ascii_islower(text[at + 1]);
}

static bool is_separator(char byte)
{
    return strchr("_-./: ", byte) != NULL;
}

/* The percentage of neighbouring characters that could stand side by side in a word. */
static size_t wordy_percent(const char *text)
{
    size_t pairs = 0;
    size_t syllables = 0;
    for (size_t i = 1; text[i - 1] != '\0' && text[i] != '\0'; i++) {
        if (is_separator(text[i - 1]) || is_separator(text[i]) || is_word_break(text, i))
            continue;
        pairs++;
        syllables += is_syllable(text[i - 1], text[i]);
    }
    return pairs == 0 ? 100 : 100 * syllables / pairs;
}

/* The percentage of characters that are the one `period` before them, plus `step`. */
static size_t repeat_percent(const char *text, size_t length, size_t period, int step)
{
    size_t repeats = 0;
    for (size_t i = period; i < length; i++)
        repeats += g_ascii_tolower(text[i]) == g_ascii_tolower(text[i - period]) + step;
    return 100 * repeats / (length - period);
}

/* Such as aaaa1234, a1b2c3d4 or deadbeefdeadbeef. */
static bool is_filler(const char *text)
{
    size_t length = strnlen(text, TYPED_LENGTH_LIMIT);
    if (length <= 2)
        return true;
    if (repeat_percent(text, length, 1, 0) + repeat_percent(text, length, 1, 1) >= FILLER_PERCENT ||
        repeat_percent(text, length, 2, 1) >= FILLER_PERCENT)
        return true;
    for (size_t period = 2; period <= MIN(LONGEST_PERIOD, length / 2); period++) {
        if (repeat_percent(text, length, period, 0) >= WORDY_TOKEN_PERCENT)
            return true;
    }
    return false;
}

static bool is_sample(const char *text)
{
    FOR_EACH_STRING(piece, sample_pieces) {
        if (strstr(text, piece) != NULL)
            return true;
    }
    return false;
}

static bool says_placeholder(const char *text)
{
    const GRegex *words =
        REGEX("(?i:example|sample|placeholder|changeme|redacted|replace|notreal|"
              "not.a.(?:real|secret)|x{6}|abcdefgh)|[Dd]ummy|DUMMY|[Yy]our[_-]|YOUR[_-]|FAKE|"
              "(?<![A-Za-z0-9])fake");
    if (strlen(text) > TYPED_LENGTH_LIMIT)
        return strstr(text, "EXAMPLE") != NULL;
    return regex_finds(words, text);
}

bool token_is_placeholder(const char *body)
{
    if (strlen(body) >= SHORT_TOKEN && wordy_percent(body) >= WORDY_TOKEN_PERCENT)
        return true;
    return is_filler(body) || is_sample(body) || says_placeholder(body);
}

static bool is_reference(const char *text)
{
    const GRegex *reference =
        REGEX("\\$\\{|^\\$\\(|[$%]\\([\\w.-]+\\)|\\{\\{|#\\{|<%|\\.\\.\\.|\\*\\*\\*|"
              "^\\$[A-Za-z_][\\w:]*$|^\\$\\d$|"
              "^%[a-z]$|^%\\w+%$|^\\{.*\\}$|^<.*>$|^\\[.*\\]$|^\\(.*\\)$|^@\\w+@?$|^__\\w+__$|"
              "^[A-Z]+(?:_[A-Z0-9]+)+$|^ENC[\\[(]|\\{[a-z_.]+\\}");
    return regex_finds(reference, text);
}

bool password_is_placeholder(const char *password)
{
    const GRegex *stock = REGEX(
        "(?i)^(?:[-_.!]|my|your|the|a|some|db|user|name|new|old|super|top|very|strong|secure|"
        "wrong|bad|insert|enter|value|change|me|it|here|p[a@][s$]{2}(?:w[o0]?r?d|phrase)?|pwd?|"
        "secret|s3cr[e3]t|token|api|access|key|test(?:ing)?|demo|dev|admin|root|guest|"
        "default|foo|bar|baz|none|null|true|false|postgres|mysql|redis|tiger|x|"
        "x-oauth-basic|123?4?5?6?|\\d)++$");
    return is_reference(password) || regex_finds(stock, password) || is_filler(password) ||
           is_sample(password) || says_placeholder(password);
}

bool password_is_composed(const char *password)
{
    const GRegex *identifier =
        REGEX("^[#.]?(?:[A-Za-z]+\\d{0,3}|\\d+)(?:[-_.:/]+[A-Za-z]*\\d{0,4})+$|"
              "^[#.]?(?:[a-z][A-Za-z]*\\d?|[A-Za-z]+[?*:!]?)$|"
              "^[A-Za-z]+(?:16|32|64|128|256|512|8(?=[A-Z]))[A-Za-z]*$");
    return regex_finds(REGEX("^(?=.*[A-Za-z]).*[\\d!@#$%^&*+~]"), password) &&
           !regex_finds(identifier, password);
}

bool text_is_wordy(const char *text)
{
    return wordy_percent(text) >= WORDY_PERCENT;
}

bool text_is_random(const char *text)
{
    return !text_is_wordy(text) && !password_is_placeholder(text);
}
