// A fork that is killed leaves no report for the tool to miss. So under a memory checker each fork
// makes an empty file, named by its number, in the folder that this variable names. The file goes
// when the fork runs another program, which is checked by itself or not at all.
#pragma once

#define KEEP_ENV_FORKS "PIXINSPECT_MEMCHECK_FORKS"
