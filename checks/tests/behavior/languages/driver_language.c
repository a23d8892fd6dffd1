#include "checks/tests/behavior/languages/driver_language.h"

extern const DriverLanguage driver_language_python, driver_language_javascript;

static const DriverLanguage *const languages[] = {
    &driver_language_python,
    &driver_language_javascript,
    NULL,
};

const DriverLanguage *driver_language_of(const char *path)
{
    const Language *language = language_of_path(path);
    FOR_EACH_ROW(DriverLanguage, row, languages) {
        if (language != NULL && strings_contain(row->languages, language->name))
            return row;
    }
    return NULL;
}
