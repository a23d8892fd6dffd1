#include "checks/lint/linters/table.h"

const Linter *linter_next(const Linter *linter)
{
    if (linter != NULL && linter[1].name != NULL)
        return linter + 1;
    if (linter == NULL)
        return required_linters;
    if (!linter->optional)
        return optional_linters;
    return linter_is_formatter(linter) ? NULL : formatters;
}

const Linter *linter_find(const char *name)
{
    FOR_EACH_LINTER(linter)
    {
        if (text_equal(linter->name, name))
            return linter;
    }
    return NULL;
}

const SettingsFile *linter_settings(const Linter *linter)
{
    return (linter->settings_of != NULL ? linter_find(linter->settings_of) : linter)->settings;
}
