#pragma once

#include "litmus/program.h"

/* The one program that stands for all that differ from this one only in the names of locations, in
 * the names of a location's values other than 0, or in a `check` that decides nothing. Threads keep
 * their order, which most models depend on. */
struct litmus_program litmus_canonical(const struct litmus_program *program);
