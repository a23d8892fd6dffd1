#include "checks/risky/web/route.h"

#include "checks/risky/conditions/site.h"
#include "gate/base/regex.h"

enum { TEXT_LIMIT = 4000, CLIMB_LIMIT = 32 };

#define GUARD                                                                                      \
    "(?i:auth(?!or(?!i[sz]))|login_?required|logged_?in|(?<!csrf_|csrf)protect(?!ed "              \
    ")|jwt|(verify|check|validate)_?token|"                                                        \
    "token_?required|require_?(user|admin|role|perm|login|session|api)|(is|ensure|check|verify)_?" \
    "(admin|role|user)|"                                                                           \
    "admin_?(only|required)|permission|has_?role|roles?_?(required|accepted|allowed)|@(secured|"   \
    "roles)|useguards|"                                                                            \
    "current_?(active_)?(super)?user|isgranted|staff_member|user_passes_test|restrictTo)"
#define REFUSAL "\\b40[13]\\b|(?i:unauthori[sz]ed|forbid|PermissionDenied)"
#define VERBS "(?i:get|post|put|patch|delete)"
#define WRITES "\\b(POST|PUT|PATCH|DELETE)\\b|Method(Post|Put|Patch|Delete)"
/* Its groups are the router, and the verb in either of two places. */
#define DECORATOR                                                                                  \
    "@([\\w.]+)\\.(route|api_route|get|post|put|patch|delete)\\(|"                                 \
    "(?:@|\\[Http|#\\[)(Get|Post|Put|Patch|Delete|Request(?=Mapping)|Route|api_view|get(?=\\()|"   \
    "post(?=\\())(?:Mapping)?\\b"
#define CALLS VERBS "|all|Handle|HandleFunc|Map(Get|Post|Put|Patch|Delete)"
#define VIEWS "\\bviews\\b.*\\.py$"
#define ROUTERS "(?i)^(\\w*(router|routes?|app|api|server|mux|group|grp)|fastify|v\\d|[reg]|admin)$"
#define PUBLIC                                                                                     \
    "(?i)log_?-?(in|out)|sign_?-?(in|up|out)|regist|forgot|reset|recover|confirm|verif|activat|"   \
    "refresh|token|callback|oauth|saml|"                                                           \
    "hook|health|ready|live|ping|status|version|metrics|public|static|assets|docs?(\\b|_)|help|"   \
    "faq|pricing|openapi|"                                                                         \
    "swagger|about|contact|terms|"                                                                 \
    "privacy|robots|sitemap|favicon|subscribe|search|\\b(home|index|landing|error|auth)\\b|^GET "  \
    "/?\\*?$"

bool routes_may_be_in(const Blob *file)
{
    bool has_routes = pattern_finds_in_blob(
                          DECORATOR "|\\.(" CALLS ")\\(\\s*[\"'`]([A-Z]+ )?/|\\bRoute::", file) ||
                      pattern_finds(VIEWS, file->path);
    /* A guard for a whole router is outside what its routes show. */
    return has_routes &&
           !pattern_finds_in_blob(
               "\\.(use|Use|addHook)\\((?![^\\n]*(initialize|\\.session\\(|[rR]out(er|es)\\b))[^"
               "\\n]{0,100}" GUARD
               "|\\.before_(app_)?request\\b|(APIRouter|FastAPI)\\([^)]{0,300}dependencies",
               file);
}

static char *text_between(const Syntax *syntax, uint32_t start, uint32_t end)
{
    return g_strndup(syntax->text->bytes + start, MIN(end - MIN(start, end), TEXT_LIMIT));
}

static char *text_of(const Syntax *syntax, TSNode node)
{
    Blob source = node_source(node, syntax->text);
    return g_strndup(source.bytes, MIN(source.size, TEXT_LIMIT));
}

/* The first byte of the class or function that holds the route. */
static uint32_t start_of_owner(const Syntax *syntax, Trail trail)
{
    for (size_t steps = 1; steps < MIN(trail.length, CLIMB_LIMIT); steps++) {
        Role role = syntax_role(syntax, trail_up(trail, steps));
        if (role == ROLE_CLASS || role == ROLE_TYPE || role_is_function(role))
            return ts_node_start_byte(trail_up(trail, steps));
    }
    return 0;
}

