/* How tall the comment is before anything is unfolded. */
#pragma once

#include "gate/base/text.h"

/* What a screen of 900 pixels leaves within the forge's frame, less a margin for other fonts. */
enum { COMMENT_HEIGHT = 780 };

/* An estimate in pixels, for Markdown as these renderers write it. */
size_t markdown_height(const char *markdown);
