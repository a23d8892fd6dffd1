/* What the rules on names and on instructions to assistants read. The first line of the input is
 * the file's path, which chooses the language. */
#include "checks/change/api/signature.h"
#include "checks/change/api/uses.h"
#include "checks/change/names/classes.h"
#include "checks/change/reviewer_prompts.h"
#include "tests/fuzz/fuzz.h"

enum { FUNCTIONS_LIMIT = 8 };

static void read_leaves(Source *source)
{
    for (guint i = 1; i + 1 < source->leaves->len; i++) {
        const Leaf *leaf = source_leaf(source, i);
        g_autofree char *name = leaf_text(source, leaf);
        const Item *class = leaf->is_name ? class_of_self(source, leaf) : NULL;
        if (class != NULL)
            class_has_bases(source, class);
        if (leaf->is_member)
            class_owns(source, leaf, "A");
        leaf_partner(source, leaf);
        source_relies_on(source, name);
    }
}

/* Takes one function for the old version of another, and the text for its callers and manual. */
static void compare(Source *source, const Item *function, GPtrArray *before, GPtrArray *after)
{
    g_free(signatures_compare(before, after));
    FOR_EACH_LEAF(leaf, source, function->name)
        signatures_break_call(before, after, source, leaf + 1, true);
    const Revision revision = {&(ChangedFile){.path = source->text->path}};
    const Break broken = {BREAK_SIGNATURE, &revision,        source->dialect, "a",
                          function->name,  .before = before, .after = after};
    uses_in_manual(&broken, source->text->bytes);
}

static void read_functions(Source *source)
{
    const GPtrArray *functions = source_outline(source)->functions;
    g_autoptr(GPtrArray) before = NULL;
    for (guint i = 0; i < MIN(functions->len, FUNCTIONS_LIMIT); i++) {
        const Item *function = functions->pdata[i];
        Signature *signature =
            *function->name != '\0' ? signature_read(function, source->text) : NULL;
        if (signature == NULL)
            continue;
        GPtrArray *after = g_ptr_array_new_with_free_func((GDestroyNotify)signature_free);
        g_ptr_array_add(after, signature);
        compare(source, function, before ?: after, after);
        g_clear_pointer(&before, g_ptr_array_unref);
        before = after;
    }
}

static void read_prompts(Blob *text)
{
    Blob before = blob_of_string(text->path, "");
    g_autoptr(Hunks) hunks = hunks_between(&before, text, NULL);
    g_autoptr(FindingList) findings = finding_list_new();
    reviewer_prompts_report(&(Edit){&(ChangedFile){.path = text->path}, &before, text, hunks}, true,
                            findings);
    g_assert(findings->len <= 1);
}

void fuzz_one(const Blob *input)
{
    Line first = {0};
    if (!text_next_line(input, &first) || first.next > input->size)
        return;
    g_autofree char *path = g_strndup(first.start, first.length);
    Blob text = {path, input->bytes + first.next, input->size - first.next};
    read_prompts(&text);
    g_autoptr(Source) source = source_read(text_decode(&text, NULL), text.size % 2 == 0);
    if (source == NULL)
        return;
    read_leaves(source);
    read_functions(source);
}
