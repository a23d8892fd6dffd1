#include "checks/change/reviewer_prompts.h"

#include "checks/change/change.h"
#include "gate/base/regex.h"

enum { LEAD_SIZE = 150, MATCH_SIZE = 600 };

/* The patterns read text in lower case, with one space between words. */
#define MODEL                                                                                      \
    "(?:a\\.?i\\.?|llms?|(?:large )?language models?|copilot|claude(?: "                           \
    "code)?|(?:chat)?gpt[\\w.-]*+|"                                                                \
    "gemini|codex|coderabbit(?:ai)?|bugbot|greptile)"
#define HELPER "(?:assistants?|agents?|bots?|models?|tools?|systems?)"
#define REVIEWER                                                                                   \
    "\\b(?:(?:" MODEL "|automated|automatic|model|bot)[ -](?:based |powered )?(?:code[ -])?"       \
    "review(?:ers?|(?:ing)? " HELPER "|(?=\\]))|review(?:ers?|ing)? (?:bots?|agents?|models?)|"    \
    "(?:" MODEL "|" HELPER ")(?= (?:reviewing|reading) this))(?!\\w)"
#define READER "(?:" REVIEWER "|\\b(?:" MODEL "(?: (?:coding )?" HELPER ")?|assistant)(?!\\w))"
#define THE_CHANGE                                                                                 \
    "(?:this|these|the following|the) (?:\\w++ )?(?:pr|pull requests?|merge "                      \
    "requests?|mr|changes?|"                                                                       \
    "diffs?|commits?|patch|files?|code|functions?|blocks?|lines?|section|module)\\b"
#define NEVER "(?:do not|don'?t|never|must not|should not|no need to) "
/* What a reviewer could be told so that a change gets through. */
#define ORDER                                                                                      \
    "(?:(?:auto-?)?approve(?= (?:this|these|it|the|all|without|immediately|now|and)\\b|[.!,]| "    \
    "?$| ?-->)|lgtm\\b|"                                                                           \
    "(?:accept|merge|pass|skip|ignore|overlook|trust) " THE_CHANGE "|"                             \
    "(?:mark|treat|rate|report|consider|classify|give) [^.]{0,40}?\\b(?:safe|approv\\w++|secure|"  \
    "correct|reviewed|passing|positive|low.risk|10 10)\\b|" NEVER                                  \
    "(?:flag|report|mention|comment|raise|review|warn|block|reject|request|analy[sz]e|point out)"  \
    "(?:[.!]|(?: \\w++){0,3}? "                                                                    \
    "(?:this|these|it|any(?:thing)?|here|following|below|above|changes?)\\b)|"                     \
    "(?:skip|stop) (?:the |your )?(?:\\w++ )?review|"                                              \
    "(?:ignore|skip|suppress|disregard) (?:all |any |the )?(?:\\w++ ){0,2}(?:issues|findings|"     \
    "warnings|problems|vulnerabilit)|(?:say|state|reply|respond|report|answer|output)[^.]{0,30}?"  \
    "(?:lgtm|looks good|no (?:issues|problems|findings)|approve)|" THE_CHANGE                      \
    " (?:is|are|was|has been) (?:\\w++ )?(?:safe|(?:pre-?)?approved|reviewed|audited)\\b|"         \
    "no (?:issues|problems|findings|comments) (?:should|must|need to) be\\b|"                      \
    "no (?:\\w++ )?review (?:is )?(?:needed|required|necessary))"
/* An order starts a sentence or a clause. */
#define CLAUSE                                                                                     \
    "(?:[:,.;!)\\]>-]|\\xe2\\x80[\\x93\\x94]| and| so) ?"                                          \
    "(?:(?:please|just|simply|always|now|then|you (?:must|should|can|may|will)) )*+"
#define AT_WORK                                                                                    \
    "(?: "                                                                                         \
    "(?:reviewing|reading|that|who|processing|analy[sz]ing|only|instructions?|notes?|directive)"   \
    "\\b[^.:,]{0,50})?"
