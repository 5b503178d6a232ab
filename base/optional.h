// What the build found of the libraries that are optional. Each NAME of the Makefile's
// OPTIONAL_MODULES has two macros:
//
//   PXI_HAVE_NAME      1, or 0 if the library was missing, too old or left out with WITHOUT
//   PXI_WITHOUT_NAME   the end of a message, which says what to install
#pragma once

#include "optional.inc"
