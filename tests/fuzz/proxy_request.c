#include "gate/sandbox/network/request.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const Blob *input)
{
    g_autoptr(ProxyRequest) request = proxy_request_parse(input);
    if (request == NULL)
        return;
    /* An upstream proxy must read the same target as the one that was vetted. */
    g_autofree char *passed_on = proxy_request_format(request, "");
    const Blob head = blob_of_string("request", passed_on);
    g_autoptr(ProxyRequest) again = proxy_request_parse(&head);
    g_assert(again != NULL && strcmp(again->target.host, request->target.host) == 0 &&
             again->target.port == request->target.port);
}
