/* One folder as a stack of layers shows it, read the way that overlayfs would. Nothing here follows
 * a link, since a command may have written any layer. */
#pragma once

#include <sys/stat.h>

#include "gate/sandbox/inside/state/inside.h"

enum { STACK_DEPTH_LIMIT = 256 };

/* A GArray that owns descriptors of folders, the highest first. */
typedef GArray LayerStack;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LayerStack, g_array_unref)

typedef struct {
    int folder; /* borrowed from the stack */
    const char *name;
    struct stat status;
} LayerEntry;

LayerStack *stack_new(void);
/* Takes the descriptor, as the lowest so far. */
void stack_add(LayerStack *stack, int folder);
/* Empty if `name` is no folder. */
LayerStack *stack_enter(const LayerStack *stack, const char *name);

/* False if nothing of that name shows. */
bool stack_find(const LayerStack *stack, const char *name, LayerEntry *entry);
/* Every name of every layer, once and sorted; stack_find tells which of them show. */
GPtrArray *stack_names(const LayerStack *stack);

/* Marks `path` in the layer at `folder` as hiding what lies below. */
bool stack_hide(const Inside *inside, int folder, const char *path);

/* The permissions that a copy gets: nothing special, and never less than its owner needs. */
mode_t entry_mode(const LayerEntry *entry);
/* Whether two regular files of one size, or two links, hold the same. False if one is unreadable.
 */
bool entry_content_equal(const LayerEntry *left, const LayerEntry *right);
/* Copies a regular file or a link, with its time and its permissions. */
bool entry_copy(const LayerEntry *entry, int target);
/* Copies all that shows into `target`, as the command's. */
bool stack_copy(const Inside *inside, const LayerStack *stack, int target);

int folder_open(int parent, const char *name);
/* Opens `path` below `top`, making the folders that are missing as the command's. */
int folder_make(const Inside *inside, int top, const char *path, bool follow_links);
