/* What can be told of a class and its objects without types. */
#pragma once

#include "checks/change/names/codebase.h"

/* The class whose object the leaf, a `self` or `this`, stands for. NULL if that is not sure. */
const Item *class_of_self(Source *source, const Leaf *leaf);
/* Whether all that the class inherits is written in the repository, with no member made up at run
 * time. */
bool class_is_closed(Codebase *codebase, Source *source, const Item *class);
/* Whether the object before a member is a closed class or was just made from one, and the file of
 * that class does not declare the member. */
bool class_of_object_lacks(Codebase *codebase, Source *source, const Leaf *member);
/* If the leaf is the only base of a class, the word before the arguments of that class's call of
 * the base's constructor. Else NULL. */
const Leaf *class_super_call(Source *source, const Leaf *base);
bool class_has_bases(const Source *source, const Item *class);
/* Whether the text shows that the object before a member is this class, or is made from it. */
bool class_owns(Source *source, const Leaf *member, const char *class);
