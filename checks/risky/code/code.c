/* Matches a language's patterns with the sites of a file. */
#include "checks/risky/code/candidates.h"
#include "checks/risky/conditions/conditions.h"
#include "checks/risky/web/settings.h"
#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/values.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

extern const Language language_python, language_javascript, language_typescript, language_tsx,
    language_go, language_ruby, language_php, language_c_sharp, language_rust, language_java;

static const struct {
    const Language *language;
    const Pattern *patterns;
} tables[] = {
    {&language_python, patterns_python},
    {&language_javascript, patterns_javascript},
    {&language_typescript, patterns_javascript},
    {&language_tsx, patterns_javascript},
    {&language_go, patterns_go},
    {&language_java, patterns_java},
    {&language_c, patterns_c},
    {&language_ruby, patterns_ruby},
    {&language_php, patterns_php},
    {&language_c_sharp, patterns_c_sharp},
    {&language_rust, patterns_rust},
};

typedef struct {
    const Syntax *syntax;
    const GPtrArray *candidates;
    bool wanted[SITE_KINDS];
    const Scan *scan;
    bool is_before_test; /* the last attributes mark the next item as one for tests alone */
} Matcher;

static const Pattern *patterns_of(const Language *language)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (tables[i].language == language)
            return tables[i].patterns;
    }
    return NULL;
}

static void describe_source(Hit *hit, const Syntax *syntax, TSNode node)
{
    Blob source = node_source(node, syntax->text);
    hit_describe(hit, source.bytes, source.size);
}

static void describe_value(Hit *hit, const Syntax *syntax, TSNode node)
{
    g_auto(Value) value = value_of(syntax, node);
    hit_describe(hit, value.text->str, value.text->len);
    FOR_EACH_TS_NODE(hole, value.holes)
        describe_source(hit, syntax, hole);
    if (hit->cause_line == 0)
        hit->cause_line = node_first_line(name_follow(syntax, node));
}

/* A hit is told by what makes it risky, so that an edit to another argument adds nothing. */
static void describe_site(Hit *hit, const Site *site, const Pattern *pattern)
{
    const Syntax *syntax = site->syntax;
    TSNode call = site->kind == ON_CALL ? site->node : site_outer_call(site);
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, call);
    if (!pattern->hazard->is_option && syntax_role(syntax, nodes_at(arguments, 0)) != ROLE_PAIR)
        describe_source(hit, syntax, nodes_at(arguments, 0));
    if (site->kind == ON_REFERENCE && pattern->when[0].holds != NULL)
        describe_source(hit, syntax, site_expression(site));
    const char *operand = pattern->when[0].operand;
    if (pattern->when[0].holds == starts_shell)
        operand = "*";
    if (operand == NULL)
        return;
    g_autoptr(Nodes) operands = site_operands(site, operand);
    FOR_EACH_TS_NODE(node, operands)
        describe_value(hit, syntax, node);
}

static void add_hit(Hits *hits, const Site *site, const Candidate *candidate, const char *name)
{
    TSNode place = site->node;
    if (site->kind == ON_CALL)
        place = syntax_method(site->syntax, site->node);
    else if (site->kind == ON_DEFINITION)
        place = syntax_first(site->syntax, site->node);
    Hit *hit = hits_add(hits, candidate->pattern->hazard, candidate_subject(candidate, name),
                        node_first_line(node_exists(place) ? place : site->node));
    hit->last_line = node_last_line(site->node);
    describe_site(hit, site, candidate->pattern);
}

/* Conditions can be costly, so none is tested past a limit; `scan_code` then reports it. */
static void match_site(const Matcher *matcher, const Site *site)
{
    g_autofree char *name = site_name(site);
    const Hazard *found = NULL; /* neighbouring rows can describe the same call */
    FOR_EACH(const Candidate, candidate, matcher->candidates) {
        const Pattern *pattern = candidate->pattern;
        if (pattern->on == site->kind && pattern->hazard != found &&
            candidate_matches(candidate, site->syntax, name) &&
            scan_may_continue(matcher->scan, NULL) && conditions_hold(pattern, site)) {
            add_hit(matcher->scan->hits, site, candidate, name);
            found = pattern->hazard;
        }
    }
}

/* Rust keeps its tests in its source files, and builds them into nothing else. */
static bool is_inline_test(Matcher *matcher, TSNode node)
{
    const Syntax *syntax = matcher->syntax;
    if (syntax->language->inline_tests != INLINE_ITEMS)
        return false;
    bool is_test = matcher->is_before_test;
    if (syntax_role(syntax, node) == ROLE_ATTRIBUTE) {
        g_autofree char *attribute = node_text(node, syntax->text);
        matcher->is_before_test |= pattern_finds(syntax->language->test_start, attribute);
        return matcher->is_before_test;
    }
    matcher->is_before_test &= ts_node_is_extra(node);
    return is_test;
}

static bool visit(Trail trail, void *data)
{
    Matcher *matcher = data;
    if (is_inline_test(matcher, trail_up(trail, 0)))
        return false;
    Site site;
    if (site_at(&site, matcher->syntax, trail) && matcher->wanted[site.kind])
        match_site(matcher, &site);
    return syntax_role(matcher->syntax, site.node) != ROLE_IMPORT;
}

static bool wants_code(const char *path)
{
    return strchr(path_name(path), '.') == NULL || patterns_of(language_of_path(path)) != NULL;
}

static bool scan_code(Scan *scan, GError **error)
{
    const Language *language = language_of_file(scan->file);
    if (patterns_of(language) == NULL)
        return true;
    GPtrArray *candidates = candidates_find(patterns_of(language), sizeof(Pattern), scan->file);
    if (web_settings_of(language) != NULL)
        g_ptr_array_extend_and_steal(
            candidates, candidates_find(web_settings_of(language), sizeof(Pattern), scan->file));
    scan->candidates = candidates;
    if (candidates->len == 0)
        return true;
    const Syntax *syntax = scan_variables(scan, error);
    if (syntax == NULL)
        return false;
    Matcher matcher = {syntax, candidates, .scan = scan};
    FOR_EACH(const Candidate, candidate, candidates)
        matcher.wanted[candidate->pattern->on] = true;
    return syntax_walk(syntax, visit, &matcher, error) && scan_may_continue(scan, error);
}

const Scanner scanner_code = {wants_code, scan_code};
