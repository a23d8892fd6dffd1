#include "tests/unit/risky/twins.h"

/* Spelled as bytes, because compilers refuse unpaired controls even as escapes. */
#define OVERRIDE "\xE2\x80\xAE"

static const Twins characters[] = {
    {RISK_UNICODE, "// a " OVERRIDE " b", "// \u05E9\u05DC\u05D5\u05DD\u200F"},
    {RISK_UNICODE, "let admin\u200B = 1", "let admin = '\\u200B'"},
    {RISK_UNICODE, "let a\u200Db", "'\U0001F469\u200D\U0001F4BB \u2764\uFE0F\u200D\U0001F525'"},
    {RISK_UNICODE, "let {a, \u3164} = query", "let \uD55C\uAE00"},
    {RISK_UNICODE, "'\U0001F600\uFE00\uFE01\uFE02'", "'1\uFE0F\u20E3'"},
    {RISK_UNICODE, "// a\U000E0041", "'\U0001F3F4\U000E0067\U000E0062\U000E007F'"},
    {RISK_UNICODE, "\n\uFEFF", "\uFEFFlet a"},
    {RISK_UNICODE, "// a\rb()\n", "// a\r\nb()\r\n"},
    {RISK_UNICODE, "\xFF\xE2" OVERRIDE, "\xFF\xE2\x80"},
};

Test(risky_unicode, hidden_characters_are_found_and_honest_ones_are_not)
{
    EXPECT_TWINS("a.js", "@@", characters);
    EXPECT_TWINS("a.rs", "@@", characters);
    EXPECT_TWINS("AGENTS.md", "@@", characters);
}

Test(risky_unicode, translations_may_hold_direction_controls)
{
    g_autoptr(Hits) hits = scan_text("locales/he.json", "{\"a\": \"" OVERRIDE "\"}");
    cr_expect_eq(hits->len, 0);
}
