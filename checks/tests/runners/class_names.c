#include "checks/tests/runners/class_names.h"

#include "gate/base/path.h"
#include "gate/base/regex.h"

char *class_name_of(const char *unit)
{
    return g_strndup(path_name(unit), strcspn(path_name(unit), "."));
}

GStrv class_names_of(const Selection *selection)
{
    GStrv names = selection_units(selection);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *unit = *name;
        *name = class_name_of(unit);
    }
    return names;
}

char *class_method_of(const char *name)
{
    return regex_capture(REGEX("^(?:[\\w.$\\\\]++::)?(\\w++)(?:$|[[({]| with data set )"), name);
}
