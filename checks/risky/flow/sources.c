/* Tells whether a name or a parameter is where request data enters. */
#include "checks/risky/flow/flow.h"
#include "checks/syntax/bindings/names.h"
#include "gate/base/regex.h"

static const Source *source_of(const Candidate *candidate)
{
    return (const Source *)candidate->pattern;
}

const Taint *flow_enter_source(Flow *flow, const Source *source, TSNode node, const char *name)
{
    Summary *function = flow->function;
    if (function->globals == NULL)
        function->globals = ARENA_NEW(flow->arena, Origin, FROM_REQUEST, "");
    Key key = {arena_take(flow->arena, g_strdup(name)), NO_POSITION,
               node_source(node, flow->syntax->text)};
    return taint_of_origin(flow->arena, origin_member(flow->arena, function->globals, &key),
                           &source->holds, node_first_line(node));
}

const Taint *flow_source_of_reference(Flow *flow, TSNode node, const char *last_word)
{
    g_autofree char *name = NULL;
    FOR_EACH(const Candidate, candidate, last_word != NULL ? flow->sources : NULL) {
        /* An import may give a plain name to anything. */
        if (candidate->pattern->on != ON_REFERENCE ||
            !(g_str_has_suffix(candidate->name, last_word) || flow_is_name(flow, node)))
            continue;
        if (name == NULL)
            name = name_of(flow->syntax, node);
        if (candidate_matches(candidate, flow->syntax, name))
            return flow_enter_source(flow, source_of(candidate), node, name);
    }
    return NULL;
}

const Taint *flow_source_of_parameter(Flow *flow, TSNode parameter, const char *name)
{
    const Blob *header = &flow->function->header;
    g_autofree char *spelled = g_strdelimit(node_text(parameter, flow->syntax->text), "\n", ' ');
    g_autofree char *type = node_text(node_field(parameter, "type"), flow->syntax->text);
    const char *bases = g_tree_lookup(flow->owners, type);
    g_autofree char *context =
        g_strdup_printf("%s%s%s\n%s\n%.*s", spelled, text_empty(bases) ? "" : " : ", bases ?: "",
                        header->path, (int)header->size, header->bytes);
    const Source *tried = NULL;
    FOR_EACH(const Candidate, candidate, flow->sources) {
        const Source *source = source_of(candidate);
        if (source != tried && source->pattern.on == ON_DEFINITION &&
            pattern_finds(source->parameter, context)) {
            const char *label = arena_take(flow->arena, g_strdup(name));
            return taint_of_origin(flow->arena,
                                   ARENA_NEW(flow->arena, Origin, FROM_REQUEST, label, label),
                                   &source->holds, node_first_line(parameter));
        }
        tried = source;
    }
    return NULL;
}
