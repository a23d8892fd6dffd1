#include "gate/forge/review/codeowners.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    g_strfreev(codeowners_find(input, false, STRINGS("src/a.c")));
    g_strfreev(codeowners_find(input, true, STRINGS("src/a.c")));
}
