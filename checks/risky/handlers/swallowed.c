/* Finds the broad handlers after which nobody can tell that something failed. */
#include "checks/project/path_kind.h"
#include "checks/risky/handlers/handler.h"
#include "checks/risky/scan.h"
#include "checks/syntax/bundle.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { ANCESTORS_LIMIT = 64, REASON_SIZE_LIMIT = 1000 };

static const Hazard drops = {
    RISK_SWALLOWED,
    "drops every error",
    "Handle only the error that you expect, and let the others reach the caller.",
};
static const Hazard makes_up = {
    RISK_SWALLOWED,
    "turns every error into a normal result",
    "Handle only the error that you expect, or pass it on, so that the caller can tell a failure "
    "from a result.",
};
static const Hazard falls_back = {
    RISK_SWALLOWED,
    "takes every error for a missing value, and goes on without it",
    "Check that the error is the one that you expect, and pass the others on.",
    .is_minor = true,
};
static const Hazard drops_knowingly = {
    RISK_SWALLOWED,
    "drops every error, and not only the one that its comment expects",
    "Handle only the error that you expect, and let the others reach the caller.",
    .is_minor = true,
};
static const Hazard only_logs = {
    RISK_SWALLOWED,
    "only logs every error, and the caller sees a success",
    "Pass the error on after logging it, or handle only the error that you expect.",
    .is_minor = true,
};

#define CLEANUP                                                                                    \
    "_*((close|dispose|clean_?up|tear_?down|shutdown|unlink|rmtree|rm|kill|rollback|"              \
    "remove_?(file|dir|all))(_\\w*|(?-i:[A-Z])\\w*)?|(destroy|disconnect|release|terminate|"       \
    "cancel|abort|del|a?exit|finalize|drop|unsubscribe|stop|quit)_*)"

/* Calls of the platform that have no other way to refuse. */
#define THROWS_TO_SAY_NO                                                                           \
    "\\b(local|session)Storage\\.|\\b(decodeURI\\w*|atob|new (URL|RegExp))\\(|"                    \
    "^\\{(await )?[\\w.]*\\b(access|l?stat)(Sync)?\\(|"                                            \
    "^(\\{\\w+=await )?\\w+\\.(json|text)\\(\\)\\}?$"

/* The code only asks a question, to which a failure means no. */
#define ASKS "^\\{?return ?(!|bool\\(|[\\w.]*\\b(is|has|can|supports)[A-Z_]\\w*\\()"

/* What stands around a handler. */
typedef struct {
    char *function;     /* the nearest that has a name; "" if there is none */
    TSNode innermost;   /* the nearest, with or without one */
    bool is_cleanup;    /* it runs while another error is on its way */
    bool is_test;       /* in Rust's `mod tests` */
    bool is_statement;  /* nothing awaits or keeps its value */
    bool returns_error; /* the innermost, in Go */
    bool has_reason;    /* see `gives_reason` */
    bool is_then_error; /* the next statement throws */
} Setting;

static void setting_clear(Setting *setting)
{
    g_free(setting->function);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Setting, setting_clear)

/* What runs after a `try`; if that ends a loop, which tries again, what runs after the loop. */
static TSNode statement_after(Trail trail)
{
    TSNode attempt = trail_up(trail, 1);
    if (!g_str_has_prefix(ts_node_type(attempt), "try_") && !node_is(attempt, "begin"))
        return NO_NODE;
    TSNode next = ts_node_next_named_sibling(attempt);
    TSNode loop = trail_up(trail, 3);
    bool ends_loop =
        !node_exists(next) && node_exists(loop) && pattern_finds("for|while", ts_node_type(loop));
    return ends_loop ? ts_node_next_named_sibling(loop) : next;
}

static Setting setting_of(const Syntax *syntax, Trail trail)
{
    Setting setting = {g_strdup("")};
    for (size_t up = 1; up < MIN(trail.length, ANCESTORS_LIMIT); up++) {
        TSNode node = trail_up(trail, up);
        Role role = syntax_role(syntax, node);
        bool is_function = role == ROLE_FUNCTION || role == ROLE_METHOD;
        setting.is_cleanup |= strings_contain(STRINGS("finally_clause", "finally_block", "ensure"),
                                              ts_node_type(node));
        setting.is_test |=
            node_is(node, "mod_item") &&
            syntax_spells(syntax, node_field(node, "name"), STRINGS("test", "tests"));
        if (is_function && !node_exists(setting.innermost))
            setting.innermost = node;
        if (is_function && *setting.function == '\0') {
            TSNode holder = trail_up(trail, up + 1);
            g_free(setting.function);
            setting.function = node_text(
                node_field(syntax_role(syntax, holder) == ROLE_ASSIGNMENT ? holder : node, "name"),
                syntax->text);
        }
    }
    g_autofree char *results = syntax_code(syntax, node_field(setting.innermost, "result"));
    setting.returns_error = pattern_finds("\\berror\\)?$", results);
    setting.is_statement = node_is(trail_up(trail, 1), "expression_statement");
    g_autoptr(Steps) next = steps_of(syntax, statement_after(trail));
    setting.is_then_error = next->len > 0 && steps_last(next)->kind == STEP_THROW;
    return setting;
}

