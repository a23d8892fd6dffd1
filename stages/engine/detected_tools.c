#include "stages/engine/detected_tools.h"

static void detected_tool_free(void *data)
{
    DetectedTool *tool = data;
    g_free(tool->name);
    g_free(tool->command);
    g_free(tool->dir);
    g_free(tool->program);
    g_free(tool);
}

GPtrArray *detected_tools_new(void)
{
    return g_ptr_array_new_with_free_func(detected_tool_free);
}

void detected_tools_add(GPtrArray *tools, const char *name, const char *command, const char *dir,
                        const char *program)
{
    DetectedTool *tool = g_new(DetectedTool, 1);
    *tool = (DetectedTool){g_strdup(name), g_strdup(command), g_strdup(dir), g_strdup(program)};
    g_ptr_array_add(tools, tool);
}
