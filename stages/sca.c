#include "stages/stage.h"

const Stage stage_sca = {.id = STAGE_SCA};
