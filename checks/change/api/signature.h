/* Which calls a function accepts. */
#pragma once

#include "checks/change/names/source.h"

enum { PARAMETERS_LIMIT = 128 };

typedef struct {
    char *name;
    bool is_required, by_position, by_keyword;
    bool is_idle; /* plain JavaScript that never reads it, and so takes any call alike */
} Slot;

typedef struct {
    GPtrArray *slots; /* Slot, those by position first; without `self` */
    unsigned positions;
    bool has_self, has_rest, has_keyword_rest;
} Signature;

/* NULL if the text does not tell, as when a decorator may supply arguments. */
Signature *signature_read(const Item *function, const Blob *text);
void signature_free(Signature *signature);

/* The functions below take lists of Signature: a name's overloads before and after the change. */

/* How some call that was right is now wrong, as in "has a new required parameter `tax`". NULL if
 * none is. The caller frees it. */
char *signatures_compare(const GPtrArray *before, const GPtrArray *after);
/* Whether the call that opens at this leaf suits only the old ones. If `is_untouched`, it is
 * taken to have its arguments in the old order. */
bool signatures_break_call(const GPtrArray *before, const GPtrArray *after, const Source *source,
                           const Leaf *open, bool is_untouched);
