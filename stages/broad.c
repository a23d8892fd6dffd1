#include "stages/stage.h"

const Stage stage_broad = {.id = STAGE_BROAD};
