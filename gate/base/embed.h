/* Builds a file of the source tree into the binary. The compiler does not report such files, so
 * CMakeLists.txt names them. */
#pragma once

/* Declares the string `symbol`. `path` is from the top of the source tree. */
#define EMBED(symbol, path)                                                                        \
    __asm__(".pushsection .rodata\n" #symbol ":\n"                                                 \
            ".incbin \"" path "\"\n"                                                               \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char symbol[]