static bool mentions(const Step *step, const char *name)
{
    g_autoptr(GTree) words = string_map_new(NULL);
    tokens_collect_words(step->tokens, words);
    return name != NULL && !text_equal(name, "_") && string_map_has(words, name);
}

/* A constant, a variable as it stands, or what is named as a default. */
static bool is_made_up(const Step *step)
{
    g_autofree char *value = step_value(step);
    if (pattern_finds("(?i)err|fail|invalid|exception|(ok|success|valid)\"?[:=]>?false|"
                      "\\b[45]\\d\\d\\b(?<!^\\d{3})|unhealthy|unavailable|^(retry|redo)$|"
                      "(::|\\.)(quit|stop|abort|break)$",
                      value) ||
        pattern_finds("(?i)^[\\w.]*((err|fail)\\w*=true|(\\bok|success|valid|healthy)=false)$",
                      step->code))
        return false;
    return step->constancy != VALUE_VARIES ||
           pattern_finds(
               "(?i)^[{(\\[.*]*\\w*defaults?\\w*(\\.(copy|clone)\\(\\))?[)}\\]]*$|"
               "^\\w+\\.(append|push|add)\\((None|null|nil|0|0\\.0|\"\"|\\[\\]|\\{\\})\\)$",
               value) ||
           pattern_finds("(?i)^(Ok\\()?([\\w.@]+|[\\w.:]*(default|empty|fallback)\\w*\\(\\))\\)?"
                         "(,nil)?$",
                         value);
}

/* The failure is the answer: a predicate says no, or a program says why and gives its status. */
static bool is_an_answer(const Handler *handler, const Setting *setting, const char *value,
                         bool logs)
{
    if (pattern_finds("(?i)(^|,)false$", value))
        return logs || handler->is_a_value || pattern_finds("(?i)\\btrue\\b", handler->attempt) ||
               pattern_finds("^_*(?i:is|has|can|supports?|check)([_A-Z]|$)|(?i:exists(sync)?|valid|"
                             "available|supported)$|\\?$",
                             setting->function);
    if (handler->is_a_value && text_equal(value, "None"))
        return true;
    return logs && pattern_finds("^(-?[12]|EXIT_\\w+)$", value) &&
           pattern_finds("(?i)main|run|cli|cmd|command|execute", setting->function);
}

static const Hazard *judge(const Handler *handler, const Setting *setting, char **result)
{
    bool logs = false;
    FOR_EACH(const Step, step, handler->steps) {
        logs |= step->kind == STEP_LOG;
        if (step->kind == STEP_LOG || step->kind == STEP_NOTHING || step->kind == STEP_SKIP)
            continue;
        bool is_value = step->kind == STEP_RETURN || step->kind == STEP_ASSIGN ||
                        pattern_finds("^\\w+\\.(append|push|add)\\(", step->code);
        if (!is_value || mentions(step, handler->error) || !is_made_up(step))
            return NULL;
        g_free(*result);
        *result = step_value(step);
    }
    if (pattern_finds("^([fF]alse)?$", *result ?: "") &&
        pattern_finds(ASKS, handler->attempt ?: ""))
        return NULL;
    if (text_empty(*result))
        return setting->is_then_error ? NULL : logs ? &only_logs : &drops;
    if (is_an_answer(handler, setting, *result, logs))
        return NULL;
    return &makes_up;
}

/* Go has no other way to skip what does not apply, and a bare `return` may return the error. */
static bool is_go_idiom(const Handler *handler, const Setting *setting, const Hazard *hazard)
{
    if (!text_equal(handler->subject, "if err != nil") || hazard == &makes_up)
        return false;
    const Step *last = steps_last(handler->steps);
    bool returns = last != NULL && last->kind == STEP_RETURN;
    return returns || (last != NULL && text_equal(last->code, "break")) ||
           (hazard == &only_logs && !setting->returns_error);
}

