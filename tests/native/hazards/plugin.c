#include "hazard.h"

DEFINE_SITE(SITE)

char** make(void) { return SITE(); }
