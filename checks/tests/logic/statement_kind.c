#include "checks/tests/logic/statement_kind.h"

#include "gate/base/regex.h"

#define START "^(?:await |defer |void |(?:_, )*_ = |\\(void\\) *)?"
#define THEN "\\s*+(?:\\??\\.|::|->)"
#define RECEIVERS "(?:[\\w$]++(?:\\([^()]*+\\))?" THEN ")"
#define LOGGER                                                                                     \
    "(?:[\\w$]*?(?:(?<![a-z])|(?<=[a-z])(?=L))(?i:log(?:ger|ging)?)|[sgk]log|logrus|zap|console|"  \
    "tracing|warnings|metrics|statsd|telemetry|System\\.(?:out|err)|Console)(?:\\([^()]*+\\))?"
#define LEVEL                                                                                      \
    "(?i:debug|info|warn|err|exception|critical|trace|log|print|write|verbose|notice|inc|observe|" \
    "gauge|timing|record|with)"
#define PRINTER                                                                                    \
    "(?:e?print(?:f|ln)?|puts|perror|fmt\\.Print\\w*|dbg|debug|deprecate|trace|info|warn(?:ing)?|" \
    "syslog|_?(?:log|LOG)(?:f|_\\w+|[A-Z][a-z]\\w*)?)!?\\(|error!|"                                \
    "fmt\\.Fprint\\w*\\([^,]*+, (?:msg|err)\\)|"                                                   \
    "(?:fprintf|fmt\\.Fprint\\w*)\\((?:os\\.)?(?i:stderr)|(?:sys|process)\\.stderr\\.write"

static bool is_logging(const char *text)
{
    return regex_finds(REGEX(START "(?:" RECEIVERS "*?" LOGGER THEN RECEIVERS "*?" LEVEL
                                   "|(?:(?:self|this)\\.)?(?:" PRINTER "))"),
                       text);
}

static bool is_refusal(const char *text)
{
    return regex_finds(REGEX("^(?:raise|throw)\\b|^(?:[\\w.:]*[.:])?(?:panic|bail|abort|exit|Exit|"
                             "Fatalf?|todo|unimplemented|reject)!?\\(|^(?:return )?Err\\(|"
                             "^return\\b.*(?:errors\\.New|Errorf|\\b[Ee]rr[A-Z]|Error[({]|"
                             "\\.reject\\(| -E[A-Z]+;)"),
                       text);
}

/* Nobody would write a test for what a mutant of these changes. */
static bool is_arid(const char *text)
{
    const GRegex *upkeep = REGEX(
        "^(?:defer|del|delete|with|async with|(?:debug_)?assert\\w*)\\b|" START RECEIVERS
        "*(?i:\\w*(?:close|free|unref|unlock|release|dispose|destroy|flush|sleep|cancel|reserve|"
        "grow|timeout|cleanup|helper)\\w*|r?lock|drop)\\(");
    const GRegex *named_so = REGEX(
        "^(?:(?:let|const|var|mut) )*[\\w.]*?(?i:msg|message|warning|hint|help|usage|description|"
        "reason|timeout|delay|cache|elapsed|logger)\\w*(?:\\[[^]]*+])? *[+:]?=");
    return regex_finds(upkeep, text) || regex_finds(named_so, text);
}

/* One machine's tests see only one answer. `words` has a space after each. */
static bool asks_for_platform(const char *words)
{
    return regex_finds(
        REGEX("\\b(?:(?:sys|process|navigator) \\. (?:platform|version\\w*)|os \\. name|"
              "runtime \\. GO(?:OS|ARCH)|platform \\. system|"
              "typeof (?:process|window|navigator|document|globalThis)) "),
        words);
}

static bool has_effect(const LogicSource *source, const Statement *statement)
{
    FOR_EACH_TS_NODE(part, statement->parts) {
        Role role = syntax_role(source->syntax, part);
        if (role == ROLE_CALL || role == ROLE_ASSIGNMENT)
            return true;
    }
    return false;
}

bool statement_is_filler(const LogicSource *source, const Statement *statement)
{
    g_autofree char *text = node_text(statement->node, source->text);
    return source->dialect->idle != NULL && pattern_finds(source->dialect->idle, text);
}

StatementKind statement_kind_of(const LogicSource *source, const Statement *statement)
{
    g_autofree char *text = node_text(statement->node, source->text);
    if (is_logging(text) || statement_is_filler(source, statement))
        return STATEMENT_IDLE;
    /* It only decides whether to log. */
    if (statement->last_child != NULL && !statement->has_busy_child)
        return has_effect(source, statement) ? STATEMENT_ARID : STATEMENT_IDLE;
    if (is_refusal(text))
        return STATEMENT_REFUSAL;
    return is_arid(text) || asks_for_platform(statement->text->str) ? STATEMENT_ARID
                                                                    : STATEMENT_LOGIC;
}
