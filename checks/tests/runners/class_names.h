/* For runners that choose tests by class, where each file has one that is named after it. */
#pragma once

#include "checks/tests/runners/selection.h"

/* The caller frees what these return. */

/* "CartTest" for "src/test/java/shop/CartTest.java". */
char *class_name_of(const char *unit);
GStrv class_names_of(const Selection *selection);
/* The method in a reported name such as "Inner::total(int)[2]". NULL if it is a title instead. */
char *class_method_of(const char *name);
