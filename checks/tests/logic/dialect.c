#include "checks/tests/logic/dialect.h"

extern const ProbeDialect dialect_python, dialect_javascript, dialect_go, dialect_rust, dialect_c;

static const ProbeDialect *const dialects[] = {
    &dialect_python, &dialect_javascript, &dialect_go, &dialect_rust, &dialect_c, NULL,
};

const ProbeDialect *probe_dialect_of(const Language *language)
{
    static const ProbeDialect unprobed = {0};
    FOR_EACH_ROW(ProbeDialect, dialect, dialects) {
        if (strings_contain(dialect->languages, language->name))
            return dialect;
    }
    return &unprobed;
}

char *dialect_fill_runtime(const char *runtime, const char *out_folder)
{
    GString *text = g_string_new(runtime);
    g_string_replace(text, "@out", out_folder, 0);
    return g_string_free(text, false);
}