static bool is_expected_to_fail(const Handler *handler, const Setting *setting)
{
    const char *attempt = handler->attempt ?: "";
    return setting->is_cleanup || setting->is_test ||
           /* The promise is kept in a variable, and fails again where it is awaited. */
           (text_equal(handler->subject, ".catch()") && steps_are_idle(handler->steps) &&
            pattern_finds("^\\w+$", attempt) && setting->is_statement) ||
           (handler->is_untyped && pattern_finds(THROWS_TO_SAY_NO, attempt)) ||
           pattern_finds("(?i)^" CLEANUP "$", setting->function) ||
           pattern_finds("^_*(?i:try|maybe)[_A-Z]|(?i:or_?(null|none|nil|default))$",
                         setting->function) ||
           pattern_finds(
               "^(begin )?(import|from|require)\\b|\\b(require|import|import_module|"
               "__import__|forName|require\\.resolve)\\(|\\benv::var|(Getenv|LookupEnv)\\(",
               attempt) ||
           pattern_finds("(?i)^[^(]{0,80}\\b(" CLEANUP "|os\\.remove|mkdir(Sync)?)\\b[^()]*"
                         "(\\(([^()]|\\([^()]*\\))*+\\))?\\}?$",
                         attempt);
}

/* Whether a sentence in the handler says why. "Ignore errors" and a TODO do not. */
static bool gives_reason(const Syntax *syntax, const Handler *handler, TSNode node)
{
    size_t start = ts_node_start_byte(handler->place);
    return !node_is(node, "with_statement") &&
           pattern_finds_in("\\s(#|//|/\\*)(?!.*(TODO|FIXME|[fF]or now|gate:allow))"
                            "( ++[^\\s*]++){6}",
                            syntax->text->bytes + start,
                            MIN(ts_node_end_byte(node) - start, REASON_SIZE_LIMIT));
}

/* JavaScript and Go have no narrow handler, so this is how they do without a value: JavaScript
 * gives nothing, or the input as it was, and Go skips an item, sets a default or has no error to
 * return. */
static bool is_usual_fallback(const Handler *handler, const Setting *setting, const char *result)
{
    const Step *last = steps_last(handler->steps);
    if (last == NULL)
        return false;
    if (text_equal(handler->subject, "if err != nil"))
        return last->kind != STEP_RETURN ||
               (!setting->returns_error && !text_equal(result, "true"));
    return handler->is_untyped && (last->kind == STEP_RETURN || last->kind == STEP_ASSIGN) &&
           pattern_finds("^(|false|(?!true$)[a-z]\\w*)$", result);
}

/* The hazard of low severity that fits better, if there is one. */
static const Hazard *soften(const Handler *handler, const Setting *setting, const Hazard *hazard,
                            const char *result)
{
    if (hazard->is_minor)
        return hazard;
    if (pattern_finds("^(|None|null|nil|undefined)$", result) && setting->has_reason)
        return &drops_knowingly;
    return is_usual_fallback(handler, setting, result) ? &falls_back : hazard;
}

typedef struct {
    const Syntax *syntax;
    Scan *scan;
} Search;

static bool visit(Trail trail, void *data)
{
    const Search *search = data;
    g_auto(Handler) handler = {0};
    if (!handler_read(&handler, search->syntax, trail))
        return true;
    g_autofree char *result = NULL;
    if (judge(&handler, &(Setting){""}, &result) == NULL)
        return true;
    g_auto(Setting) setting = setting_of(search->syntax, trail);
    const Hazard *hazard = judge(&handler, &setting, &result);
    if (hazard == NULL || is_expected_to_fail(&handler, &setting) ||
        is_go_idiom(&handler, &setting, hazard))
        return true;
    /* A handler stays the same when its spelling, its message or the code that it covers changes.
     */
    const Hazard *kind = hazard == &drops || hazard == &only_logs ? &drops : &makes_up;
    Hit *hit = hits_add(search->scan->hits, kind, "", node_first_line(handler.place));
    setting.has_reason = gives_reason(search->syntax, &handler, trail_up(trail, 0));
    hit->hazard = soften(&handler, &setting, hazard, result ?: "");
    text_set(&hit->subject, handler.subject);
    hit->context = regex_capture(REGEX("(\\w++)\\("), handler.attempt ?: "");
    if (!node_is(handler.place, "with_statement"))
        hit->last_line = node_last_line(trail_up(trail, 0));
    return scan_may_continue(search->scan, NULL);
}

static bool wants_handlers(const char *path)
{
    return strchr(path_name(path), '.') == NULL || handler_cue(language_of_path(path)) != NULL;
}

static bool scan_handlers(Scan *scan, GError **error)
{
    const char *cue = handler_cue(language_of_file(scan->file));
    if (cue == NULL || !pattern_finds_in_blob(cue, scan->file) ||
        path_is_vendored(scan->file->path) || file_is_bundle(scan->file))
        return true;
    Search search = {scan_syntax(scan, error), scan};
    return search.syntax != NULL && syntax_walk(search.syntax, visit, &search, error) &&
           scan_may_continue(scan, error);
}

const Scanner scanner_handlers = {wants_handlers, scan_handlers};
