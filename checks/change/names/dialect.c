#include "checks/change/names/dialect.h"

#include "gate/base/path.h"

static const Dialect dialects[] = {
    {FAMILY_PYTHON, STRINGS("py", "pyw"), true, "self", "__init__", "=", STRINGS("*", "**")},
    {FAMILY_SCRIPT, STRINGS("js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx"), true, "this",
     "constructor", NULL, STRINGS("...")},
    {FAMILY_GO, STRINGS("go"), true, .spreads = STRINGS("...")},
    {FAMILY_RUST, STRINGS("rs"), false, "self"},
    {FAMILY_C, STRINGS("c", "h", "cc", "cpp", "cxx", "hh", "hpp")},
    {FAMILY_JVM, STRINGS("java"), false, "this"},
    {FAMILY_JVM, STRINGS("kt"), false, "this", NULL, "=", STRINGS("*")},
    {FAMILY_C_SHARP, STRINGS("cs"), false, "this", NULL, ":"},
    {FAMILY_PHP, STRINGS("php"), false, "this", "__construct", ":", STRINGS("...")},
    {FAMILY_RUBY, STRINGS("rb"), false, "self", "initialize", ":", STRINGS("*", "**", "&", "...")},
};

const Dialect *dialect_of(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    for (size_t i = 0; dot != NULL && i < G_N_ELEMENTS(dialects); i++) {
        if (strings_contain(dialects[i].extensions, dot + 1))
            return &dialects[i];
    }
    return NULL;
}

bool dialect_shares_names(const Dialect *dialect, const char *path)
{
    const Dialect *other = dialect_of(path);
    return other != NULL && other->family == dialect->family;
}
