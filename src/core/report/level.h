/* How hard a run looks. */
#pragma once

enum level { LEVEL_QUICK, LEVEL_STANDARD, LEVEL_THOROUGH, LEVEL_COUNT };
