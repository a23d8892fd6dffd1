/* What library functions do with the values that they are given: the propagators and sanitisers of
 * every language. A function that is neither here nor in the file gives a harmless result, unless
 * it is a method of the value itself. */
#pragma once

#include "checks/risky/flow/table.h"

typedef enum {
    EFFECT_UNKNOWN,
    EFFECT_CLEANS,   /* the result is a number, a truth value or a digest */
    EFFECT_CHECKS,   /* it tests its operands, which lose `dangers` from here on */
    EFFECT_MATCHES,  /* it checks them too, unless its pattern only looks for a word */
    EFFECT_SEARCHES, /* it tests whether the receiver has an argument in it */
    EFFECT_REPLACES, /* it passes its operands, without what it is told to take out */
    EFFECT_PASSES,   /* the result is made of its operands, and has lost `dangers` */
    EFFECT_SPLITS,   /* the same for a piece, so a check of it says nothing of the whole */
    EFFECT_MAPS,     /* the result is what a callback makes of the receiver */
    EFFECT_JOINS,    /* the result is its operands, one after the other */
    EFFECT_FORMATS,  /* the first operand is a format for the others */
    EFFECT_DECODES,  /* the result, or what an argument points to, is a document */
    EFFECT_READS,    /* the result is a member of the receiver */
    EFFECT_KEEPS,    /* the result is a collection of the same members */
    EFFECT_STORES,   /* its last argument becomes a member of the receiver */
    EFFECT_APPENDS,  /* the same for a list; a text grows */
} EffectKind;

typedef struct {
    EffectKind kind;
    const char *names; /* a regex for the dotted name of what is called */
    Dangers dangers;
} Effect;

const Effect *effect_of(const char *name);
