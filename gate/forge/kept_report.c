#include "gate/forge/kept_report.h"

#include <zlib.h>

#include "gate/base/formats/json_loop.h"
#include "gate/core/conclusion.h"

#define UNPACKED_LIMIT (4 * MIB)

static json_t *without_decisions(const Report *report, const RuleSet *rules)
{
    g_autoptr(json_t) whole = report_to_json(report);
    g_autoptr(Report) copy = report_from_json(whole, NULL);
    if (copy == NULL)
        return NULL;
    approvals_apply(NULL, copy->findings);
    report_conclude(copy, rules);
    json_t *json = report_to_json(copy);
    FOR_EACH_STRING(key, STRINGS("commands", "review", "fixed", "reused"))
        json_object_del(json, key);
    FOR_EACH_ITEM(stage, json_object_get(json, "stages"))
        json_object_del(stage, "details");
    return json;
}

/* What differs from run to run decides nothing, and is left out. */
static char *seal_of(const json_t *json, const char *judged)
{
    g_autoptr(json_t) result = json_deep_copy(json);
    FOR_EACH_STRING(key, STRINGS("started_at", "duration_ms", "seed"))
        json_object_del(result, key);
    json_object_del(json_object_get(result, "change"), "branch");
    FOR_EACH_ITEM(stage, json_object_get(result, "stages"))
        json_object_del(stage, "duration_ms");
    json_put_text(result, "judged", judged);
    return json_digest(result, SEAL_LENGTH);
}

static char *encode(const json_t *json, size_t limit)
{
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    if (text == NULL || strlen(text) > UNPACKED_LIMIT)
        return NULL;
    uLongf size = limit / 4 * 3;
    g_autofree Bytef *bytes = g_malloc(size + 1);
    return compress2(bytes, &size, (const Bytef *)text, strlen(text), Z_BEST_COMPRESSION) == Z_OK
               ? g_base64_encode(bytes, size)
               : NULL;
}

char *kept_report_pack(const Report *report, const RuleSet *rules, const char *judged, size_t limit,
                       StatusTag *tag)
{
    g_autoptr(json_t) json = without_decisions(report, rules);
    char *packed = json != NULL ? encode(json, limit) : NULL;
    g_autofree char *seal = packed != NULL ? seal_of(json, judged) : NULL;
    g_strlcpy(tag->report, seal ?: "", sizeof tag->report);
    return packed;
}

Report *kept_report_unpack(const char *packed, const char *judged, const StatusTag *tag)
{
    size_t packed_size = 0;
    g_autofree guchar *bytes = g_base64_decode(packed ?: "", &packed_size);
    uLongf size = UNPACKED_LIMIT;
    g_autofree char *text = g_malloc(size);
    if (uncompress((Bytef *)text, &size, bytes, packed_size) != Z_OK)
        return NULL;
    g_autoptr(json_t) json = json_loadb(text, size, JSON_REJECT_DUPLICATES, NULL);
    g_autofree char *seal = json_is_object(json) ? seal_of(json, judged) : NULL;
    return text_equal(seal, tag->report) ? report_from_json(json, NULL) : NULL;
}
