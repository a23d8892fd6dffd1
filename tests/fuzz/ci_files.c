/* A CI file's YAML, expressions, matrices and variables. */
#include "checks/ci/files/document.h"
#include "checks/ci/files/expression.h"
#include "checks/ci/files/matrix.h"
#include "checks/ci/files/variables.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    g_autoptr(json_t) document = ci_document_parse(input, NULL);
    g_autoptr(json_t) value = ci_evaluate(input->bytes, document);
    g_autoptr(json_t) filled = ci_fill(json_object_get(document, "steps"), document);
    g_autoptr(json_t) entries = ci_matrix_entries(json_object_get(document, "matrix"));
    g_assert(json_array_size(entries) <= 2 * CI_MATRIX_LIMIT);
    g_free(ci_expand_variables(input->bytes, json_object_get(document, "env"), true));
}
