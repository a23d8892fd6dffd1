#include "checks/secrets/engine/occurrences.h"
#include "checks/secrets/scrub.h"
#include "tests/fuzz/fuzz.h"

static const Policy policy;

static void search(const Blob *input)
{
    g_autoptr(SecretScanner) scanner = scanner_new(&policy.secrets);
    g_autoptr(Occurrences) occurrences = occurrences_new();
    occurrences_collect(scanner, input, occurrences, NULL);
    FOR_EACH(const Occurrence, occurrence, occurrences)
        g_assert(occurrence->match.value != NULL &&
                 occurrence->match.start <= occurrence->match.end);
}

static void scrub(const Blob *input)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(&policy, STRINGS("tulips"));
    g_autoptr(ScrubStream) stream = scrub_stream_new(scrubber);
    g_autoptr(GString) out = g_string_new(NULL);
    size_t half = input->size / 2;
    scrub_stream_feed(stream, input->bytes, half, out);
    scrub_stream_feed(stream, input->bytes + half, input->size - half, out);
    scrub_stream_finish(stream, out);
    g_assert(memmem(out->str, out->len, "tulips", strlen("tulips")) == NULL);
}

void fuzz_one(const Blob *input)
{
    search(input);
    scrub(input);
}
