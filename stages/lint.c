#include "stages/stage.h"

const Stage stage_lint = {.id = STAGE_LINT};
