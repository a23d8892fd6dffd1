#include "gate/base/digest.h"

#include <string.h>

char *digest_of(Strings parts, int length)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    FOR_EACH_STRING(part, parts)
        g_checksum_update(sum, (const guchar *)part, (gssize)strlen(part) + 1);
    return g_strndup(g_checksum_get_string(sum), length);
}
