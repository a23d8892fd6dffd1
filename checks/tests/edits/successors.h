/* Finds, by their words, the tests that others were renamed, moved or merged into. */
#pragma once

#include "checks/syntax/outline.h"
#include "gate/base/formats/json.h"

/* A test that is new, edited or gone. */
typedef struct TestEdit {
    char *path, *name;
    GTree *words;
    /* For one that the head has: */
    bool is_new, is_successor;
    json_t *entry; /* in the plan, which owns it */
    /* For one that is gone: */
    bool words_remain; /* in its file */
    bool is_buried;    /* it now stands inside another function, where no runner finds it */
    const struct TestEdit *successor;
} TestEdit;

/* Adds one to `edits`, which must free them with test_edit_free. */
TestEdit *test_edit_add(GPtrArray *edits, const char *path, const Item *test, const char *text);
void test_edit_free(void *data);

/* The words of some code that tell one test from another. The caller frees the set. */
GTree *test_words(const char *text);
/* Whether nearly all of `words` are among `others`. */
bool test_words_remain(GTree *words, GTree *others);

/* Sets the `successor` of each of `gone` that has one among `touched`. */
void successors_find(const GPtrArray *gone, const GPtrArray *touched);
