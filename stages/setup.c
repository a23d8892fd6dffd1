#include "stages/stage.h"

const Stage stage_setup = {.id = STAGE_SETUP};
