/* Finds the routes that lack the authorisation which their neighbours have. */
#include "checks/risky/scan.h"
#include "checks/risky/web/route.h"
#include "checks/risky/web/settings.h"
#include "checks/syntax/bundle.h"

enum { GUARDED_NEIGHBOURS = 2 };

static const Hazard unguarded = {
    RISK_WEB_CONFIG, "lacks the authorisation check that the routes beside it have",
    "Give it the same guard. If it is meant to be public, say so in a `gate:allow` comment."};

typedef struct {
    const Syntax *syntax;
    Decorators decorators;
    GPtrArray *routes;
} Search;

/* Of one router, by whether the routes only read. */
typedef struct {
    unsigned guarded[2], open[2];
} Tally;

static bool visit(Trail trail, void *data)
{
    Search *search = data;
    TSNode node = trail_up(trail, 0);
    Role role = syntax_role(search->syntax, node);
    decorators_note(&search->decorators, search->syntax, node);
    if (role == ROLE_TYPE || role == ROLE_CLASS)
        return !route_guard_covers_class(search->syntax, trail, &search->decorators);
    Route *route = route_read(search->syntax, trail, &search->decorators);
    if (route != NULL)
        g_ptr_array_add(search->routes, route);
    return role != ROLE_ATTRIBUTE;
}

static GTree *tally_routes(const GPtrArray *routes)
{
    GTree *tallies = string_map_new(g_free);
    FOR_EACH(const Route, route, routes) {
        if (!string_map_has(tallies, route->group))
            string_map_put(tallies, route->group, g_new0(Tally, 1));
        Tally *tally = g_tree_lookup(tallies, route->group);
        if (route->is_guarded)
            tally->guarded[route->is_read]++;
        else if (!route->may_be_open)
            tally->open[route->is_read]++;
    }
    return tallies;
}

/* Many sites let anybody read and only members write, so a route is compared with its own kind. One
 * that writes is also expected to be as closed as those that read. */
static bool stands_out(const Route *route, const Tally *tally)
{
    unsigned guarded = tally->guarded[true] + (route->is_read ? 0 : tally->guarded[false]);
    return tally->guarded[true] + tally->guarded[false] >= GUARDED_NEIGHBOURS &&
           guarded >= tally->open[route->is_read];
}

static bool wants_routes(const char *path)
{
    const Language *language = language_of_path(path);
    return language != NULL && web_settings_of(language) != NULL;
}

static bool scan_routes(Scan *scan, GError **error)
{
    if (!wants_routes(scan->file->path) || !routes_may_be_in(scan->file) ||
        file_is_bundle(scan->file))
        return true;
    g_autoptr(GPtrArray) routes = g_ptr_array_new_with_free_func(route_free);
    Search search = {scan_syntax(scan, error), .routes = routes};
    if (search.syntax == NULL || !syntax_walk(search.syntax, visit, &search, error))
        return false;
    g_autoptr(GTree) tallies = tally_routes(routes);
    FOR_EACH(const Route, route, routes) {
        if (route->is_guarded || route->may_be_open || !scan_may_continue(scan, NULL))
            continue;
        Hit *hit = hits_add(scan->hits, &unguarded, route->name, route->first_line);
        hit->last_line = route->last_line;
        hit->is_dormant = !stands_out(route, g_tree_lookup(tallies, route->group));
    }
    return scan_may_continue(scan, error);
}

const Scanner scanner_routes = {wants_routes, scan_routes};
