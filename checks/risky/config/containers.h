/* What Dockerfiles share with the files that start containers. */
#pragma once

#include "checks/risky/hit.h"

extern const Hazard hazard_privileged, hazard_host_namespace, hazard_docker_socket;

#define RUNTIME_SOCKET "/(docker|containerd|crio|podman)\\.sock\\b"
