#include "gate/policy/assistants.h"

#include "gate/base/regex.h"

/* A first name never decides, and neither does a vendor's domain, where people have addresses. */
#define ADDRESSES                                                                                  \
    "(?:noreply|claude)@anthropic\\.com|copilot@github\\.com|cursoragent@cursor\\.com|"            \
    "(?:noreply|codex)@openai\\.com|gemini(?:-[a-z-]++)?@google\\.com|(?:noreply|aider)@aider\\."  \
    "chat|openhands@all-hands\\.dev|amp@ampcode\\.com|noreply@opencode\\.ai|noreply@cline\\.bot|"  \
    "junie@jetbrains\\.com|agent@(?:warp\\.dev|replit\\.com)|qwen-coder@alibabacloud\\.com|"       \
    "crush@charm\\.land|roomote@roocode\\.com"

/* GitHub's apps, which commit as `NAME[bot]`, and the assistants that have a user's account. */
#define APPS                                                                                       \
    "(?:anthropic-)?claude(?:-code-action)?|copilot(?:-swe-agent)?|cursor|openai-codex|"           \
    "chatgpt-codex-connector|devin-ai-integration|google-labs-jules|gemini-code-assist|"           \
    "amazon-q-developer|factory-droid|codegen-sh|cline"
#define LOGINS "(?:" APPS ")\\[bot]|copilot|cursoragent|(?:openhands|kiro|junie)-agent"

/* Names that no person has. */
#define PRODUCTS                                                                                   \
    "claude[ -](?:code|opus|sonnet|haiku|\\d)|(?:github )?copilot|cursor(?: agent)?(?= *+(?:$|"    \
    "[<(]))|(?:openai )?codex|chatgpt|gpt-\\d|(?:google )?gemini(?:[ -](?:cli|code|\\d)|(?= *+"    \
    "(?:$|\\(|<noreply@)))|devin ai|aider(?= *+(?:$|[<(]))|openhands|opencode"

bool assistant_is_author(const char *identity)
{
    /* aider adds its name to the user's. */
    return regex_finds(REGEX("(?i)<(?:" ADDRESSES ")>|<(?:\\d++\\+)?(?:" LOGINS
                             ")@users\\.noreply\\.github\\.com>|^(?:" APPS ")\\[bot]|^(?:" PRODUCTS
                             ")(?![a-z])|\\(aider\\) <"),
                       identity);
}

bool assistant_left_trailer(const char *trailer)
{
    const GRegex *credit = REGEX("(?i)^(?:(?:co-authored|co-developed|(?:ai-)?assisted|generated)-"
                                 "by|(?:made|generated)-with): *+(.++)");
    g_autofree char *credited = regex_capture(credit, trailer);
    /* Some projects thank people with `Assisted-by`. Linux writes a tool there as AGENT:MODEL. */
    return assistant_is_author(credited) ||
           regex_finds(REGEX("(?i)^(?:claude-session|amp-thread(?:-id)?|replit-commit-session-id):|"
                             "^(?:(?:ai-)?assisted|generated)-by: *+(?:[\\w-]++:\\w|"
                             "(?:claude|llm|ai) *+(?:$|\\())"),
                       trailer);
}

static bool is_first_name(const char *name, Strings authors)
{
    size_t length = strlen(name);
    FOR_EACH_STRING(author, authors) {
        if (g_ascii_strncasecmp(author, name, length) == 0 && !assistant_is_author(author))
            return true;
    }
    return false;
}

bool assistant_named_branch(const char *branch, Strings authors)
{
    g_autofree char *name = regex_capture(REGEX("(?i)^(claude|devin|jules)/"), branch ?: "");
    if (name != NULL)
        return !is_first_name(name, authors);
    return regex_finds(REGEX("(?i)^(?:(?:copilot|cursor|codex|openhands)/|jules[-_](?:wip_)?\\d{6}|"
                             "openhands-(?:fix-(?:issue|pr)|workspace)-)"),
                       branch);
}
