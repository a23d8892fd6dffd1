/* The tests that patterns put to a site. Those with an operand fail where it is not given. */
#pragma once

#include "checks/risky/conditions/site.h"
#include "checks/syntax/bindings/values.h"

typedef bool Test(const Site *site, TSNode operand, const char *regex);

/* Part of the operand is known only at run time. */
Test is_dynamic;
/* The same, for an operand that is a list of words, or is not one. */
Test is_dynamic_list, is_dynamic_text;
/* It is a string that was put together from a constant and something unknown. */
Test is_built;
/* Such a string that reads as SQL. */
Test is_built_sql;
/* Such a string, for a place that takes a part of a statement. Of a list, only the first item
 * counts, as the others are its parameters; or, for the second test, each item. */
Test is_built_fragment, has_built_fragment;
/* Its text matches; or its name does, if it is no constant. The second test is the opposite. */
Test reads_as, reads_otherwise;
/* No other argument stands beside it but keywords, and it is no list that is spread. */
Test is_only_argument;
/* It is bytes that are written in the source, or a new buffer that nothing has filled. */
Test is_fixed_bytes;
/* It is a mode that lets anybody write, without the sticky bit. */
Test is_world_writable;
/* It is a function that can only return true; or one that does nothing. */
Test returns_true, is_empty_function;

/* These take no operand. */

/* No argument reads as the regex, keywords included: "filter=data"; or one does. */
Test lacks_argument, has_argument;
/* The arguments are those of `sh -c` with a command that is not constant. */
Test starts_shell;
/* The source of the expression around the site matches. */
Test is_beside;
/* The source of the node just above the site matches, or does not. */
Test is_within, is_not_within;
/* The source of the function around the site matches, or does not. */
Test function_has, function_lacks;
/* The call that the site is an argument of, if any, has a name that does not match. */
Test is_not_argument_of;
/* The path of the file does not match. */
Test is_outside;
/* The call is a statement of its own. */
Test result_is_unused;
/* A name in the expression, or that of the function around it, tells of a secret. */
Test makes_secret;
/* A name anywhere in the function does, if that is short. */
Test handles_secret;

bool conditions_hold(const Pattern *pattern, const Site *site);
