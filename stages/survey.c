#include "stages/survey.h"

static void surveyed_tool_free(void *data)
{
    SurveyedTool *tool = data;
    g_free(tool->name);
    g_free(tool->command);
    g_free(tool->dir);
    g_free(tool->program);
    g_free(tool);
}

GPtrArray *surveyed_tools_new(void)
{
    return g_ptr_array_new_with_free_func(surveyed_tool_free);
}

void surveyed_tools_add(GPtrArray *tools, const char *name, const char *command, const char *dir,
                        const char *program)
{
    SurveyedTool *tool = g_new(SurveyedTool, 1);
    *tool = (SurveyedTool){g_strdup(name), g_strdup(command), g_strdup(dir), g_strdup(program)};
    g_ptr_array_add(tools, tool);
}
