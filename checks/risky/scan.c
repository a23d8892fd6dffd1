#include "checks/risky/scan.h"

#include "checks/syntax/bindings/variables.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

static const Scanner *const scanners[] = {
    &scanner_unicode,    &scanner_code,  &scanner_flow,         &scanner_routes,
    &scanner_handlers,   &scanner_shell, &scanner_dockerfile,   &scanner_workflow,
    &scanner_containers, &scanner_cloud, &scanner_tls_versions,
};

bool scan_wants(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scanners); i++) {
        if (scanners[i]->wants(path))
            return true;
    }
    return embedded_may_be_in(path);
}

bool scan_reads_alike(const char *path, const char *other)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scanners); i++) {
        if (scanners[i]->wants(path) != scanners[i]->wants(other))
            return false;
    }
    return text_equal(strrchr(path_name(path), '.'), strrchr(path_name(other), '.'));
}

static int compare_lines(const void *left, const void *right)
{
    unsigned first = (*(Hit *const *)left)->first_line;
    unsigned second = (*(Hit *const *)right)->first_line;
    return (first > second) - (first < second);
}

/* The file in UTF-8 with plain line ends, so that each scanner need know only those. */
static Blob *plain_text(const Blob *file, GError **error)
{
    g_autoptr(Blob) text = text_decode(file, error);
    if (text == NULL || memchr(text->bytes, '\r', text->size) == NULL)
        return g_steal_pointer(&text);
    GString *plain = g_string_sized_new(text->size);
    for (Line line = {0}; text_next_line(text, &line);) {
        g_string_append_len(plain, line.start, (gssize)line.length);
        g_string_append_c(plain, '\n');
    }
    size_t size = plain->len;
    return blob_new_take(file->path, g_string_free(plain, FALSE), size);
}

static bool scan_text(const Blob *file, const Scanner *only, const Scanner *except, Hits *hits,
                      GError **error)
{
    g_autoptr(Blob) text = plain_text(file, error);
    if (text == NULL)
        return false;
    g_auto(RegexScope) scope = regex_scope_enter();
    Scan scan = {text, hits, parser_deadline()};
    bool complete = true;
    for (size_t i = 0; i < G_N_ELEMENTS(scanners); i++) {
        bool applies = only != NULL ? scanners[i] == only
                                    : scanners[i] != except && scanners[i]->wants(text->path);
        if (applies && !scanners[i]->scan(&scan, complete ? error : NULL))
            complete = false;
    }
    g_clear_pointer(&scan.syntax, syntax_free);
    g_clear_pointer(&scan.candidates, g_ptr_array_unref);
    complete = regex_check(complete ? error : NULL) && complete;
    g_ptr_array_sort(hits, compare_lines);
    if (hits->len > SCAN_HIT_LIMIT) {
        complete = complete && scan_may_continue(&scan, error);
        g_ptr_array_set_size(hits, SCAN_HIT_LIMIT);
    }
    return complete;
}

bool scan_file(const Blob *file, Hits *hits, GError **error)
{
    return scan_text(file, NULL, NULL, hits, error);
}

bool scan_embedded(const Embedded *embedded, Hits *hits, GError **error)
{
    const Scanner *unicode = &scanner_unicode;
    bool is_code = embedded->lines != NULL || unicode->wants(embedded->text->path);
    return (!is_code || scan_text(embedded->text, unicode, NULL, hits, error)) &&
           scan_text(embedded->code, NULL, unicode, hits, error) &&
           (embedded->shell == NULL || scan_text(embedded->shell, NULL, unicode, hits, error));
}

Syntax *scan_syntax(Scan *scan, GError **error)
{
    if (scan->syntax == NULL && parser_check_size(scan->file, error))
        scan->syntax =
            syntax_parse(language_of_file(scan->file), scan->file, scan->deadline, error);
    return scan->syntax;
}

Syntax *scan_variables(Scan *scan, GError **error)
{
    Syntax *syntax = scan_syntax(scan, error);
    if (syntax == NULL || (syntax->scopes == NULL && !variables_read(syntax, error)))
        return NULL;
    return syntax;
}

bool scan_may_continue(const Scan *scan, GError **error)
{
    if (scan->hits->len > SCAN_HIT_LIMIT)
        return fail(error, GATE_ERROR_LIMIT, "it has over %d risky places", SCAN_HIT_LIMIT);
    return parser_check_time(scan->deadline, error);
}
