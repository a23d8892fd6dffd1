#include "checks/risky/web/header.h"

#include "gate/base/regex.h"

enum { HEADER_LIMIT = 2000, GAP_LIMIT = 400, TAKER_STEPS = 3 };

static bool reaches(const Decorators *decorators, const Syntax *syntax, uint32_t byte)
{
    return decorators->end != 0 && decorators->end <= byte && byte - decorators->end < GAP_LIMIT &&
           regex_finds_in(REGEX("\\A(\\s|(#|//).*+|export\\b|default\\b)*+\\z"),
                          syntax->text->bytes + decorators->end, byte - decorators->end);
}

void decorators_note(Decorators *decorators, const Syntax *syntax, TSNode node)
{
    if (syntax_role(syntax, node) != ROLE_ATTRIBUTE)
        return;
    if (!reaches(decorators, syntax, ts_node_start_byte(node)))
        decorators->start = ts_node_start_byte(node);
    decorators->end = ts_node_end_byte(node);
}

TSNode callback_taker(const Syntax *syntax, Trail trail)
{
    for (size_t steps = 1; steps <= TAKER_STEPS; steps++) {
        Role role = syntax_role(syntax, trail_up(trail, steps));
        if (role == ROLE_CALL)
            return trail_up(trail, steps);
        if (role != ROLE_LIST && role != ROLE_WRAPPER)
            break;
    }
    return NO_NODE;
}

Blob header_of(const Syntax *syntax, Trail trail, const Decorators *decorators)
{
    TSNode function = trail_up(trail, 0);
    TSNode body = syntax_second(syntax, function);
    TSNode taker = syntax_method(syntax, callback_taker(syntax, trail));
    uint32_t start = ts_node_start_byte(function);
    if (reaches(decorators, syntax, start))
        start = decorators->start;
    else if (syntax_role(syntax, trail_up(trail, 1)) == ROLE_ASSIGNMENT)
        start = ts_node_start_byte(trail_up(trail, 1));
    else if (node_exists(taker))
        start = MIN(start, ts_node_start_byte(taker));
    uint32_t end = node_exists(body) ? ts_node_start_byte(body) : ts_node_end_byte(function);
    return (Blob){syntax->text->path, syntax->text->bytes + start, MIN(end - start, HEADER_LIMIT)};
}