typedef struct {
    const char *router, *verb, *path, *function;
    const char *guards; /* all that stands around the handler, without names that are only labels */
    const char *body;
} Declaration;

static Route *route_new(const Syntax *syntax, Trail trail, const Declaration *declared)
{
    g_autofree char *verb = g_ascii_strup(declared->verb, -1);
    Route *route = g_new0(Route, 1);
    route->name = !text_empty(declared->path) && *verb != '\0'
                      ? g_strdup_printf("%s %s", verb, declared->path)
                      : g_strdup(text_empty(declared->path) ? declared->function : declared->path);
    route->group = g_strdup_printf("%u %s", start_of_owner(syntax, trail), declared->router);
    route->is_read = text_equal(verb, "GET") ||
                     (*verb == '\0' &&
                      !pattern_finds("(?i)\\bpost\\b|delete|update|create|remove", declared->body));
    route->is_guarded =
        pattern_finds(GUARD, declared->guards) || pattern_finds(REFUSAL, declared->body);
    route->may_be_open =
        pattern_finds(PUBLIC, route->name) || pattern_finds(PUBLIC, declared->function) ||
        pattern_finds("(?i)anonymous|public|permit_?all|AllowAny|not_required|guest",
                      declared->guards) ||
        pattern_finds(GUARD "|\\b(req|request|ctx|g)\\.(user|session)\\b|\\bsession\\b[.\\[](?!"
                            "query|add|exec|get\\([A-Z]|commit|delete)",
                      declared->body);
    return route;
}

/* `@app.get("/path")` and its like above a function, or a view of Django's. */
static Route *read_decorated(const Syntax *syntax, Trail trail, const Decorators *decorators)
{
    TSNode function = trail_up(trail, 0);
    Blob source = header_of(syntax, trail, decorators);
    g_autofree char *header = g_strndup(source.bytes, source.size);
    g_autofree char *name = node_text(syntax_first(syntax, function), syntax->text);
    g_auto(GStrv) found = regex_groups(
        REGEX("(?:" DECORATOR ")(?:\\(?\\s*(?:\\w+\\s*[=:]\\s*)?[\"']([^\"'\\n]*))?"), header);
    g_autofree char *body = text_of(syntax, syntax_second(syntax, function));
    bool is_view = pattern_finds(VIEWS, source.path) &&
                   pattern_finds("(?m)^(async )?def [a-z]\\w*\\(request\\b", header) &&
                   start_of_owner(syntax, trail) == 0 &&
                   pattern_finds("\\breturn (render|redirect|\\w*Response)\\b", body);
    if (*name == '\0' || (found == NULL && !is_view))
        return NULL;
    g_autofree char *listed = regex_capture(
        REGEX("(?:methods?\\s*[=:]|api_view\\()[^)]*?\\b(POST|PUT|PATCH|DELETE)\\b"), header);
    const char *verb = found == NULL ? "" : *found[2] != '\0' ? found[2] : found[3];
    if (found != NULL && !pattern_finds("^" VERBS "$", verb))
        verb = listed ?: "GET";
    uint32_t start = source.bytes - syntax->text->bytes;
    g_autoptr(GString) guards = g_string_new(header);
    size_t named = MIN(ts_node_start_byte(syntax_first(syntax, function)) - start, guards->len);
    g_string_erase(guards, (gssize)named, (gssize)MIN(strlen(name), guards->len - named));
    if (found != NULL)
        g_string_replace(guards, found[0], "", 1);

    g_autofree char *unlabelled =
        regex_remove(REGEX("\\b(public|protected) |\"\"\"(?s:.*)"), guards->str);
    Route *route =
        route_new(syntax, trail,
                  &(Declaration){found != NULL ? found[1] : "", verb,
                                 found != NULL ? found[4] : NULL, name, unlabelled, body});
    route->first_line =
        node_first_line(function) -
        text_count_newlines(source.bytes, MIN(ts_node_start_byte(function) - start, source.size));
    route->last_line = route->first_line + text_count_newlines(source.bytes, source.size);
    return route;
}

