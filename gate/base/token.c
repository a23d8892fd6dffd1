#include "gate/base/token.h"

/* A shorter one is a placeholder, which could be part of anything. */
enum { SHORTEST_TOKEN = 8 };

bool token_is_in(const char *text)
{
    FOR_EACH_STRING(name, TOKEN_VARIABLES) {
        g_autofree char *token = g_strstrip(g_strdup(g_getenv(name) ?: ""));
        if (strlen(token) >= SHORTEST_TOKEN && strstr(text, token) != NULL)
            return true;
    }
    return false;
}
