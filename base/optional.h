// What the build found of the libraries that are optional. Each NAME of the Makefile's
// OPTIONAL_MODULES has these macros:
//
//   PXI_HAVE_NAME         1, or 0 if the library was missing, too old or left out with WITHOUT
//   PXI_WITHOUT_NAME      the end of a message, which says what to install
//   PXI_LIBRARY_OF_NAME   if it was found, the name by which to load it
#pragma once

#include "optional.inc"
