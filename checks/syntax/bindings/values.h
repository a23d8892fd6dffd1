/* What is known of an expression's text without running anything. */
#pragma once

#include "checks/syntax/shapes.h"

/* Stands in a value's text for each part that only a run can tell. */
#define HOLE "\x01"

typedef struct {
    GString *text;
    Nodes *holes; /* the expressions behind the holes */
} Value;

Value value_of(const Syntax *syntax, TSNode expression);
void value_clear(Value *value);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Value, value_clear)
