#include "checks/tests/runners/targets.h"

#include "checks/tests/runners/test_files.h"
#include "gate/base/regex.h"

bool targets_read(Invocation *invocation, ArgumentTest *is_target, const char *in_folder)
{
    Strings arguments = (Strings)invocation->arguments;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; arguments[i] != NULL; i++) {
        if (!is_target(arguments, i))
            continue;
        /* Shells differ in what they make of two stars. */
        invocation->selectable &= !regex_finds(REGEX("[$`]|^[^'\"].*\\*\\*"), arguments[i]);
        g_autofree char *target = shell_unquote(arguments[i]);
        g_autofree char *glob = regex_finds(REGEX("[^./]\\.[^/]+$"), target)
                                    ? g_strdup(target)
                                    : g_build_filename(target, in_folder, NULL);
        g_strv_builder_add(builder, glob);
    }
    g_auto(GStrv) globs = g_strv_builder_end(builder);
    invocation->test_files = test_files_from_globs((Strings)globs);
    invocation->selectable &= globs[0] == NULL || invocation->test_files != NULL;
    return globs[0] != NULL;
}

void targets_write(GString *script, const Invocation *invocation, const Selection *selection,
                   ArgumentTest *is_target)
{
    script_add_arguments(script, invocation, selection_is_whole(selection) ? NULL : is_target);
    g_auto(GStrv) units = selection_units(selection);
    FOR_EACH_STRING(unit, units)
        script_add_path(script, unit);
}
