#include "checks/syntax/language.h"

#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { FIRST_LINE_LIMIT = 200 };

static const Language *const languages[] = {
    &language_python, &language_javascript, &language_typescript, &language_tsx,
    &language_go,     &language_java,       &language_c,          &language_bash,
};

const Language *language_of_path(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    for (size_t i = 0; dot != NULL && i < G_N_ELEMENTS(languages); i++) {
        if (strings_contain(languages[i]->extensions, dot + 1))
            return languages[i];
    }
    return NULL;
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
