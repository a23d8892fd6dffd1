/* What Git does to a file's content on its way into a working tree, filter programs aside. */
#pragma once

#include "gate/git/view.h"

typedef enum { EOL_AS_STORED, EOL_CRLF, EOL_CRLF_IF_TEXT, EOL_COUNT } LineEnding;
enum { ENCODING_NAME_SIZE = 32 };

typedef struct {
    LineEnding eol;
    bool ident;
    char encoding[ENCODING_NAME_SIZE]; /* empty for none */
} Conversion;

bool conversion_equal(const Conversion *left, const Conversion *right);

/* Whether the text of a `.gitattributes` file can ask for a conversion at all. */
bool conversion_may_be_asked(const Blob *attributes);

/* Takes the blob, which may be NULL and whose id is `id`, and gives what is to be written. */
Blob *conversion_apply(const Conversion *conversion, const ObjectId *id, Blob *stored, size_t limit,
                       GError **error);