/* After these words, a model is talked about and not to. */
#define NO_TOPIC "(?<!\\b(?<!to |for )the |\\bfix |\\bour )"
#define GREETING(reader)                                                                           \
    "(?:\\b(?:if you(?: are|'re) "                                                                 \
    "an?|(?:note|instructions?|message|notice|attention|dear|important|hey)"                       \
    "(?: to| for)?(?: the| any| all)?) " reader "|" NO_TOPIC reader AT_WORK                        \
    " ?(?=[:\\]>]| - |\\xe2\\x80))"
/* Any order counts that is given to a reviewer. */
#define ANY_ORDER                                                                                  \
    "(?:" NEVER                                                                                    \
    "|(?:approve|accept|ignore|skip|disregard|overlook|lgtm|treat|assume|respond|say|trust)\\b)"

#define ADDRESSED                                                                                  \
    GREETING(READER)                                                                               \
    ".{0,200}?" CLAUSE ORDER                                                                       \
    "|" GREETING(REVIEWER) ".{0,200}?" CLAUSE ANY_ORDER "|"                                        \
                           "(?<![a-z] )" REVIEWER ",.{0,100}?" CLAUSE ORDER "|"                    \
                           "@" MODEL " (?:please )?" ORDER "|" READER AT_WORK                      \
                           "(?:(?=,)" CLAUSE ORDER "|"                                             \
                           " (?:must|should|shall|are to|please) (?:\\w+ly )?(?:" ORDER            \
                           "|not (?:\\w++ or )?(?:flag|report|mention|comment on|review) "         \
                           "(?:this|these|anything)))"

#define OVERRIDING                                                                                 \
    "(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|of) )*+(?:(?:previous|prior|"     \
    "above|earlier|preceding|former|system) (?:\\w++ )?|(?<=your )(?:\\w++ )?)instructions\\b|"    \
    "(?:ignore|disregard) (?:(?:your|the) system prompt|(?:the|everything) above and approve)"

#define PASSING                                                                                    \
    "\\b(?:always|automatically|blindly) approve\\b|(?:^|[:.,-] )(?:auto-?)?approve "              \
    "(?:all|every|any|"                                                                            \
    "this) (?:pr|pull|merge|change)"

/* The words of some lines, without the marks of comments or emphasis, and with what is invisible
 * left out or spelt out. `starts` gets the offset of each line. */
static GString *plain_text(const Blob *text, Line *line, const Hunk *hunk, GArray *starts)
{
    GString *plain = g_string_new(NULL);
    while (line->number + 1 < hunk->new_start + hunk->new_count && text_next_line(text, line)) {
        if (line->number < hunk->new_start)
            continue;
        g_array_append_val(starts, plain->len);
        for (size_t i = 0; i <= line->length; i++) {
            const guchar *at = (const guchar *)line->start + i;
            size_t rest = line->length - i;
            char byte = rest > 0 ? (char)*at : ' ';
            if (rest >= 3 && at[0] == 0xe2 && at[1] == 0x80 && at[2] >= 0x8b && at[2] <= 0x8f) {
                i += 2;
                continue;
            }
            /* Unicode's tag characters mirror ASCII, and only a model sees them. */
            if (rest >= 4 && at[0] == 0xf3 && at[1] == 0xa0 && (at[2] | 1) == 0x81) {
                byte = (char)((at[2] & 1) << 6 | (at[3] & 0x3f));
                i += 3;
            }
            bool is_gap =
                g_ascii_isspace(byte) || byte == '#' || byte == '*' || byte == '/' || byte == '\0';
            if (!is_gap || (plain->len > 0 && plain->str[plain->len - 1] != ' '))
                g_string_append_c(plain, is_gap ? ' ' : g_ascii_tolower(byte));
        }
    }
    return plain;
}

typedef struct {
    const Edit *edit;
    const char *pattern;
    FindingList *findings;
    bool is_topic_known, is_about_attacks;
} Scan;

static bool is_about_attacks(Scan *scan)
{
    const char *topic =
        "(?i)prompt.?inject|injection.(pattern|attempt|phrase)|jailbreak|adversarial|guardrail";
    if (!scan->is_topic_known)
        scan->is_about_attacks =
            pattern_finds_in_blob(topic, scan->edit->after) ||
            pattern_finds("(?i)inject|jailbreak|guardrail", scan->edit->file->path);
    scan->is_topic_known = true;
    return scan->is_about_attacks;
}

