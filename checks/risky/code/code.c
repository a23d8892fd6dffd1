/* Matches a language's patterns with the sites of a file. */
#include "checks/risky/code/candidates.h"
#include "checks/risky/code/conditions.h"
#include "checks/risky/code/names.h"
#include "checks/risky/code/values.h"
#include "gate/base/regex.h"

enum { FIRST_LINE_LIMIT = 200 };

static const Language *const languages[] = {
    &language_python, &language_javascript, &language_typescript, &language_tsx,
    &language_go,     &language_java,       &language_c,
};

typedef struct {
    const Program *program;
    const GPtrArray *candidates;
    bool wanted[SITE_KINDS];
    const Scan *scan;
} Matcher;

static const Language *language_of_path(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        if (pattern_finds(languages[i]->paths, path))
            return languages[i];
    }
    return NULL;
}

static const Language *language_of_script(const Blob *file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        const char *interpreter = languages[i]->interpreter;
        if (interpreter != NULL &&
            pattern_finds_in(interpreter, file->bytes, MIN(file->size, FIRST_LINE_LIMIT)))
            return languages[i];
    }
    return NULL;
}

static bool name_matches(const Program *program, const Candidate *candidate, const char *name)
{
    if (candidate_matches(candidate, name))
        return true;
    FOR_EACH(const char, module, program->wildcard_imports) {
        g_autofree char *imported = g_strconcat(module, ".", name, NULL);
        if (!g_str_has_suffix(candidate->name, "*") && candidate_matches(candidate, imported))
            return true;
    }
    return false;
}

static bool conditions_hold(const Pattern *pattern, const Site *site)
{
    for (size_t i = 0; i < CONDITION_LIMIT; i++) {
        if (!condition_holds(&pattern->when[i], site))
            return false;
    }
    return true;
}

static void describe_source(Hit *hit, const Program *program, TSNode node)
{
    Blob source = node_source(node, program->text);
    hit_describe(hit, source.bytes, source.size);
}

static void describe_value(Hit *hit, const Program *program, TSNode node)
{
    g_auto(Value) value = value_of(program, node);
    hit_describe(hit, value.text->str, value.text->len);
    FOR_EACH_TS_NODE(hole, value.holes)
        describe_source(hit, program, hole);
    if (hit->cause_line == 0)
        hit->cause_line = node_first_line(name_follow(program, node));
}

/* A hit is told by what makes it risky, so that an edit to another argument adds nothing. */
static void describe_site(Hit *hit, const Site *site, const Pattern *pattern)
{
    const Program *program = site->program;
    TSNode call = site->kind == ON_CALL ? site->node : site_outer_call(site);
    g_autoptr(Nodes) arguments = program_arguments(program, call);
    if (program_role(program, nodes_at(arguments, 0)) != ROLE_PAIR)
        describe_source(hit, program, nodes_at(arguments, 0));
    if (site->kind == ON_REFERENCE && pattern->when[0].holds != NULL)
        describe_source(hit, program, site_expression(site));
    const char *operand = pattern->when[0].operand;
    if (pattern->when[0].holds == starts_shell)
        operand = "*";
    if (operand == NULL)
        return;
    g_autoptr(Nodes) operands = site_operands(site, operand);
    FOR_EACH_TS_NODE(node, operands)
        describe_value(hit, program, node);
}

static void add_hit(Hits *hits, const Site *site, const Candidate *candidate, const char *name)
{
    const char *subject = candidate->name[0] == '*' ? candidate->name + strlen("*.") : name;
    TSNode place = site->node;
    if (site->kind == ON_CALL)
        place = program_method(site->program, site->node);
    else if (site->kind == ON_DEFINITION)
        place = program_first(site->program, site->node);
    Hit *hit = hits_add(hits, candidate->pattern->hazard, subject,
                        node_first_line(node_exists(place) ? place : site->node));
    hit->last_line = node_last_line(site->node);
    describe_site(hit, site, candidate->pattern);
}

/* Conditions can be costly, so none is tested past a limit; `scan_code` then reports it. */
static void match_site(const Matcher *matcher, const Site *site)
{
    g_autofree char *name = site_name(site);
    FOR_EACH(const Candidate, candidate, matcher->candidates) {
        if (candidate->pattern->on == site->kind && name_matches(site->program, candidate, name) &&
            scan_may_continue(matcher->scan, NULL) && conditions_hold(candidate->pattern, site))
            add_hit(matcher->scan->hits, site, candidate, name);
    }
}

static bool visit(Trail trail, void *data)
{
    const Matcher *matcher = data;
    Site site;
    if (site_at(&site, matcher->program, trail) && matcher->wanted[site.kind])
        match_site(matcher, &site);
    return program_role(matcher->program, site.node) != ROLE_IMPORT;
}

static bool has_no_extension(const char *path)
{
    return strchr(path_name(path), '.') == NULL;
}

static bool wants_code(const char *path)
{
    return has_no_extension(path) || language_of_path(path) != NULL;
}

static bool scan_code(Scan *scan, GError **error)
{
    const Blob *file = scan->file;
    const Language *language =
        has_no_extension(file->path) ? language_of_script(file) : language_of_path(file->path);
    if (language == NULL)
        return true;
    g_autoptr(GPtrArray) candidates = candidates_find(language, file);
    if (candidates->len == 0)
        return true;
    g_autoptr(Program) program = program_parse(scan, language, error);
    if (program == NULL)
        return false;
    Matcher matcher = {program, candidates, .scan = scan};
    FOR_EACH(const Candidate, candidate, candidates)
        matcher.wanted[candidate->pattern->on] = true;
    return syntax_walk(scan, program->tree, visit, &matcher, error) &&
           scan_may_continue(scan, error);
}

const Scanner scanner_code = {wants_code, scan_code};
