#include "stages/stage.h"

const Stage stage_secrets = {.id = STAGE_SECRETS};
