#include "gate/forge/matrix.h"

#include "gate/base/digest.h"
#include "gate/core/variant.h"

void matrix_identify(StatusTag *tag, const char *status_name, unsigned count, const char *target)
{
    g_autofree char *text = g_strdup_printf("%s %u %s", status_name, count, target ?: "");
    g_autofree char *digest = digest_of(STRINGS(text), MATRIX_LENGTH);
    g_strlcpy(tag->matrix, digest, sizeof tag->matrix);
}

unsigned matrix_find_count(const StatusTag *tag, const char *status_name, const char *target)
{
    for (unsigned count = 1; count <= VARIANT_LIMIT; count++) {
        StatusTag candidate = {0};
        matrix_identify(&candidate, status_name, count, target);
        if (text_equal(candidate.matrix, tag->matrix))
            return count;
    }
    return 0;
}

static void variant_free(void *data)
{
    Variant *variant = data;
    g_free(variant->result.name);
    g_free(variant->result.line);
    g_free(variant);
}

static Outcome outcome_of(CommitState state, const StatusTag *tag)
{
    static const Outcome outcomes[] = {
        [VERDICT_BLOCK] = OUTCOME_BLOCK,
        [VERDICT_REVIEW] = OUTCOME_REVIEW,
        [VERDICT_PASS] = OUTCOME_PASS,
    };
    if (tag->has_verdict)
        return outcomes[tag->verdict];
    return state == STATE_PENDING ? OUTCOME_WAITING : OUTCOME_NO_VERDICT;
}

static Variant *variant_new(const Matrix *matrix, const char *status_name, const char *line,
                            CommitState state, const StatusTag *tag)
{
    char *name = g_strdup(status_name + strlen(matrix->status_name) + strlen("/"));
    Variant *variant = g_new(Variant, 1);
    *variant = (Variant){{name, outcome_of(state, tag), g_strdup(line)}, state, *tag};
    return variant;
}

static Variant *own_variant(const Matrix *matrix)
{
    const CommitStatus *own = matrix->own;
    return variant_new(matrix, own->name, own->description, own->state, matrix->tag);
}

static Variant *read_variant(const Matrix *matrix, const PostedStatus *status, StatusTag *tag)
{
    if (matrix->only_this_run && status->state == STATE_SUCCESS &&
        !text_equal(status->url, matrix->own->url)) {
        tag->has_verdict = false;
        return variant_new(matrix, status->name, "Not judged again yet", STATE_PENDING, tag);
    }
    g_autofree char *line = status_text_of(status);
    return variant_new(matrix, status->name, line, status->state, tag);
}

VariantList *matrix_read(const Matrix *matrix, GError **error)
{
    Forge *forge = matrix->forge;
    g_autoptr(StatusList) statuses = forge->kind->list_statuses(forge, matrix->own->commit, error);
    if (statuses == NULL)
        return NULL;
    VariantList *variants = g_ptr_array_new_with_free_func(variant_free);
    g_autofree char *prefix = g_strconcat(matrix->status_name, "/", NULL);
    g_autoptr(GTree) seen = string_map_new(NULL);
    bool has_own = false;
    FOR_EACH(const PostedStatus, status, statuses) {
        StatusTag tag = status_tag_of(status);
        /* GitHub ignores the case of a status's name. */
        g_autofree char *key = g_ascii_strdown(status->name, -1);
        if (!g_str_has_prefix(status->name, prefix) || tag.pull != matrix->tag->pull ||
            !string_map_add(seen, key))
            continue;
        bool is_own = login_equal(status->name, matrix->own->name);
        has_own = has_own || is_own;
        if (is_own)
            g_ptr_array_add(variants, own_variant(matrix));
        else if (text_equal(tag.matrix, matrix->tag->matrix))
            g_ptr_array_add(variants, read_variant(matrix, status, &tag));
    }
    /* A list can lag behind what was just posted. */
    if (!has_own)
        g_ptr_array_insert(variants, 0, own_variant(matrix));
    return variants;
}

bool matrix_is_complete(const Matrix *matrix, const VariantList *variants)
{
    FOR_EACH(const Variant, variant, variants) {
        if (variant->result.outcome == OUTCOME_WAITING)
            return false;
    }
    return variants->len >= matrix->count;
}

CommitState matrix_worst_state(const VariantList *variants)
{
    CommitState worst = STATE_SUCCESS;
    FOR_EACH(const Variant, variant, variants) {
        if (variant->state == STATE_FAILURE)
            return STATE_FAILURE;
        worst = MIN(worst, variant->state);
    }
    return worst;
}
