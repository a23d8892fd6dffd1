#include "stages/tests/detect.h"

#include "checks/tests/checks.h"
#include "gate/base/formats/json_loop.h"
#include "stages/engine/worker.h"

GPtrArray *tests_detect_tools(Run *run, GError **error)
{
    g_autoptr(json_t) facts = worker_run(run, &check_test_detect, NULL, NULL, error);
    if (facts == NULL)
        return NULL;
    GPtrArray *tools = detected_tools_new();
    FOR_EACH_ITEM(suite, json_object_get(facts, "suites")) {
        const char *dir = json_get_text(suite, "dir");
        detected_tools_add(tools, json_get_text(suite, "name"), json_get_text(suite, "run"),
                           text_equal(dir, ".") ? NULL : dir, json_get_text(suite, "program"));
    }
    return tools;
}
