#include "checks/risky/handlers/handler.h"

#include "checks/syntax/flow/branch.h"
#include "gate/base/regex.h"

extern const Language language_python, language_javascript, language_typescript, language_tsx,
    language_go, language_java, language_rust, language_ruby, language_php, language_c_sharp,
    language_kotlin;

#define GO_ERROR "((?:\\w*[eE])?rr\\w*|e)"

static const struct {
    const Language *language;
    const char *cue;
} cues[] = {
    {&language_python, "\\bexcept\\s*+:|\\b(Base)?Exception\\b"},
    {&language_javascript, "\\bcatch\\b"},
    {&language_typescript, "\\bcatch\\b"},
    {&language_tsx, "\\bcatch\\b"},
    {&language_java, "\\bcatch\\b[^{]{0,200}\\b((Runtime)?Exception|Throwable)\\b"},
    {&language_kotlin, "\\bcatch\\b|runCatching"},
    {&language_c_sharp, "\\bcatch\\b"},
    {&language_php, "\\bcatch\\b"},
    {&language_ruby, "\\brescue\\b"},
    {&language_go,
     "\\brecover\\b|!=\\s*+nil\\s*+\\{(?!\\s*+return (\\S+, )*(err\\s*+\\}|fmt\\.E))"},
    {&language_rust, "\\bErr\\s*+\\([\\w .]*+\\)\\s*+=|\\bunwrap_or"},
};

const char *handler_cue(const Language *language)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cues); i++) {
        if (cues[i].language == language)
            return cues[i].cue;
    }
    return NULL;
}

static bool is_script(const Syntax *syntax)
{
    return syntax->language->shapes == language_javascript.shapes;
}

/* The code before the body. The caller frees it. */
static char *header_of(const Syntax *syntax, TSNode node, TSNode body)
{
    g_autoptr(Tokens) tokens = tokens_of(syntax, node);
    size_t end = 0;
    while (end < tokens->len &&
           (!node_exists(body) || tokens_at(tokens, end)->start < ts_node_start_byte(body)))
        end++;
    return tokens_code(tokens, 0, end);
}

static bool read_clause(Handler *handler, const Syntax *syntax, Trail trail)
{
    TSNode node = trail_up(trail, 0);
    TSNode body = node_body(node);
    g_autofree char *header = header_of(syntax, node, body);
    bool is_broad = pattern_finds("^(except:|catch|rescue(=>\\w+)?)$|(?<![\\w.:])(System\\.|"
                                  "java\\.lang\\.)?((Base|Runtime)?Exception|Throwable|"
                                  "StandardError)\\b(?!.*\\bwhen\\()|\\(\\w+:(Exception|Throwable)",
                                  header);
    if (!is_broad && !is_script(syntax))
        return false;
    handler->subject = node_is(node, "rescue")           ? "rescue"
                       : !node_is(node, "except_clause") ? "catch"
                       : text_equal(header, "except:")   ? "except:"
                                                         : "except Exception";
    handler->error = regex_capture(REGEX("(?|^catch\\((\\w+):|[ (>](\\w+)[):]?$)"), header);
    handler->steps = steps_of(syntax, body);
    TSNode attempt = node_field(trail_up(trail, 1), "body");
    handler->attempt =
        node_is(node, "rescue")
            ? header_of(syntax, trail_up(trail, 1), node)
            : syntax_code(syntax,
                          node_exists(attempt) ? attempt : node_first_child(trail_up(trail, 1)));
    return true;
}

static bool read_modifier(Handler *handler, const Syntax *syntax, TSNode node)
{
    handler->subject = "rescue";
    handler->steps = steps_of(syntax, node_field(node, "handler"));
    handler->attempt = syntax_code(syntax, node_field(node, "body"));
    return true;
}

static bool read_suppress(Handler *handler, const Syntax *syntax, TSNode node)
{
    g_autofree char *items = syntax_code(syntax, node_first_child(node));
    if (!pattern_finds("\\bsuppress\\([^()]*\\b(Base)?Exception\\b", items))
        return false;
    handler->subject = "suppress(Exception)";
    handler->steps = steps_of(syntax, NO_NODE);
    handler->attempt = syntax_code(syntax, node_body(node));
    return true;
}

/* `handle` is a function, or the name of one. */
static bool read_callback(Handler *handler, const Syntax *syntax, TSNode handle)
{
    g_autofree char *code = syntax_code(syntax, handle);
    if (syntax_role(syntax, handle) != ROLE_METHOD) {
        handler->steps = steps_of(syntax, NO_NODE);
        return pattern_finds("(?i)^(\\w+\\.)?(noop|ignore\\w*)$", code);
    }
    handler->error = regex_capture(REGEX("^(?:async ?)?(?:function ?\\w*)?[(|]?(\\w+)"), code);
    handler->steps = steps_of(syntax, node_body(handle));
    return true;
}

static bool read_promise(Handler *handler, const Syntax *syntax, TSNode call)
{
    if (!syntax_spells(syntax, syntax_method(syntax, call), STRINGS("catch")))
        return false;
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, call);
    handler->subject = ".catch()";
    handler->place = syntax_method(syntax, call);
    handler->attempt = syntax_code(syntax, syntax_receiver(syntax, call));
    return read_callback(handler, syntax, nodes_at(arguments, 0));
}

