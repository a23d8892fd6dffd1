#include "gate/forge/comment_state.h"
#include "gate/forge/kept_report.h"
#include "tests/fuzz/fuzz.h"

static void read_comment(const char *body)
{
    g_autoptr(CommentState) comment_state = comment_state_parse(body);
    g_autoptr(Report) report = report_new();
    if (comment_state == NULL)
        return;
    g_strfreev(comment_state_find_fixed(comment_state, report));
    g_autoptr(Report) kept =
        kept_report_unpack(comment_state->report, "", &(StatusTag){.report = "0"});
    g_assert(kept == NULL);
}

/* The input stands for a whole comment, and for the state that one encodes. */
void fuzz_one(const Blob *input)
{
    g_autofree char *text = g_strndup(input->bytes, input->size);
    g_autofree char *encoded = g_base64_encode((const guchar *)input->bytes, input->size);
    g_autofree char *marked = g_strconcat("<!-- gate:comment ", encoded, " -->", NULL);
    read_comment(text);
    read_comment(marked);
}
