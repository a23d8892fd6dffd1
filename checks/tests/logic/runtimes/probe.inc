/* It comes before the file's feature macros, so it includes nothing, and it is C89. */
#ifndef GATE_PROBE
#define GATE_PROBE __attribute__((weak, visibility("hidden")))
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wredundant-decls"
extern char *gate_getenv(const char *) __asm__("getenv");
extern int gate_atoi(const char *) __asm__("atoi");
extern int gate_snprintf(char *, unsigned long, const char *, ...) __asm__("snprintf");
extern long gate_write(int, const void *, unsigned long) __asm__("write");
extern int gate_open(const char *, int, ...) __asm__("open");
extern int gate_close(int) __asm__("close");
extern int *gate_errno(void) __asm__("__errno_location");
int gate_probe(int gate_number);
GATE_PROBE int gate_probe(int gate_number)
{
    enum { GATE_UNREAD = -2, GATE_APPEND = 02101 };
    static int gate_mutant = GATE_UNREAD;
    static char gate_seen[1 << 16];
    if (gate_mutant == GATE_UNREAD)
        gate_mutant = gate_getenv("GATE_MUTANT") ? gate_atoi(gate_getenv("GATE_MUTANT")) : -1;
    if ((gate_number == gate_mutant || gate_mutant < 0) && !gate_seen[gate_number]) {
        char gate_text[512];
        int gate_error = *gate_errno();
        int gate_file;
        gate_seen[gate_number] = 1;
        gate_snprintf(gate_text, sizeof gate_text, "%s/trace",
                      gate_getenv("GATE_OUT") ? gate_getenv("GATE_OUT") : "@out");
        gate_file = gate_open(gate_text, GATE_APPEND, 0644);
        gate_write(gate_file, gate_text,
                   gate_snprintf(gate_text, sizeof gate_text, "{\"%s\": %d}\n",
                                 gate_mutant < 0 ? "probe" : "mutant", gate_number));
        gate_close(gate_file);
        *gate_errno() = gate_error;
    }
    return gate_number == gate_mutant;
}
#endif
#line 1
