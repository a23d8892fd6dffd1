#include "gate/sandbox/inside/watch/dns.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    size_t end = 0;
    g_autofree char *name = dns_read_question(input, &end);
    if (name == NULL)
        return;
    g_assert(end <= input->size && g_str_is_ascii(name));
    g_autofree char *answer = g_memdup2(input->bytes, end);
    dns_refuse(answer);
}
