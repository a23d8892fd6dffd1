/* The code inside a notebook, a page or a component, as texts that a grammar can read. */
#pragma once

#include "gate/base/text.h"

/* The three texts have the same lines. */
typedef struct {
    Blob *text;    /* all of the code, as it was typed */
    Blob *code;    /* what is in the main language, under a path with that language's extension */
    Blob *shell;   /* what is handed to a shell; may be NULL */
    GArray *lines; /* unsigned: the file's line for each of theirs; NULL if they are the same */
} Embedded;

bool embedded_is_notebook(const char *path);
bool embedded_may_be_in(const char *path);

/* `file` is decoded. Fails if a notebook is malformed. */
Embedded *embedded_read(const Blob *file, GError **error);
void embedded_free(Embedded *embedded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Embedded, embedded_free)

/* The file's line for a line of the code; 0 if there is none. `lines` may be NULL. */
unsigned embedded_file_line(const GArray *lines, unsigned line);
