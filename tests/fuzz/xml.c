#include "gate/base/formats/xml.h"
#include "tests/fuzz/fuzz.h"

static void on_open(void *depth, G_GNUC_UNUSED const char *name, Strings attributes,
                    G_GNUC_UNUSED unsigned line)
{
    int level = ++*(int *)depth;
    g_assert(level <= XML_DEPTH_LIMIT);
    xml_attribute(attributes, "name");
}

static void on_close(void *depth, G_GNUC_UNUSED const char *name, const char *text)
{
    int level = --*(int *)depth;
    g_assert(level >= 0 && strlen(text) <= XML_TEXT_LIMIT);
}

void fuzz_one(const Blob *input)
{
    int depth = 0;
    xml_read(input, &(XmlHandler){on_open, on_close}, &depth, NULL);
}
