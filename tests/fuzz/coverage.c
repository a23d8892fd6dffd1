#include "checks/tests/coverage/formats.h"
#include "tests/fuzz/fuzz.h"

static void visit(G_GNUC_UNUSED void *data, const char *file, unsigned first, unsigned last,
                  G_GNUC_UNUSED bool ran)
{
    g_assert(file != NULL && first <= G_MAXINT && last <= G_MAXINT);
}

void fuzz_one(const Blob *input)
{
    coverage_read(input, visit, NULL, NULL);
}
