#include "checks/risky/hit.h"

enum { SUBJECT_LIMIT = 100 };

static void hit_free(void *data)
{
    Hit *hit = data;
    g_free(hit->subject);
    g_checksum_free(hit->code);
    g_free(hit->context);
    g_free(hit->source);
    g_clear_pointer(&hit->way, g_array_unref);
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

void hits_drop_dormant(Hits *hits)
{
    for (unsigned i = hits->len; i-- > 0;) {
        if (((const Hit *)hits->pdata[i])->is_dormant)
            g_ptr_array_remove_index(hits, i);
    }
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

char *hit_message(const Hit *hit)
{
    if (hit->source == NULL)
        return g_strdup_printf("`%s` %s", hit->subject, hit->hazard->problem);
    return g_strdup_printf("Request data from `%s` reaches `%s` %s", hit->source, hit->subject,
                           hit->hazard->problem);
}

char *hit_identity(const Hit *hit)
{
    g_autoptr(GChecksum) copy = g_checksum_copy(hit->code);
    return g_strdup(g_checksum_get_string(copy));
}