/* `router.get("/path", guard, handler)`, with whatever is chained before and after it. */
static Route *read_call(const Syntax *syntax, Trail trail)
{
    TSNode call = trail_up(trail, 0);
    g_autofree char *method = node_text(syntax_method(syntax, call), syntax->text);
    if (!pattern_finds("^(" CALLS ")$", method))
        return NULL;
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, call);
    TSNode path = syntax_unwrap(syntax, nodes_at(arguments, 0));
    TSNode handler = syntax_unwrap(syntax, nodes_at(arguments, arguments->len - 1));
    TSNode statement = site_expression(&(Site){syntax, ON_CALL, trail, call});
    g_autofree char *before = text_between(syntax, ts_node_start_byte(statement),
                                           node_exists(path) ? ts_node_start_byte(path) : 0);
    g_autofree char *router =
        regex_capture(REGEX("^(?:this\\.|\\w\\.(?=\\w+\\.))?\\$?(\\w+)\\s*(?:\\.|::|->)"), before);
    if (arguments->len < 2 || !node_exists(handler) || syntax_role(syntax, path) != ROLE_STRING ||
        !pattern_finds(ROUTERS, router))
        return NULL;
    Role role = syntax_role(syntax, handler);
    /* A call in the handler's place wraps it. */
    TSNode inner = role == ROLE_CALL
                       ? syntax_child(syntax, syntax_second(syntax, handler), ROLE_METHOD)
                       : handler;
    g_autofree char *between =
        text_between(syntax, ts_node_end_byte(path),
                     node_exists(inner) ? ts_node_start_byte(inner) : ts_node_end_byte(handler));
    g_autofree char *after =
        text_between(syntax, ts_node_end_byte(handler), ts_node_end_byte(statement));
    g_autofree char *guards = g_strconcat(before + strlen(router), between, after, NULL);
    g_autofree char *spelled = node_unquoted(path, syntax->text);
    g_autofree char *verb = regex_capture(REGEX("(" VERBS ")$"), method) ?: g_strdup("");
    g_autofree char *body = text_of(syntax, inner);
    bool is_inline = syntax_role(syntax, inner) == ROLE_METHOD;
    Route *route = route_new(syntax, trail,
                             &(Declaration){router, verb, spelled, is_inline ? "" : body, guards,
                                            is_inline ? body : ""});
    if (*verb == '\0')
        route->is_read = !pattern_finds(WRITES, spelled) && !pattern_finds(WRITES, after);
    route->first_line = node_first_line(path);
    route->last_line = node_first_line(handler);
    return route;
}

Route *route_read(const Syntax *syntax, Trail trail, const Decorators *decorators)
{
    Role role = syntax_role(syntax, trail_up(trail, 0));
    if (role == ROLE_CALL)
        return read_call(syntax, trail);
    return role_is_function(role) ? read_decorated(syntax, trail, decorators) : NULL;
}

void route_free(void *data)
{
    Route *route = data;
    g_free(route->name);
    g_free(route->group);
    g_free(route);
}

bool route_guard_covers_class(const Syntax *syntax, Trail trail, const Decorators *decorators)
{
    TSNode name = node_field(trail_up(trail, 0), "name");
    Blob header = header_of(syntax, trail, decorators);
    g_autofree char *before = text_between(syntax, header.bytes - syntax->text->bytes,
                                           node_exists(name) ? ts_node_start_byte(name) : 0);
    g_autofree char *unlabelled = regex_remove(REGEX("([\"'])[^\"'\\n]*\\1"), before);
    /* ASP.NET's controllers inherit their guard, from a class that may be in another file. */
    g_autofree char *base = node_text(
        node_first_child(node_child_of_type(trail_up(trail, 0), "base_list")), syntax->text);
    return pattern_finds(GUARD, unlabelled) ||
           !pattern_finds("^(Controller(Base)?|ApiController)?$", base);
}
