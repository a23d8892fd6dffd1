#include "checks/tests/runners/reporters.h"

#define EMBED(symbol, file)                                                                        \
    __asm__(".pushsection .rodata\n" #symbol "_text:\n"                                            \
            ".incbin \"checks/tests/runners/reporters/" file "\"\n"                                \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char symbol##_text[];                                                             \
    const Reporter symbol = {file, symbol##_text}

EMBED(reporter_events, "gate_events.py");
EMBED(reporter_pytest, "gate_pytest.py");
EMBED(reporter_unittest, "gate_unittest.py");
EMBED(reporter_mocha, "gate_mocha.cjs");
EMBED(reporter_node, "gate_node.cjs");
EMBED(reporter_jest, "gate_jest.cjs");
