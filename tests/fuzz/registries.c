#include "checks/dependencies/supply/license.h"
#include "checks/project/managers/registry.h"
#include "stages/registries/licenses.h"
#include "tests/fuzz/fuzz.h"

static void judge(char *license)
{
    g_autofree char *name = license;
    license_is_vague(&(LicenseSettings){STRINGS("BSD-3-Clause OR MIT"), STRINGS("GPL-*")},
                     name ?: "");
}

/* The input is each of: settings that name registries, and a registry's answer. */
void fuzz_one(const Blob *input)
{
    g_autoptr(GPtrArray) named = named_registries_new();
    FOR_EACH_STRING(pattern,
                    STRINGS(NPMRC_SCOPE, YARNRC_SCOPE, COMPOSER_REPOSITORY, NUGET_SOURCE("")))
        named_registries_read(named, pattern, REGISTRY_EXTRA, input->bytes);
    g_autoptr(json_t) answer = json_parse(input, NULL);
    judge(license_from_json(answer));
    judge(license_from_pypi(answer));
    judge(license_from_metadata(input->bytes));
    judge(license_from_pom(input->bytes));
    judge(license_from_nuspec(input->bytes));
}
