#include "checks/change/executable.h"

#include "gate/base/glob.h"
#include "gate/base/path.h"

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct {
    const char *magic;
    size_t magic_size;
    const char *names; /* a glob that the name must match too, or NULL */
    const char *kind;
} kinds[] = {
    {MAGIC("\177ELF"), NULL, "an ELF binary"},
    {MAGIC("MZ"), NULL, "a Windows binary"},
    {MAGIC("\xCE\xFA\xED\xFE"), NULL, "a Mach-O binary"},
    {MAGIC("\xCF\xFA\xED\xFE"), NULL, "a Mach-O binary"},
    {MAGIC("\xFE\xED\xFA"), NULL, "a Mach-O binary"},
    {MAGIC("\xCA\xFE\xBA\xBE"), NULL, "a Java class or Mach-O binary"},
    {MAGIC("\0asm"), NULL, "a WebAssembly module"},
    {MAGIC("dex\n"), NULL, "Android bytecode"},
    {MAGIC("!<arch>\n"), NULL, "a static library or package"},
    {MAGIC("#!"), NULL, "a script with a binary payload"},
    {MAGIC("PK\3\4"), "*.{jar,war,ear,aar,apk,whl,egg,pyz,nupkg}", "an archive of code"},
    {MAGIC(""), "*.{pyc,pyo}", "Python bytecode"},
    {MAGIC(""), "*.{msi,rpm}", "an installer"},
};

const char *executable_kind(const Blob *content, FileMode mode)
{
    if (memchr(content->bytes, '\0', content->size) == NULL)
        return NULL;
    const char *name = path_name(content->path);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (content->size >= kinds[i].magic_size &&
            memcmp(content->bytes, kinds[i].magic, kinds[i].magic_size) == 0 &&
            (kinds[i].names == NULL || glob_match_path(kinds[i].names, name)))
            return kinds[i].kind;
    }
    /* Pictures often carry the executable bit by accident, but they have an extension. */
    bool named_as_program = strchr(name, '.') == NULL || glob_match_path("*.{bin,run,exe}", name);
    return mode == FILE_EXECUTABLE && named_as_program ? "an executable that is not text" : NULL;
}
