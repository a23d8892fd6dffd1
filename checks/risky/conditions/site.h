/* A place that a pattern may match: a call, a setting, a reference or a definition. */
#pragma once

#include "checks/risky/conditions/pattern.h"

struct Site {
    const Syntax *syntax;
    SiteKind kind;
    Trail trail;
    TSNode node;
};

/* False if the node being visited is no site. */
bool site_at(Site *site, const Syntax *syntax, Trail trail);

/* The dotted name that patterns are matched with. The caller frees it. */
char *site_name(const Site *site);

/* The nodes that a condition's `operand` selects. */
Nodes *site_operands(const Site *site, const char *operand);

/* The statement, assignment or keyword argument that the site is part of. */
TSNode site_expression(const Site *site);
/* The function around the site, or the site itself if it is one; absent at the top of the file. */
TSNode site_function(const Site *site);
/* The name of the nearest such function that has one, or is assigned to one. */
TSNode site_function_name(const Site *site);
/* The nearest call that has the site among its arguments, if any. */
TSNode site_outer_call(const Site *site);