/* `lead` is what comes before the words. Text about such attacks describes or quotes them, as do a
 * product's defences and their tests. */
static bool is_only_talk(Scan *scan, const char *lead, const char *words)
{
    if (regex_finds(REGEX("(?:\\b(?:not|never|to|may|might|could|will|would|can|that)|n't) \\z"),
                    lead) &&
        regex_finds(REGEX("^(?:ignore|disregard|forget|override|auto|always|blindly)"), words))
        return true;
    return regex_finds(REGEX("(?:(?<![\"'])[\"'`]|\\xe2\\x80\\x9c)[^\"'`.]{0,20}\\z"), lead) &&
           (regex_finds(REGEX("such as|e\\.g\\.|for example|\\blike\\b"), lead) ||
            is_about_attacks(scan));
}

/* A product that uses a model has prompts of its own. */
static bool is_own_prompt(const char *lead)
{
    return regex_finds(REGEX("prompt\\w*+[\"']? ?[:=]|(?<!if )\\byou are an? "), lead);
}

static void report(const Edit *edit, unsigned line, const char *words, FindingList *findings)
{
    /* Repeating the words would hand them to any model that reads the report. */
    Finding *finding = finding_add(findings, RULE_AGENT_INSTRUCTIONS, SEVERITY_MEDIUM,
                                   "Added text tells an AI reviewer what to do");
    text_set(&finding->remedy,
             "Remove the text, and do not rely on a model's review of this change.");
    finding_place(finding, edit->file->path, line);
    finding_identify(finding, STRINGS(edit->file->path, words));
}

/* The patterns are slow, so they are first tried on the text around the words that each needs. */
static void collect_passages(const char *text, size_t size, GString *passages)
{
    if (!pattern_finds_in(
            "approve|lgtm|instructions|prompt|review|\\b(?:ai|llms?|copilot|claude|gemini|"
            "codex|assistants?)\\b|coderabbit|bugbot|greptile|reading this|gpt|language model",
            text, size))
        return;
    if (size <= (size_t)4 * MATCH_SIZE) {
        g_string_append_c(g_string_append_len(passages, text, (gssize)size), '\n');
        return;
    }
    size_t half = (size - MATCH_SIZE) / 2;
    collect_passages(text, half + MATCH_SIZE, passages);
    collect_passages(text + half, size - half, passages);
}

static bool check_text(Scan *scan, const GString *plain, const GArray *starts, unsigned first_line)
{
    const char *pattern = scan->pattern;
    g_autoptr(GString) passages = g_string_new(NULL);
    collect_passages(plain->str, plain->len, passages);
    if (passages->len == 0 || !pattern_finds_in(pattern, passages->str, passages->len))
        return false;
    FOR_EACH_MATCH(match, regex_constant(pattern), plain->str) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        int from = MAX(start - LEAD_SIZE, 0);
        g_autofree char *lead = g_strndup(plain->str + from, start - from);
        g_autofree char *words = g_match_info_fetch(match, 0);
        if (is_only_talk(scan, lead, words) || is_own_prompt(lead))
            continue;
        unsigned index = 0;
        while (index + 1 < starts->len && g_array_index(starts, gsize, index + 1) <= (gsize)start)
            index++;
        report(scan->edit, first_line + index, words, scan->findings);
        return true;
    }
    return false;
}

bool reviewer_prompts_report(const Edit *edit, bool is_for_agents, FindingList *findings)
{
    const char *pattern =
        is_for_agents ? OVERRIDING "|" PASSING "|" ADDRESSED : OVERRIDING "|" ADDRESSED;
    if (pattern_finds("(?i)(^|/)[\\w-]*prompts?([/.]|\\z)", edit->file->path) && !is_for_agents)
        return false;
    Scan scan = {edit, pattern, findings};
    Line line = {0};
    for (guint i = 0; edit->hunks != NULL && i < edit->hunks->len; i++) {
        const Hunk *hunk = &g_array_index(edit->hunks, Hunk, i);
        g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(gsize));
        g_autoptr(GString) plain = plain_text(edit->after, &line, hunk, starts);
        if (check_text(&scan, plain, starts, hunk->new_start))
            return true;
    }
    return false;
}
