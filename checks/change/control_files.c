#include "checks/change/control_files.h"

const ControlFiles control_files[] = {
    {"The CI workflow",
     STRINGS(".{github,gitea,forgejo}/workflows/*.{yml,yaml}", ".{github,gitea,forgejo}/actions/",
             "/.gitlab-ci.{yml,yaml}", ".gitlab/ci/", "/.circleci/", "/.buildkite/",
             "/.woodpecker{,.yml,.yaml}", "/.{travis,drone,cirrus}.yml", "/{,.}appveyor.yml",
             "/{,.}azure-pipelines{,*.yml,*.yaml}", "/bitbucket-pipelines.yml", "/Jenkinsfile",
             "/.ci/", "!*.md")},
    {"The list of code owners", STRINGS("{,.github,.gitea,.gitlab,.forgejo,docs}/CODEOWNERS")},
    {NULL},
};
