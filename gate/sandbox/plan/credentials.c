#include "gate/sandbox/plan/credentials.h"

const Credential credentials[] = {
    {".ssh/id_rsa", "\n"},
    {".ssh/id_ed25519", "\n"},
    {".aws/credentials", "\n", .variable = "AWS_SHARED_CREDENTIALS_FILE"},
    {".git-credentials", "\n"},
    {".config/gh/hosts.yml", "{}\n", .variable = "GH_CONFIG_DIR", true},
    {".docker/config.json", "{}\n", .variable = "DOCKER_CONFIG", true},
    {".kube/config", "{}\n", .variable = "KUBECONFIG"},
    {".pypirc", "\n"},
    {".npmrc", "\n", true},
    {".netrc", "\n", true},
    {NULL},
};
