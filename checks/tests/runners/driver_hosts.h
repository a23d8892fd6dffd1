/* How each runner starts a driver, and how its tests read. */
#pragma once

#include "checks/tests/runners/runner.h"

extern const DriverHost driver_host_pytest, driver_host_unittest, driver_host_jest,
    driver_host_vitest, driver_host_mocha, driver_host_node, driver_host_ava, driver_host_node_tap;

/* It sources `runner`, and copies `stub` to $GATE_STUB. */
#define DRIVER_SCRIPT "gate_driver.sh"

/* The files that recorders and drivers need in $GATE_IN. Ends with NULL. */
extern const Reporter *const driver_files[];
