#include "gate/core/fix_patch.h"

#define AFTER_ADVICE " Or run " PATCH_ADVICE

void fix_patch_offer(Finding *finding)
{
    finding->in_patch = true;
    if (finding->fix_command != NULL)
        text_setf(&finding->remedy, "Run `%s` or " PATCH_ADVICE, finding->fix_command);
    else if (text_empty(finding->remedy))
        text_set(&finding->remedy, "Run " PATCH_ADVICE);
    else
        text_setf(&finding->remedy, "%s" AFTER_ADVICE, finding->remedy);
}

char *fix_patch_other_advice(const Finding *finding)
{
    const char *remedy = finding->remedy;
    if (text_empty(remedy) || finding->fix_command != NULL)
        return NULL;
    if (!finding->in_patch)
        return g_strdup(remedy);
    const char *end = strstr(remedy, AFTER_ADVICE);
    return end != NULL ? g_strndup(remedy, end - remedy) : NULL;
}
