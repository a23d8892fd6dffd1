#include "checks/project/registries.h"

void project_add_registries(const Project *project, const char *folder, const RegistrySetting *rows,
                            GPtrArray *registries)
{
    for (const RegistrySetting *row = rows; row != NULL && row->file != NULL; row++) {
        g_autofree char *text = project_read(project, folder, row->file);
        named_registries_read(registries, row->pattern, row->role, text);
    }
}
