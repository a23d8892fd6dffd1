#pragma once

/* The hidden first argument that makes the binary set up a sandbox. */
#define SANDBOX_ARGUMENT "--sandbox"

/* Takes a plan from the supervisor on standard input and carries it out. */
int sandbox_main(char **argv);
