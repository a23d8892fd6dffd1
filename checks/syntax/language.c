#include "checks/syntax/language.h"

#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { FIRST_LINE_LIMIT = 200 };

extern const Language language_python, language_javascript, language_typescript, language_tsx,
    language_go, language_java, language_rust, language_ruby, language_php, language_c_sharp,
    language_kotlin;

static const Language *const languages[] = {
    &language_python, &language_javascript, &language_typescript, &language_tsx,  &language_go,
    &language_java,   &language_c,          &language_bash,       &language_rust, &language_ruby,
    &language_php,    &language_c_sharp,    &language_kotlin,
};

static const Language *find(const char *path, bool or_alike)
{
    const char *dot = strrchr(path_name(path), '.');
    if (dot == NULL)
        return NULL;
    /* `.PY` is Python, but `.C` and `.H` are C++. */
    g_autofree char *extension =
        strlen(dot + 1) > 1 ? g_ascii_strdown(dot + 1, -1) : g_strdup(dot + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        if (strings_contain(languages[i]->extensions, extension) ||
            (or_alike && strings_contain(languages[i]->imports_alike, extension)))
            return languages[i];
    }
    return NULL;
}

const Language *language_of_path(const char *path)
{
    return find(path, false);
}

bool language_has_test_items(const char *path)
{
    const Language *language = language_of_path(path);
    return language != NULL && language->inline_tests == INLINE_ITEMS;
}

const Language *language_for_imports(const char *path)
{
    return find(path, true);
}

const Language *language_of_file(const Blob *file)
{
    if (strchr(path_name(file->path), '.') != NULL)
        return language_of_path(file->path);
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        const char *interpreter = languages[i]->interpreter;
        if (interpreter != NULL &&
            pattern_finds_in(interpreter, file->bytes, MIN(file->size, FIRST_LINE_LIMIT)))
            return languages[i];
    }
    return NULL;
}
