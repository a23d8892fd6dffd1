/* The places where a language catches every error. */
#pragma once

#include "checks/syntax/flow/steps.h"

typedef struct {
    const char *subject; /* for the message: "except Exception" */
    TSNode place;
    Steps *steps;    /* what it does with the error */
    char *error;     /* the name that it gives the error, or NULL */
    char *attempt;   /* the code whose errors it gets */
    bool is_untyped; /* its language cannot catch only some errors */
    bool is_a_value; /* an ordinary error value of Go or Rust, which code often only asks about */
} Handler;

/* A regex for what the text of a file in this language has if it has such a handler, or NULL. */
const char *handler_cue(const Language *language);
/* False if the node being visited is none. The handler starts as zero, and is cleared either way.
 */
bool handler_read(Handler *handler, const Syntax *syntax, Trail trail);
void handler_clear(Handler *handler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Handler, handler_clear)
