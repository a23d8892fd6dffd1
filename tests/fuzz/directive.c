#include "gate/forge/review/directive.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    g_autofree char *text = g_strndup(input->bytes, input->size);
    g_ptr_array_unref(directives_parse(text));
}
