#pragma once

#include "gate/core/rule.h"

typedef enum {
    RISK_EVAL,
    RISK_SHELL,
    RISK_DESERIALIZE,
    RISK_SQL,
    RISK_TLS,
    RISK_CRYPTO,
    RISK_FILE,
    RISK_MEMORY,
    RISK_TEST_AWARE,
    RISK_SWALLOWED,
    RISK_WORKFLOW,
    RISK_CONTAINER,
    RISK_CLOUD,
    RISK_UNICODE,
    RISK_COUNT,
} Risk;

extern const Rule risk_rules[RISK_COUNT];

Severity risk_severity(Risk risk);
