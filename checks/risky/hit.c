#include "checks/risky/hit.h"

enum { SUBJECT_LIMIT = 100 };

static void hit_free(void *data)
{
    Hit *hit = data;
    g_free(hit->subject);
    g_checksum_free(hit->code);
    g_free(hit->context);
    g_free(hit);
}

Hits *hits_new(void)
{
    return g_ptr_array_new_with_free_func(hit_free);
}

Hit *hits_add(Hits *hits, const Hazard *hazard, const char *subject, unsigned line)
{
    Hit *hit = g_new(Hit, 1);
    *hit = (Hit){
        .hazard = hazard,
        .subject = g_strdelimit(text_clip(subject, SUBJECT_LIMIT), "`\r\n", ' '),
        .first_line = line,
        .last_line = line,
        .code = g_checksum_new(G_CHECKSUM_SHA256),
    };
    hit_describe_text(hit, hazard->problem);
    hit_describe_text(hit, subject);
    g_ptr_array_add(hits, hit);
    return hit;
}

static bool is_layout(char byte)
{
    return g_ascii_isspace(byte) || (byte != '\0' && strchr("\"',;()\\", byte) != NULL);
}

void hit_describe(Hit *hit, const char *code, size_t length)
{
    size_t start = 0;
    for (size_t i = 0; i <= length; i++) {
        if (i == length || is_layout(code[i])) {
            g_checksum_update(hit->code, (const guchar *)code + start, (gssize)(i - start));
            start = i + 1;
        }
    }
}

void hit_describe_text(Hit *hit, const char *code)
{
    if (code != NULL)
        hit_describe(hit, code, strlen(code));
}

char *hit_identity(const Hit *hit)
{
    g_autoptr(GChecksum) copy = g_checksum_copy(hit->code);
    return g_strdup(g_checksum_get_string(copy));
}
