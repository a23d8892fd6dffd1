/* Which code is risky in a language. */
#pragma once

#include "checks/risky/scan.h"
#include "checks/syntax/shapes.h"

typedef enum { ON_CALL, ON_SETTING, ON_REFERENCE, ON_DEFINITION, SITE_KINDS } SiteKind;

typedef struct Site Site;

/* `operand` says what is tested, as alternatives between spaces: an argument's position from 0, a
 * keyword, or `*` for any argument. A setting's value is its operand 0. */
typedef struct {
    bool (*holds)(const Site *site, TSNode operand, const char *regex);
    const char *operand;
    const char *regex;
} Condition;

enum { CONDITION_LIMIT = 3 };

typedef struct {
    SiteKind on;
    /* Dotted names between spaces, with imports resolved. `f().g` is a member of what `f` returns.
     * `*.name` is a name of anything, and `name.*` anything of a name. */
    const char *names;
    const Hazard *hazard;
    Condition when[CONDITION_LIMIT];
    const char *only_with; /* a regex that the file must match, or NULL */
} Pattern;

/* Each ends with a zero row. */
extern const Pattern patterns_c[], patterns_go[], patterns_java[], patterns_javascript[],
    patterns_python[], patterns_ruby[], patterns_php[], patterns_c_sharp[], patterns_rust[];