/* Only the call before it tells that `unwrap_or` is a Result's, and not an Option's. */
static bool read_unwrap(Handler *handler, const Syntax *syntax, TSNode call)
{
    TSNode callee = node_field(call, "function");
    TSNode method = node_field(callee, "field");
    if (!syntax_spells(syntax, method, STRINGS("unwrap_or", "unwrap_or_default", "unwrap_or_else")))
        return false;
    TSNode receiver = node_field(callee, "value");
    TSNode fallback = node_first_child(node_field(call, "arguments"));
    g_autofree char *before = syntax_code(syntax, node_field(receiver, "function"));
    *handler = (Handler){"unwrap_or", method, .attempt = syntax_code(syntax, receiver),
                         .is_a_value = true};
    if (syntax_role(syntax, fallback) == ROLE_METHOD)
        return read_callback(handler, syntax, fallback) && handler->error != NULL;
    handler->steps = steps_of(syntax, fallback);
    return pattern_finds("(\\.parse|read_to_string|fs::read|::from_(str|slice|reader))(::<.*>)?$",
                         before);
}

static bool read_run_catching(Handler *handler, const Syntax *syntax, Trail trail)
{
    TSNode call = trail_up(trail, 0);
    if (!syntax_spells(syntax, node_first_child(call), STRINGS("runCatching")))
        return false;
    g_autoptr(Nodes) after = node_children(
        node_is(trail_up(trail, 1), "navigation_expression") ? trail_up(trail, 1) : NO_NODE);
    handler->subject = "runCatching";
    handler->steps = steps_of(syntax, NO_NODE);
    handler->attempt = syntax_code(syntax, call);
    if (!syntax_spells(syntax, nodes_at(after, 1), STRINGS("getOrElse")))
        return syntax_spells(syntax, nodes_at(after, 1), STRINGS("getOrNull", "getOrDefault"));
    g_autoptr(Tokens) fallback = tokens_of(syntax, ts_node_next_named_sibling(trail_up(trail, 1)));
    return fallback->len > 0 && tokens_constancy(fallback, 0, fallback->len) == VALUE_LITERAL;
}

static bool read_recover(Handler *handler, const Syntax *syntax, TSNode statement)
{
    g_autofree char *code = syntax_code(syntax, statement);
    if (!pattern_finds("^(_=)?recover\\(\\)$", code))
        return false;
    handler->subject = "recover()";
    handler->steps = steps_of(syntax, NO_NODE);
    return true;
}

/* `if err != nil`, `if r := recover(); r != nil`, `Err(_) =>` and `if let Err(_) =`. */
static bool read_test(Handler *handler, const Syntax *syntax, Trail trail)
{
    g_auto(Branch) branch = {0};
    if (!branch_read(&branch, syntax, trail))
        return false;
    TSNode node = trail_up(trail, 0);
    TSNode before = node_field(node, "initializer");
    g_autofree char *test = tokens_code(branch.condition, 0, branch.condition->len);
    g_autofree char *start = syntax_code(syntax, before);
    bool recovers = strstr(start, "recover()") != NULL || text_equal(test, "recover()!=nil");
    handler->error = regex_capture(recovers ? REGEX("^(\\w+)(?:\\(\\))?!=nil$")
                                            : REGEX("^(?|" GO_ERROR "!=nil$|(?:let )?Err\\(("
                                                    "[a-z_]\\w*|\\.\\.)\\)(?:$|=))"),
                                   test);
    if (handler->error == NULL)
        return false;
    handler->subject = recovers                           ? "recover()"
                       : syntax->language == &language_go ? "if err != nil"
                                                          : "Err(_)";
    handler->is_a_value = !recovers;
    handler->steps = steps_of_all(syntax, branch.then);
    if (syntax->language == &language_rust)
        before = branch.test;
    else if (!node_exists(before))
        before = ts_node_prev_named_sibling(node);
    handler->attempt = syntax_code(syntax, before);
    /* With an `else`, an empty branch only chooses the other one. */
    return !node_exists(branch.otherwise) || handler->steps->len > 0;
}

bool handler_read(Handler *handler, const Syntax *syntax, Trail trail)
{
    TSNode node = handler->place = trail_up(trail, 0);
    const char *type = ts_node_type(node);
    const Language *language = syntax->language;
    handler->is_untyped = is_script(syntax);
    if (strings_contain(STRINGS("except_clause", "catch_clause", "catch_block", "rescue"), type))
        return read_clause(handler, syntax, trail);
    if (text_equal(type, "rescue_modifier"))
        return read_modifier(handler, syntax, node);
    if (text_equal(type, "with_statement"))
        return read_suppress(handler, syntax, node);
    if (text_equal(type, "call_expression") && language != &language_go)
        return is_script(syntax)            ? read_promise(handler, syntax, node)
               : language == &language_rust ? read_unwrap(handler, syntax, node)
                                            : read_run_catching(handler, syntax, trail);
    if (language == &language_go && ts_node_end_byte(node) - ts_node_start_byte(node) < 32 &&
        strings_contain(STRINGS("expression_statement", "assignment_statement"), type))
        return read_recover(handler, syntax, node);
    return (language == &language_go || language == &language_rust) &&
           read_test(handler, syntax, trail);
}

void handler_clear(Handler *handler)
{
    g_clear_pointer(&handler->steps, g_ptr_array_unref);
    g_free(handler->error);
    g_free(handler->attempt);
}
