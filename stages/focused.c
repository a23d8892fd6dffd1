#include "stages/stage.h"

const Stage stage_focused = {.id = STAGE_FOCUSED};
