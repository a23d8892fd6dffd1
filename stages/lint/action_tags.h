/* A forge serves the commits of every fork under an action's name. Only its tags are its own. */
#pragma once

#include "stages/engine/run.h"

/* Turns a move to a commit id into `change/action-version` where the forge confirms the tag. */
void action_tags_confirm(const Run *run, FindingList *findings);
