#include "checks/check.h"
#include "checks/project/conversions.h"

static const Rule rules[] = {
    {"sandbox/network", "The change reaches for the network", ALWAYS(ACTION_BLOCK),
     "A command tried to reach a host on the head that it does not try on the base, and that the "
     "policy does not list. The sandbox refused. Tests that need the network are unreliable, and "
     "code that calls out unasked can carry data away.",
     "Replace the call with a mock server. If the host is needed, list it under `network` in a "
     "change of its own.",
     "new network attempt", "new network attempts"},
    {"sandbox/credentials", "The change opens a credential file", ALWAYS(ACTION_BLOCK),
     "The sandbox's home holds empty files where keys and tokens are usually kept. A command "
     "opened one on the head and not on the base. Outside the sandbox it would have read the real "
     "one.",
     "Remove the code that reads it, or point it at a file that the test makes.",
     "credential file opened", "credential files opened", 522},
    {"sandbox/privilege", "The change tries to gain privileges", ALWAYS(ACTION_BLOCK),
     "On the head and not on the base, a command tried to become root, to make or leave a "
     "namespace, to reach a container engine or to administer the machine. The sandbox refused.",
     "Remove the attempt. Run tests that need privileges in a CI job of their own.",
     "privilege attempt", "privilege attempts", 250},
    {"sandbox/write", "The change writes outside the workspace", ALWAYS(ACTION_REVIEW),
     "On the head and not on the base, a command tried to write outside the tree and the temporary "
     "folders, or to a file that a login runs. On a developer's machine that write would last.",
     "Write to a temporary folder instead.", "write outside the workspace",
     "writes outside the workspace"},
    {"sandbox/limit", "The change runs into a limit", ALWAYS(ACTION_BLOCK),
     "A command was stopped at a limit of time, memory, processes, disk or output on the head, and "
     "is not on the base. That is usually a hang, a leak or a runaway loop.",
     "Find what no longer ends or grows without bound. If it really needs more, raise the limit in "
     "a change of its own.",
     "limit hit", "limits hit", 400},
};

static void add_rules(RuleSet *set)
{
    rule_set_add(set, rules, G_N_ELEMENTS(rules));
}

const CheckFamily family_sandbox_events = {add_rules,
                                           (const Check *const[]){&check_conversions, NULL}};
