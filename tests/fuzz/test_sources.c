#include "checks/lint/linters/invocation.h"
#include "checks/project/package_scripts.h"
#include "checks/syntax/cache.h"
#include "checks/tests/edits/declarations.h"
#include "checks/tests/overlay/splice.h"
#include "checks/tests/runners/invocation.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    const char *text = input->bytes;
    FOR_EACH_STRING(path, STRINGS("a.py", "a.js", "a.go", "a.rs", "A.java", "a.rb")) {
        g_autoptr(Outline) outline = outline_cached(path, text);
        FOR_EACH(const Item, test, outline->tests) {
            declaration_checks_nothing(test, outline, text);
            declaration_count_waits(text);
        }
    }
    FOR_EACH_STRING(
        path, STRINGS("a.py", "a.rs", "Makefile", "CMakeLists.txt", "tox.ini", "package.json"))
        g_free(splice_tests(path, text, text + strlen(text) / 2));
    invocation_free(invocation_parse(text));
    g_free(invocation_name(text));
    invocation_chains_linter(text);
    g_autoptr(json_t) manifest =
        json_pack("{s{soso}}", "scripts", "test", json_text(text), "pretest", json_text(text));
    g_autoptr(GPtrArray) found = paths_new();
    g_free(package_scripts_split(manifest, "npm test", found));
}
