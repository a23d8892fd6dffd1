/* Passwords that are known by their place among the arguments of a command, a statement or a call.
 * A row's anchor is the command's name. */
#include "checks/secrets/formats/context.h"
#include "checks/secrets/formats/randomness.h"
#include "checks/secrets/formats/validators.h"

enum { LINE_REACH = 256, RANDOM_LEAST = 10, UNGUESSABLE_LEAST = 12 };

static bool is_literal(const char *password)
{
    return !password_is_placeholder(password) &&
           !regex_finds(REGEX("^[$%-]|^[~.]*/|\\$[A-Z_]{3}|^\\+.*\\+$|^[\\d.]+(?::\\d+)+$"),
                        password);
}

static bool names_a_local_host(const Candidate *candidate)
{
    const GRegex *local = REGEX("(?://|-[hHS] ?)(?:localhost|127\\.0\\.0\\.1|(?:[\\w-]+\\.)*"
                                "example\\.(?:com|net|org))\\b");
    return context_matches(context_line(candidate, LINE_REACH), local);
}

static bool is_plain_word(const char *password)
{
    return !password_is_composed(password) &&
           (strlen(password) < RANDOM_LEAST || !text_is_random(password));
}

bool validate_command_password(Candidate *candidate)
{
    SecretMatch *match = &candidate->match;
    if (!is_literal(match->value))
        return false;
    match->name = g_strndup(candidate->text->bytes + candidate->anchor,
                            candidate->anchor_end - candidate->anchor);
    g_strstrip(g_strdelimit(match->name, ".=-", ' '));
    match->guessable = strlen(match->value) < UNGUESSABLE_LEAST || !text_is_random(match->value);
    if (is_plain_word(match->value))
        return candidate_lower(candidate, CONFIDENCE_INFORMATIONAL, "it is a plain word");
    return !names_a_local_host(candidate) ||
           candidate_lower(candidate, CONFIDENCE_INFORMATIONAL, "the host is local or an example");
}

/* Functions of these names also take a realm, a role or a provider, which are words. */
bool validate_call_password(Candidate *candidate)
{
    return !is_plain_word(candidate->match.value) && validate_command_password(candidate);
}
