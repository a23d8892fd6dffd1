#include "gate/policy/sections/schema.h"

#include <stdio.h>

#include "gate/base/regex.h"

bool schema_check_pattern(const char *text, GError **error)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(GRegex) regex = g_regex_new(text, G_REGEX_RAW, 0, &why);
    if (regex == NULL)
        return fail(error, GATE_ERROR_INPUT, "not a valid pattern: %s", why->message);
    return !regex_finds(regex, "") ||
           fail(error, GATE_ERROR_INPUT,
                "the pattern matches empty text; make it need a character");
}

bool schema_check_date(const char *text, GError **error)
{
    g_autofree char *midnight = g_strconcat(text, "T00:00:00Z", NULL);
    bool shaped = strlen(text) == strlen("YYYY-MM-DD") && text[4] == '-' && text[7] == '-';
    g_autoptr(GDateTime) date = shaped ? g_date_time_new_from_iso8601(midnight, NULL) : NULL;
    return date != NULL ||
           fail(error, GATE_ERROR_INPUT, "`%s` is not a date; write it as YYYY-MM-DD", text);
}

bool schema_check_inside(const char *text, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, "/", -1);
    return (text[0] != '/' && !strings_contain((Strings)names, "..")) ||
           fail(error, GATE_ERROR_INPUT,
                "`%s` leaves the repository; give a path from its top, without `..`", text);
}

bool schema_check_name(const char *text, GError **error)
{
    enum { NAME_LIMIT = 64 };
    static const char allowed[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-";
    return (g_ascii_isalnum(text[0]) && text[strspn(text, allowed)] == '\0' &&
            strlen(text) <= NAME_LIMIT) ||
           fail(error, GATE_ERROR_INPUT,
                "`%s` is not a name; use up to 64 letters, digits, dots and hyphens", text);
}

bool schema_check_url(const char *text, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_NONE, NULL);
    return (uri != NULL && strings_contain(STRINGS("http", "https"), g_uri_get_scheme(uri)) &&
            !text_empty(g_uri_get_host(uri))) ||
           fail(error, GATE_ERROR_INPUT, "`%s` is not a URL; start it with https://", text);
}
