/* Nodes seen through their language's shapes, so that one reader serves every grammar. */
#pragma once

#include "checks/syntax/parser.h"

const Shape *syntax_shape(const Syntax *syntax, TSNode node);
Role syntax_role(const Syntax *syntax, TSNode node);
/* The two parts that the node's shape locates. */
TSNode syntax_first(const Syntax *syntax, TSNode node);
TSNode syntax_second(const Syntax *syntax, TSNode node);
/* The expression inside any parentheses, casts and the like. */
TSNode syntax_unwrap(const Syntax *syntax, TSNode node);
/* Whether it is a call, or a construct that acts as one, such as PHP's `include`. */
bool syntax_is_call(const Syntax *syntax, TSNode node);
/* A call's arguments, keyword arguments included. */
Nodes *syntax_arguments(const Syntax *syntax, TSNode call);
/* What a method is called on, and the last word of what is called. */
TSNode syntax_receiver(const Syntax *syntax, TSNode call);
TSNode syntax_method(const Syntax *syntax, TSNode call);
/* Whether the node's text is one of `words`. */
bool syntax_spells(const Syntax *syntax, TSNode node, Strings words);
/* The name or pattern in a parameter, without its type and its default. */
TSNode syntax_declared_name(const Syntax *syntax, TSNode node);
/* The first child that has the role. */
TSNode syntax_child(const Syntax *syntax, TSNode node, Role role);
