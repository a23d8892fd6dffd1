/* Pairs the items of two lists one to one. Add the items of one list, then take a partner for each
 * item of the other: items with equal keys pair up in order, each at most once. */
#pragma once

#include <glib.h>

/* The items that still wait for a partner. It borrows them and copies their keys. */
typedef GTree Unpaired;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpaired, g_tree_unref)

Unpaired *unpaired_new(void);
/* An item with a NULL key pairs with nothing. */
void unpaired_add(Unpaired *unpaired, const char *key, void *item);
/* Removes the first item that was added with `key`; NULL if none is left. */
void *unpaired_take(Unpaired *unpaired, const char *key);
/* The same item, left in place. */
void *unpaired_peek(Unpaired *unpaired, const char *key);
