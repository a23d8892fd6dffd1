#include "checks/dependencies/packages/ecosystem.h"
#include "gate/base/text.h"
#include "tests/fuzz/fuzz.h"

/* Two versions with a space between them. */
void fuzz_one(const Blob *input)
{
    g_auto(GStrv) pair = g_strsplit(input->bytes, " ", 2);
    for (size_t i = 0; i < ECOSYSTEM_COUNT && g_strv_length(pair) == 2; i++) {
        VersionOrder compare = ecosystems[i].compare;
        g_assert((compare(pair[0], pair[1]) < 0) == (compare(pair[1], pair[0]) > 0));
    }
}
