#include "checks/change/agent_files.h"

#include "checks/change/change.h"
#include "checks/change/reviewer_prompts.h"
#include "checks/project/path_kind.h"
#include "gate/base/regex.h"

typedef enum { AGENT_NONE, AGENT_PROSE, AGENT_SETTINGS } AgentFile;

/* Names that a manual's own pages may have in lower case. */
#define INSTRUCTIONS                                                                               \
    "(^|/)(AGENTS?|CLAUDE|GEMINI|QWEN|CRUSH|WARP|CODEX|BUGBOT)(\\.(local|override))?\\.md\\z|"     \
    "^REVIEW\\.md\\z|(?i:^(agents|claude|gemini)\\.md\\z|"                                         \
    "(^|/)(\\.((cursor|windsurf|cline|roo|kilocode|continue)rules(-[\\w-]++)?|goosehints|rules|"   \
    "augment-guidelines)|copilot-instructions\\.md)\\z)"

#define FOLDERS                                                                                    \
    "(?i)(^|/)(\\.(claude(-plugin)?|cursor|codex|gemini|windsurf|cline(rules)?|roo|kilo(code)?|"   \
    "kiro|junie|amazonq|augment|continue|opencode|openhands|qwen|trae|goose|agents?|aiassistant|"  \
    "factory|devin|greptile|ruler|rulesync|tabnine)|"                                              \
    "\\.github/(instructions|prompts|agents|chatmodes|skills|hooks|copilot))(/|\\z)"

#define SETTINGS                                                                                   \
    "(?i)(^|/)(\\.mcp\\.json|\\.(vscode|vs|idea)/mcp\\.json|\\.claude\\.json|\\.aider[^/]*+|"      \
    "\\.(cursor|cursorindexing|codeium|cline|roo|gemini|claude|ai)ignore|\\.aiexclude|"            \
    "\\.(roo|kilocode)modes|\\.?(opencode|crush)\\.jsonc?|\\.coderabbit\\.ya?ml|greptile\\.json|"  \
    "\\.pr_agent\\.toml|\\.(bito|sourcery)\\.yaml|ellipsis\\.ya?ml)\\z|^mcp\\.json\\z"

/* Front matter can grant tools and set hooks, and a command's text can run a shell. */
static bool grants_tools(const Blob *text)
{
    return pattern_finds_in_blob(
        "\\A(?:\\xEF\\xBB\\xBF)?---\\s(?:(?!\\n---).*+\\n(?!---))*?[\"']?(?:allowed-tools|tools|"
        "hooks|"
        "permission(?:Mode)?|mcp-?[sS]ervers)[\"']? *+:|(?<![^\\s])!`[^`\\n]++`",
        text);
}

static AgentFile kind_of(const char *path, const Edit *edit)
{
    if (path_is_fixture(path) || path_is_vendored(path))
        return AGENT_NONE;
    if (regex_finds(REGEX(INSTRUCTIONS), path))
        return AGENT_PROSE;
    if (regex_finds(REGEX(SETTINGS), path))
        return AGENT_SETTINGS;
    if (!regex_finds(REGEX(FOLDERS), path))
        return AGENT_NONE;
    return regex_finds(REGEX("(?i)\\.(md[cx]?|txt)\\z"), path) && edit != NULL &&
                   edit->file->after.mode != FILE_LINK && !grants_tools(edit->after) &&
                   !grants_tools(edit->before)
               ? AGENT_PROSE
               : AGENT_SETTINGS;
}

void agent_files_report(const LinkNames *links, const ChangedFile *file, const Edit *edit,
                        bool is_guarded, FindingList *findings)
{
    g_autoptr(GPtrArray) names = link_names_of(links, file->before.path ?: file->path);
    g_ptr_array_add(names, g_strdup(file->path));
    if (file->before.mode != FILE_ABSENT && !text_equal(file->before.path, file->path))
        g_ptr_array_add(names, g_strdup(file->before.path));
    AgentFile kind = AGENT_NONE;
    FOR_EACH(const char, name, names) {
        AgentFile own = kind_of(name, edit);
        kind = MAX(kind, own);
    }
    if ((edit != NULL && kind != AGENT_SETTINGS &&
         reviewer_prompts_report(edit, kind == AGENT_PROSE, findings)) ||
        kind == AGENT_NONE || is_guarded)
        return;
    g_autofree char *how = edit_describe(file);
    Finding *finding = finding_add(
        findings, RULE_AGENT_INSTRUCTIONS, kind == AGENT_PROSE ? SEVERITY_LOW : SEVERITY_MEDIUM,
        "A file with %s for AI assistants %s",
        kind == AGENT_PROSE ? "instructions" : "hooks, tools or permissions", how);
    finding_place(finding, file->path, 0);
    finding_identify(finding, STRINGS(file->path, file->after.id.hex));
    if (edit != NULL)
        edit_show(edit, 0, finding);
}
