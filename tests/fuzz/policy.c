#include "checks/catalogue.h"
#include "gate/policy/writer.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Policy) policy = policy_parse(input, catalogue_rules(), &error);
    g_assert((policy == NULL) == (error != NULL));
    g_autofree char *printed = policy != NULL ? policy_to_yaml(policy) : NULL;
}
